// HIP's functions keep their names and symbol versions from release to release, though some change
// their behaviour. Only the soname that a program asked for tells which it expects.
#include <link.h>

#include <cstdlib>
#include <string_view>

#include "hip.hpp"

namespace simulator::hip_runtime {
namespace {

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers

// Gives 0 if the object does not need the runtime.
int release_needed_by(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
  constexpr std::string_view kStem = "libamdhip64.so.";
  const auto* last = object->dlpi_phdr + object->dlpi_phnum;
  const auto* dynamic =
      std::find_if(object->dlpi_phdr, last, [](auto& each) { return each.p_type == PT_DYNAMIC; });
  if (dynamic == last) return 0;
  const auto* entries = reinterpret_cast<const ElfW(Dyn)*>(object->dlpi_addr + dynamic->p_vaddr);
  ElfW(Addr) names = 0;
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
  }
  if (names < object->dlpi_addr) names += object->dlpi_addr;  // not every loader relocates it
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    const char* name = reinterpret_cast<const char*>(names + entry->d_un.d_val);
    if (std::string_view(name).substr(0, kStem.size()) == kStem) {
      return static_cast<int>(std::strtol(name + kStem.size(), nullptr, 10));
    }
  }
  return 0;
}

// NOLINTEND(performance-no-int-to-ptr)

}  // namespace

int linked_release() {
  static const int found = dl_iterate_phdr(release_needed_by, nullptr);
  return found != 0 ? found : HIP_VERSION_MAJOR;
}

// It answers with no device too.
EXPORTED int hipRuntimeGetVersion(int* version) {
  if (version == nullptr) return hipErrorInvalidValue;
  const int major = linked_release();
  const int last_minor = major == 5 ? 7 : major == 6 ? 4 : HIP_VERSION_MINOR;
  *version = major * 10'000'000 + last_minor * 100'000;
  return hipSuccess;
}

EXPORTED int hipDriverGetVersion(int* version) { return hipRuntimeGetVersion(version); }

}  // namespace simulator::hip_runtime
