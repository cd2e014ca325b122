// Status types of the user's: a scoped enum whose success is not 0, and a struct.
#include <enforce/enforce.hpp>
#include <enforce/retry.hpp>

#include "harness.hpp"

namespace {

enum class Pool { broken = 0, ok = 1, full = 3, filling = 4, lost = 5, odd = 6 };

struct Plain {
  int code;
};

}  // namespace

template <>
struct enforce::StatusTraits<Pool> {
  static constexpr const char* library = "a_pool_with_a_rather_long_name";
  static constexpr bool succeeded(Pool status) { return status == Pool::ok; }
  static StatusInfo describe(Pool status) {
    const int code = static_cast<int>(status);
    if (status == Pool::broken) return {code, "POOL_BROKEN", Kind::invalid_call};
    if (status == Pool::full)
      return {code, "POOL_FULL", Kind::out_of_memory, "No block is left.", "Grow it."};
    if (status == Pool::filling) return {code, "POOL_FILLING", Kind::not_ready};
    if (status == Pool::lost) return {code, "POOL_LOST", Kind::hardware};
    throw 1;
  }
};

template <>
struct enforce::StatusTraits<Plain> {
  static constexpr const char* library = "plain";
  static constexpr bool succeeded(Plain status) { return status.code >= 0; }
  static StatusInfo describe(Plain status) {
    return {status.code, nullptr, Kind::busy, nullptr, nullptr, Recovery::fix_setup};
  }
};

CASE(an_own_enum_throws_its_kind_with_its_words) {
  ENFORCE_GPU_SUCCESS(Pool::ok);
  const auto error = THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(Pool::full, "layer ", 3));
  EXPECT_IN("POOL_FULL (a_pool_with_a_rather_long_name 3): CUDA out of memory. No block is left.\n",
            error.what());
  EXPECT(error.retryable() && error.hint() == "Grow it." && error.detail() == "layer 3");
  EXPECT_TEXT(error.library(), "a_pool_with_a_rather_long_name");
}

CASE(zero_may_be_a_failure) {
  EXPECT_IN("POOL_BROKEN (a_pool_with_a_rather_long_name 0): The library refused the call.",
            THROWN(InvalidCallError, ENFORCE_GPU_SUCCESS(Pool::broken)).what());
}

CASE(an_own_type_works_in_every_macro) {
  EXPECT(ENFORCE_GPU_READY(Pool::ok) && !ENFORCE_GPU_READY(Pool::filling));
  EXPECT(!ENFORCE_GPU_ALLOW(Pool::full, Pool::full) && !ENFORCE_GPU_ALLOW(Plain{-1}, Plain{-1}));
  THROWN(BusyError, ENFORCE_GPU_ALLOW(Plain{-2}, Plain{-1}));
  int calls = 0;
  ENFORCE_GPU_RETRY(++calls < 3 ? Pool::full : Pool::ok);
  EXPECT(calls == 3);
  THROWN(BusyError, enforce::check(Plain{-7}));
  EXPECT_IN("got POOL_FULL vs success", THROWN(Error, ENFORCE_EQ(Pool::full, Pool::ok)).what());
  EXPECT_IN("enforce warning: POOL_LOST", STDERR_OF(ENFORCE_GPU_WARN(Pool::lost)));
  EXPECT_TEXT(enforce::first_fatal()->status_name(), "POOL_LOST");
}

CASE(a_struct_may_leave_the_name_out_and_choose_its_recovery) {
  const auto error = THROWN(BusyError, ENFORCE_GPU_RETRY(Plain{-4}));
  EXPECT_IN("unknown status (plain -4): A resource is in use.", error.what());
  EXPECT(error.recovery() == enforce::Recovery::fix_setup && error.attempts() == 0);
}

CASE(a_describe_that_throws_hides_no_failure) {
  EXPECT_TEXT(THROWN(InternalError, ENFORCE_GPU_SUCCESS(Pool::odd)).call(), "Pool::odd");
}

CASE(ours_have_the_same_traits) {
  enum Status { cudaSuccess, cudaErrorMemoryAllocation = 2 };
  using Traits = enforce::StatusTraits<Status>;
  EXPECT(Traits::succeeded(cudaSuccess) && !Traits::succeeded(cudaErrorMemoryAllocation));
  EXPECT_TEXT(std::string(Traits::library) + Traits::describe(cudaErrorMemoryAllocation).name,
              "cudacudaErrorMemoryAllocation");
}
