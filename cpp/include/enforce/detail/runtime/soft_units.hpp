// The translation units that use ENFORCE_SOFT.
#pragma once

#include <new>

#include "../../error.hpp"
#include "../device/soft_record.hpp"
#include "runtime.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct SoftUnit;

// What a wait found. std::optional<Error> is slow to compile.
struct Waited {
  Waited() noexcept {}
  Waited(const Waited&) = delete;
  Waited& operator=(const Waited&) = delete;
  ~Waited() {
    if (has_soft_failure) soft_failure.~Error();
  }

  bool has_failed() const { return ENFORCE_DETAIL_UNLIKELY(code != 0 || has_soft_failure); }

  int code = 0;                   // the runtime's status
  bool has_soft_failure = false;  // it comes first
  union {
    Error soft_failure;
  };
};

ENFORCE_DETAIL_API void add_unit(SoftUnit& unit) noexcept;
ENFORCE_DETAIL_API void remove_unit(SoftUnit& unit) noexcept;
ENFORCE_DETAIL_API const Runtime* runtime_of_any_unit() noexcept;
// Takes the current device's failures, as one error. Gives the runtime's status.
ENFORCE_DETAIL_WARM_API int collect_soft_failures(const Runtime& runtime, void* stream,
                                                  Waited& waited) noexcept;

// Without -rdc each unit has its own device memory, so each offers its own way to its record.
struct SoftUnit {
  // Copies part of the record from or to the device, in the stream's order.
  using Copy = int (*)(void* host, Size offset, Size size, bool to_device, void* stream);

  SoftUnit(const Runtime& its_runtime, Copy its_copy) noexcept
      : runtime(&its_runtime), copy(its_copy) {
    add_unit(*this);
  }
  SoftUnit(const SoftUnit&) = delete;
  SoftUnit& operator=(const SoftUnit&) = delete;
  ~SoftUnit() { remove_unit(*this); }

  const Runtime* runtime;
  Copy copy;
  Atomic<SoftUnit*> next{nullptr};
  SoftRecord taken{};  // the host's copy, while it is being reported
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#if ENFORCE_DETAIL_DEFINES
#include "soft_units_impl.hpp"
#endif
