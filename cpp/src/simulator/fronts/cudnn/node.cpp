#include "node.hpp"

namespace simulator::cudnn {
namespace {

std::size_t bytes_of_element(int type) {
  switch (type) {
    case CUDNN_TYPE_BOOLEAN:
    case CUDNN_TYPE_CHAR:
      return 1;
    case CUDNN_TYPE_INT64:
    case CUDNN_TYPE_DOUBLE:
    case CUDNN_TYPE_HANDLE:
    case CUDNN_TYPE_VOID_PTR:
      return 8;
    case CUDNN_TYPE_FRACTION:
      return sizeof(cudnnFraction_t);
    default:
      return sizeof(int);
  }
}

Node& node_at(Handle handle) {
  demand(handle != nullptr, "A descriptor is null", CUDNN_STATUS_BAD_PARAM_NULL_POINTER);
  return described<Node>(handle);
}

}  // namespace

EXPORTED int cudnnBackendCreateDescriptor(int kind, Handle* result) {
  return call(
      storing(result, [=] { return add_handle(std::make_shared<Node>(Node{kind, false, {}})); }));
}

EXPORTED int cudnnBackendDestroyDescriptor(Handle handle) {
  return call([&] {
    node_at(handle);
    remove_handle<Node>(handle);
  });
}

EXPORTED int cudnnBackendFinalize(Handle handle) {
  return call([&] {
    auto& node = node_at(handle);
    demand(!node.is_final, "The descriptor has been finalized already");
    finalize(node);
  });
}

EXPORTED int cudnnBackendSetAttribute(Handle handle, int name, int type, std::int64_t count,
                                      const void* elements) {
  return call([&] {
    auto& node = node_at(handle);
    demand(!node.is_final, "The descriptor has been finalized already");
    require(count == 0 || (count > 0 && elements != nullptr));
    Attribute attribute{type, {}, {}};
    if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
      const auto* handles = static_cast<const Handle*>(elements);
      // They are copied, so that no descriptor can come to hold itself.
      for (std::int64_t at = 0; at < count; ++at) {
        attribute.nodes.push_back(std::make_shared<Node>(node_at(handles[at])));
      }
    } else {
      const auto* start = static_cast<const char*>(elements);
      attribute.bytes.assign(start,
                             start + static_cast<std::size_t>(count) * bytes_of_element(type));
    }
    node.attributes[name] = std::move(attribute);
  });
}

// Descriptors are copied into the caller's.
EXPORTED int cudnnBackendGetAttribute(Handle handle, int name, int type, std::int64_t wanted,
                                      std::int64_t* count, void* elements) {
  return call([&] {
    const auto& node = node_at(handle);
    demand(node.is_final, "The descriptor has not been finalized", CUDNN_STATUS_NOT_INITIALIZED);
    const auto found = node.attributes.find(name);
    if (found == node.attributes.end()) {
      not_modelled(("cudnnBackendGetAttribute of attribute " + std::to_string(name)).c_str());
    }
    const Attribute attribute = found->second;  // a copy, since the node may be among the caller's
    demand(type == attribute.type, "The attribute has another type",
           CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE);
    const auto held = attribute.nodes.size() + attribute.bytes.size() / bytes_of_element(type);
    const bool only_counts = elements == nullptr || wanted <= 0;
    const auto given = only_counts ? held : std::min(held, static_cast<std::size_t>(wanted));
    store_if_asked(count, given);
    if (only_counts) return;
    if (type != CUDNN_TYPE_BACKEND_DESCRIPTOR) {
      attribute.bytes.copy(static_cast<char*>(elements), given * bytes_of_element(type));
      return;
    }
    for (std::size_t at = 0; at < given; ++at) {
      node_at(static_cast<Handle*>(elements)[at]) = *attribute.nodes[at];
    }
  });
}

}  // namespace simulator::cudnn
