#include "faults.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <cstring>

#include "process.hpp"

namespace simulator {
namespace {

std::string demangled(const std::string& name) {
  // It would read a plain name such as `f` as a type.
  if (name.rfind("_Z", 0) != 0) return name;
  char* text = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr);
  std::string result = text != nullptr ? text : name;
  std::free(text);
  return result;
}

// A user may know the kernel by its mangled name, or as it is in the source.
bool is_matched(const PlannedFault& fault, const std::string& name) {
  return strcasestr((name + "\n" + demangled(name)).c_str(), fault.kernel.c_str()) != nullptr;
}

std::string shortened(const std::string& name) {
  constexpr std::size_t kLongest = 160;
  return name.size() <= kLongest ? name : name.substr(0, kLongest) + "...";
}

void tell_of_all_unmatched() {
  enter([] {
    if (is_forked()) return;  // the launches were its parent's
    for (const auto& fault : settings().faults) tell_if_unmatched(fault);
  });
}

}  // namespace

const PlannedFault* planned_fault(const std::string& name) {
  const PlannedFault* latest = nullptr;
  for (auto& fault : settings().faults) {
    [[maybe_unused]] static const int at_exit = std::atexit(tell_of_all_unmatched);
    if (fault.missed.count(name) == 0 && is_matched(fault, name)) {
      fault.has_matched = true;
      latest = &fault;
    } else {
      fault.missed.insert(name);
    }
  }
  return latest;
}

void tell_if_unmatched(const PlannedFault& fault) {
  constexpr std::size_t kMostListed = 30;
  if (fault.has_matched || fault.missed.empty()) return;
  std::set<std::string> names;
  for (const auto& name : fault.missed) names.insert(shortened(demangled(name)));
  std::string text = "the fault planned for '" + fault.kernel +
                     "' did not happen, since no kernel's name holds that. These were launched:";
  std::size_t listed = 0;
  for (auto name = names.begin(); name != names.end() && listed < kMostListed; ++name, ++listed) {
    text += "\n  " + *name;
  }
  if (listed < names.size()) text += "\n  and " + std::to_string(names.size() - listed) + " more";
  say_once(text);
}

}  // namespace simulator
