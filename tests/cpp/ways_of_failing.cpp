// The handler, the forms that never throw, and enforce::check. It runs on the simulator.
#include <cuda_runtime_api.h>
#include <unistd.h>

#include <chrono>
#include <enforce/enforce.hpp>
#include <enforce/retry.hpp>
#include <functional>
#include <sstream>
#include <variant>
#include <vector>

#include "harness.hpp"
#include "simulated_work.hpp"

namespace {

struct Own {
  enforce::Kind kind;
};

using simulated::allocate;
using simulated::collect_warnings;

cudaError_t pass_status_on(std::size_t size) {
  ENFORCE_GPU_RETURN_IF_ERROR(allocate(size));
  return cudaErrorNotReady;
}

std::pair<int, int> give_value(std::size_t size) {
  ENFORCE_GPU_RETURN_IF_ERROR(allocate(size), {1, 2});
  return {};
}

void give_nothing(std::size_t size, bool& went_on) {
  ENFORCE_GPU_RETURN_IF_ERROR(allocate(size), );
  went_on = true;
}

void helper(std::size_t size, enforce::Location caller = {}) {
  enforce::check(allocate(size), caller);
}

// Each way to check a call, with whatever it throws caught.
std::vector<std::function<void(cudaError_t (*)())>> every_form() {
  return {[](auto call) { THROWN(GpuError, ENFORCE_GPU_SUCCESS(call())); },
          [](auto call) { THROWN(GpuError, ENFORCE_GPU_SUCCESS(call(), "part")); },
          [](auto call) { THROWN(GpuError, enforce::check(call())); },
          [](auto call) { EXPECT(!ENFORCE_GPU_WARN(call())); },
          [](auto call) { EXPECT(ENFORCE_GPU_ERROR(call())); },
          [](auto call) { EXPECT(ENFORCE_GPU_ERROR(call(), "part")); },
          [](auto call) { ENFORCE_GPU_RETURN_IF_ERROR(call(), ); }};
}

}  // namespace

CASE(a_handler_sees_each_error_before_it_is_thrown) {
  std::vector<std::string> seen;
  enforce::set_failure_handler([&](const enforce::Error& error) { seen.push_back(error.what()); });
  const std::string thrown = THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(allocate(4096))).what();
  EXPECT(seen == std::vector{thrown});
  enforce::set_failure_handler(nullptr);
  THROWN(GpuError, ENFORCE_GPU_SUCCESS(allocate(4096)));
  EXPECT(seen.size() == 1);
}

CASE(a_handler_gives_every_throwing_macro_the_projects_own_exception) {
  enforce::set_failure_handler([](const enforce::Error& error) { throw Own{error.kind()}; });
  int* nothing = nullptr;
  const std::variant<int, float> held = 1;
  const std::function<void()> failures[] = {
      [] { ENFORCE_GPU_SUCCESS(cudaErrorInvalidValue, "part"); },
      [] { ENFORCE_GPU_READY(cudaErrorInvalidValue); },
      [] { ENFORCE_GPU_ALLOW(cudaErrorInvalidValue, cudaErrorNotReady); },
      [] { ENFORCE_GPU_RETRY(cudaErrorInvalidValue); },
      [] { enforce::check(cudaErrorInvalidValue); },
      [] { ENFORCE(false); },
      [] { ENFORCE_EQ(1, 2); },
      [] { ENFORCE_SOFT(false); },
      [] { ENFORCE_THROW(enforce::Kind::busy); },
      [&] { ENFORCE_DEREF(nothing); },
      [&] { ENFORCE_GET(float, held); },
      [] {
        simulated::refuse_launch(cudaErrorInvalidConfiguration);
        ENFORCE_LAUNCH_SUCCESS("kernel");
      },
      [] {
        simulated::fault_later(cudaErrorIllegalAddress);
        ENFORCE_STREAM_SUCCESS(nullptr);
      }};
  for (const auto& failure : failures) harness::thrown<Own>(failure, __FILE__, __LINE__);
  EXPECT(enforce::first_fatal()->code() == 700);
}

CASE(a_check_that_fails_inside_the_handler_does_not_call_it_again) {
  int calls = 0;
  enforce::set_failure_handler([&](const enforce::Error&) {
    ++calls;
    THROWN(InvalidCallError, ENFORCE_GPU_SUCCESS(cudaErrorInvalidValue));
  });
  THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(allocate(4096)));
  EXPECT(calls == 1);
}

CASE(a_warning_inside_the_warning_handler_goes_to_stderr) {
  int calls = 0;
  enforce::set_warning_handler([&](const enforce::Error&) {
    ++calls;
    ENFORCE_GPU_WARN(cudaErrorInvalidValue);
  });
  EXPECT_IN("enforce warning: cudaErrorInvalidValue", STDERR_OF(ENFORCE_GPU_WARN(allocate(4096))));
  EXPECT(calls == 1);
}

