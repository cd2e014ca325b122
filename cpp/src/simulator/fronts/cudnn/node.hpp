// A descriptor of cuDNN's graph API. It is a set of attributes, which may hold other descriptors.
#pragma once

#include <map>
#include <string>

#include "call.hpp"

namespace simulator::cudnn {

struct Node;
using NodeRef = std::shared_ptr<const Node>;

struct Attribute {
  int type = 0;
  std::string bytes;
  std::vector<NodeRef> nodes;  // in place of bytes, if the type is that of descriptors
};

struct Node {
  int kind = 0;
  bool is_final = false;
  std::map<int, Attribute> attributes;

  const Attribute& required(int name) const {
    const auto found = attributes.find(name);
    demand(found != attributes.end(), "A required attribute has not been set");
    return found->second;
  }

  const Node& child(int name) const {
    demand(required(name).nodes.size() == 1, "An attribute needs one descriptor");
    return *required(name).nodes.front();
  }

  template <class Element>
  std::vector<Element> values(int name) const {
    const auto& bytes = required(name).bytes;
    std::vector<Element> elements(bytes.size() / sizeof(Element));
    std::copy_n(bytes.data(), elements.size() * sizeof(Element),
                reinterpret_cast<char*>(elements.data()));
    return elements;
  }

  bool has_flag(int name) const {
    const auto found = attributes.find(name);
    return found != attributes.end() &&
           found->second.bytes.find_first_not_of('\0') != std::string::npos;
  }
};

// Checks the attributes that the program has set, and adds those that cuDNN answers with.
void finalize(Node& node);

}  // namespace simulator::cudnn
