// The functions behind ENFORCE_STREAM_SUCCESS and ENFORCE_LAUNCH_SUCCESS.
#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

#include "../runtime/soft_units.hpp"
#include "status_checks.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// Waits, unless a graph is being captured. Throws a failed ENFORCE_SOFT, and returns a fault.
inline int wait_for(const Runtime& runtime, void* stream, bool whole_device = false) {
  if (runtime.is_capturing(stream)) return 0;
  const RelaxedCapture relaxed(runtime);
  int code = whole_device ? runtime.wait_for_device() : runtime.wait_for_stream(stream);
  std::vector<SoftRecord> records;
  if (code == 0) code = SoftUnit::collect(runtime, stream, records);
  if (!records.empty()) ErrorAccess::throw_by_kind(soft_error(records));
  return code;
}

[[noreturn]] ENFORCE_DETAIL_COLD inline void throw_runtime_status(const Runtime& runtime, int code,
                                                                  Site site, PartList call) {
  const FailedCall failure{runtime.library, code, 0, site};
  ErrorAccess::throw_by_kind(failure.error({}, 0, parts_of(call)));
}

template <class Api>
void check_stream(Site site, typename Api::Stream stream) {
  if (const int code = wait_for(Api::kRuntime, stream); code != 0) {
    throw_runtime_status(Api::kRuntime, code, site,
                         {"ENFORCE_STREAM_SUCCESS(", site.arguments(), ")"});
  }
}

template <class Api>
class Launch {
 public:
  // With no stream, only the default one is waited for: a wait for the whole device would spoil a
  // capture on a non-blocking stream, which nothing here could have seen.
  explicit Launch(typename Api::Stream stream = nullptr) : code_(Api::take_last_error()) {
    if (code_ == 0 && ENFORCE_DETAIL_UNLIKELY(sync_is_on()))
      code_ = wait_for(Api::kRuntime, stream);
  }

  bool has_failed() const { return ENFORCE_DETAIL_UNLIKELY(code_ != 0); }

  template <class Name>
  [[noreturn]] void raise(Site site, const Name& name) const {
    if constexpr (std::is_convertible_v<const Name&, std::string_view>) {
      throw_runtime_status(Api::kRuntime, code_, site, {name});
    } else {  // the kernel itself, which is named as it was written
      throw_runtime_status(Api::kRuntime, code_, site, {});
    }
  }

 private:
  int code_;
};

}  // namespace enforce::detail
#pragma GCC visibility pop