CASE(the_error_form_gives_the_error_and_calls_no_handler) {
  const auto& warnings = collect_warnings();
  enforce::set_failure_handler(enforce::abort_on_failure);
  int parts = 0;
  EXPECT(!ENFORCE_GPU_ERROR(allocate(1), ++parts) && parts == 0);
  const auto error = ENFORCE_GPU_ERROR(allocate(4096), "layer ", 3);
  EXPECT(error->kind() == enforce::Kind::out_of_memory && warnings.empty());
  EXPECT_TEXT(error->call() + ' ' + simulated::parts_of(error->detail()), "allocate(4096) layer 3");
}

CASE(the_return_form_warns_and_gives_the_status_or_the_value) {
  const auto& warnings = collect_warnings();
  bool went_on = false;
  EXPECT(pass_status_on(4096) == cudaErrorMemoryAllocation && give_value(4096) == std::pair(1, 2));
  give_nothing(4096, went_on);
  EXPECT(!went_on && warnings.size() == 3);
  EXPECT_TEXT(warnings[1].call() + " in " + warnings[1].location().function,
              "allocate(size) in give_value");
  give_nothing(1, went_on);
  EXPECT(went_on && pass_status_on(1) == cudaErrorNotReady && warnings.size() == 3);
}

CASE(check_names_its_caller_or_the_place_that_it_is_given) {
  enforce::check(allocate(1));
  const auto direct = THROWN(GpuError, enforce::check(allocate(4096))).location();
  EXPECT(direct.line == __LINE__ - 1 && direct.file == __FILE__);
  const auto passed_on = THROWN(OutOfMemoryError, helper(4096)).location();
  EXPECT(passed_on.line == __LINE__ - 1 && passed_on.function != "helper");
  EXPECT_IN("at:       old.c:7 in load\n",
            THROWN(GpuError, helper(4096, {"old.c", 7, "load"})).what());
  EXPECT_IN("at:       old.c:7\n", THROWN(GpuError, helper(4096, {"old.c", 7})).what());
}

CASE(every_form_clears_the_last_error_and_sets_the_first_fatal_one) {
  collect_warnings();
  for (const auto& form : every_form()) {
    form([] { return allocate(4096); });
    EXPECT(cudaPeekAtLastError() == cudaSuccess);
    EXPECT_IN_CHILD({
      form([] { return cudaErrorAssert; });
      EXPECT(enforce::first_fatal()->code() == 710);
    });
  }
}

CASE(a_part_that_throws_hides_no_gpu_error) {
  const std::vector<std::string> names;
  EXPECT_IN("threw", ENFORCE_GPU_ERROR(cudaErrorInvalidValue, names.at(1))->detail());
  const auto error =
      THROWN(KernelFaultError, ENFORCE_GPU_SUCCESS(cudaErrorIllegalAddress, names.at(1)));
  EXPECT_IN("threw", error.detail());
  EXPECT(enforce::first_fatal() != nullptr);
}

CASE(kinds_recoveries_and_statuses_print_by_name) {
  using enforce::Kind;
  std::ostringstream stream;
  stream << Kind::out_of_memory << ' ' << enforce::Recovery::free_memory;
  EXPECT_TEXT(stream.str(), "out_of_memory free_memory");
  EXPECT_TEXT(ENFORCE_GPU_ERROR(cudaErrorMemoryAllocation, Kind::out_of_memory, "pool")->detail(),
              "out_of_memory pool");
  EXPECT_TEXT(ENFORCE_GPU_ERROR(cudaErrorMemoryAllocation, "after", cudaErrorIllegalAddress, ", ",
                                enforce::Recovery::wait)
                  ->detail(),
              "after cudaErrorIllegalAddress, wait");
  EXPECT_IN("got cudaErrorMemoryAllocation vs cudaSuccess",
            THROWN(Error, ENFORCE_EQ(allocate(4096), cudaSuccess)).what());
}

CASE(an_error_says_where_and_when_it_happened) {
  const auto now = [] {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
        .count();
  };
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  const double before = now();
  const enforce::Error errors[] = {*ENFORCE_GPU_ERROR(allocate(4096)),
                                   THROWN(Error, ENFORCE(false))};
  for (const auto& error : errors) {
    EXPECT(error.host() == host && error.pid() == getpid());
    EXPECT(error.time() > before - 1e-3 && error.time() < now() + 1e-3 && error.kernel().empty());
  }
  EXPECT(errors[0].device() == 0 && errors[1].device() == -1);
}

CASE(a_launch_names_its_kernel_unless_the_fault_is_an_earlier_ones) {
  simulated::refuse_launch(cudaErrorInvalidConfiguration);
  const auto refused = THROWN(GpuError, ENFORCE_LAUNCH_SUCCESS("scale"));
  EXPECT_TEXT(refused.kernel(), "scale");
  EXPECT_IN("\n  kernel:   scale\n", refused.what());
  simulated::refuse_launch(cudaErrorIllegalAddress);
  EXPECT_TEXT(THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS("bystander")).kernel(), "");
}

CASE(synced_fault_names_its_kernel) {
  simulated::fault_later(cudaErrorIllegalAddress);
  EXPECT_TEXT(THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS("culprit")).kernel(), "culprit");
}
