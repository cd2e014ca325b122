// A case whose name starts with "synced" is run with ENFORCE_SYNC=1.
#include <cstddef>

#include "harness.hpp"
#include "portable.hpp"

namespace {

constexpr std::size_t kTooMuch = std::size_t{1} << 46U;

__global__ void idle() {}

__global__ void write_to(int* address) { *address = 1; }

// It faults only after the host has had time to queue more work.
__global__ void write_late_to(int* address) {
  const long long start = clock64();
  while (clock64() - start < 1'000'000'000) {
  }
  *address = 1;
}

__global__ void spin_until(const volatile int* flag) {
  while (*flag == 0) {
  }
}

__host__ __device__ int halve(int even) {
  ENFORCE(even % 2 == 0, "cannot halve ", even);
  return even / 2;
}

__global__ void halve_in_kernel(int value) { halve(value); }

__global__ void use_much_local_memory(int count, int* out) {
  volatile int local[30'000];
  for (int index = 0; index < count; ++index) local[index] = index;
  if (out != nullptr) *out = local[count / 2];
}

__global__ void bound_hard(int size) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  ENFORCE_LT(index, size, "scale ", 0.5F);
  __syncthreads();
}

__global__ void bound_softly(int size, int* passed) {
  const auto index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (!ENFORCE_SOFT(index < size, enforce::Kind::out_of_range, "index ", index)) return;
  if (passed != nullptr) atomicAdd(passed, 1);
}

__global__ void print_each_sort_of_part(int index, int size) {
  ENFORCE_LT(index, size, enforce::Kind::out_of_range, 0.5F, ' ', 0.1, " ", true, "", " 100%s ",
             ~0U);
}

__global__ void add_two(const float* table, float* out) { *out = ENFORCE_DEREF(table, table) + 2; }

__global__ void give_up() {
  ENFORCE_THROW(enforce::Kind::unimplemented, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7,
                8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3);
}

GPU(Stream_t) new_stream(unsigned flags) {
  GPU(Stream_t) stream = nullptr;
  ENFORCE_GPU_SUCCESS(GPU(StreamCreateWithFlags)(&stream, flags));
  return stream;
}

}  // namespace

CASE(out_of_memory_is_not_blamed_on_the_next_launch) {
  void* data = nullptr;
  EXPECT(THROWN(OutOfMemoryError, ENFORCE_GPU_SUCCESS(GPU(Malloc)(&data, kTooMuch))).retryable());
  idle<<<1, 1>>>();
  ENFORCE_LAUNCH_SUCCESS("idle");
  ENFORCE_STREAM_SUCCESS(nullptr);
  EXPECT(enforce::first_fatal() == nullptr);
}

CASE(an_unchecked_allocation_is_not_blamed_on_the_next_kernel) {
  void* data = nullptr;
  EXPECT(GPU(Malloc)(&data, kTooMuch) != GPU(Success));
  idle<<<1, 1>>>();
  const auto error = THROWN(OutOfMemoryError, ENFORCE_LAUNCH_SUCCESS(idle));
  EXPECT(error.kernel().empty() && error.call() != "idle" && !error.retryable());
  EXPECT_IN("An earlier, unchecked call", error.detail());
  ENFORCE_STREAM_SUCCESS(nullptr);
}

CASE(a_status_that_no_launch_gives_is_an_earlier_calls) {
  EXPECT(GPU(SetDevice)(9999) != GPU(Success));
  idle<<<1, 1>>>();
  const auto error = THROWN(GpuError, ENFORCE_LAUNCH_SUCCESS(idle));
  EXPECT_TEXT(error.kernel(), "");
  EXPECT_IN("An earlier, unchecked call", error.detail());
}

CASE(an_unchecked_invalid_value_names_no_kernel) {
  EXPECT(GPU(Memset)(nullptr, 0, 4) == GPU(ErrorInvalidValue));
  idle<<<1, 1>>>();
  const auto error = THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS(idle));
  EXPECT_TEXT(error.kernel(), "");
  EXPECT_IN("earlier, unchecked call", error.detail());
}

CASE(a_launch_that_itself_lacks_memory_is_named_or_left_in_doubt) {
  void* data = nullptr;
  for (const std::size_t size : {std::size_t{1} << 30U, std::size_t{1} << 24U}) {
    while (ENFORCE_GPU_ALLOW(GPU(Malloc)(&data, size), GPU(ErrorMemoryAllocation))) {
    }
  }
  use_much_local_memory<<<1, 1>>>(5, nullptr);
  const auto error = THROWN(OutOfMemoryError, ENFORCE_LAUNCH_SUCCESS("hungry"));
  EXPECT(error.retryable() == (error.kernel() == "hungry"));
  if (error.kernel().empty()) EXPECT_IN("unless the launch found no room", error.detail());
}

CASE(retry_succeeds_once_less_is_asked_for) {
  void* data = nullptr;
  std::size_t size = kTooMuch;
  enforce::RetryPolicy policy;
  policy.before_retry = [&](const enforce::Error&, int) { size = 256; };
  ENFORCE_GPU_RETRY(GPU(Malloc)(&data, size), policy);
  EXPECT(data != nullptr && size == 256);
  idle<<<1, 1>>>();
  ENFORCE_LAUNCH_SUCCESS("idle");
}

CASE(a_refused_launch_is_named) {
  idle<<<1, 4096>>>();
  EXPECT_TEXT(THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS(idle)).call(), "idle");
}

CASE(a_refused_launch_names_its_kernel_and_device) {
  ENFORCE_GPU_SUCCESS(GPU(SetDevice)(0));
  idle<<<1, 4096>>>();
  const auto error = THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS(idle));
  EXPECT(error.kernel() == "idle" && error.device() == 0);
  EXPECT_IN("on:       device 0 of " + error.host(), error.what());
}

CASE(the_driver_says_why_it_refused_a_launch) {
  constexpr int kFirstDriverWithALog = 12090;
  int driver = 0;
  ENFORCE_GPU_SUCCESS(GPU(DriverGetVersion)(&driver));
  idle<<<1, 4096>>>();
  const std::string detail = THROWN(InvalidCallError, ENFORCE_LAUNCH_SUCCESS(idle)).detail();
  EXPECT_IN(driver >= kFirstDriverWithALog ? "4096" : "", detail);
  EXPECT(detail.empty() == (driver < kFirstDriverWithALog));
}

CASE(running_work_is_not_ready) {
  static int done = 0;
  int* flag = nullptr;
  ENFORCE_GPU_SUCCESS(GPU(HostRegister)(&done, sizeof done, GPU(HostRegisterMapped)));
  ENFORCE_GPU_SUCCESS(GPU(HostGetDevicePointer)(reinterpret_cast<void**>(&flag), &done, 0));
  spin_until<<<1, 1>>>(flag);
  EXPECT(!ENFORCE_GPU_READY(GPU(StreamQuery)(nullptr)));
  *static_cast<volatile int*>(&done) = 1;
  ENFORCE_STREAM_SUCCESS(nullptr);
  EXPECT(ENFORCE_GPU_READY(GPU(StreamQuery)(nullptr)));
}

CASE(an_illegal_address_is_fatal_and_not_retried) {
  write_to<<<1, 1>>>(nullptr);
  int calls = 0;
  const auto fault =
      THROWN(KernelFaultError, ENFORCE_GPU_RETRY((++calls, GPU(DeviceSynchronize)())));
  EXPECT(fault.code() == 700 && fault.fatal() && calls == 1);
  EXPECT_IN("ENFORCE_SYNC=1", fault.hint());
  EXPECT_TEXT(enforce::first_fatal()->what(), fault.what());
  void* data = nullptr;
  EXPECT_IN("follows:  the fatal error",
            THROWN(GpuError, ENFORCE_GPU_SUCCESS(GPU(Malloc)(&data, 1))).what());
}

CASE(synced_launch_is_blamed_for_its_own_fault) {
  idle<<<1, 1>>>();
  ENFORCE_LAUNCH_SUCCESS("idle");
  write_to<<<1, 1>>>(nullptr);
  const auto fault = THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS("write_to"));
  EXPECT(fault.call() == "write_to" && fault.kernel() == "write_to");
}

CASE(synced_fault_of_a_launch_that_was_checked_as_a_call_is_not_the_next_kernels) {
  idle<<<1, 1>>>();  // loading its code later would wait for the device
  int* address = nullptr;
  void* arguments[] = {static_cast<void*>(&address)};
  const void* guilty = reinterpret_cast<const void*>(write_late_to);
  ENFORCE_GPU_SUCCESS(GPU(LaunchKernel)(guilty, dim3(1), dim3(1), arguments, 0, nullptr));
  idle<<<1, 1>>>();
  const auto fault = THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS(idle));
  EXPECT_TEXT(fault.kernel(), "");
  EXPECT_IN("earlier work", fault.detail());
}

CASE(synced_fault_on_another_stream_than_its_check_names_is_left_in_doubt) {
  const auto stream = new_stream(GPU(StreamNonBlocking));
  idle<<<1, 1>>>();
  write_late_to<<<1, 1, 0, stream>>>(nullptr);
  const auto fault = THROWN(KernelFaultError, {
    ENFORCE_LAUNCH_SUCCESS(write_late_to);
    idle<<<1, 1, 0, stream>>>();
    ENFORCE_LAUNCH_SUCCESS(idle, stream);
  });
  EXPECT_IN("earlier work", fault.detail());
}

CASE(hard_checks_that_hold_do_nothing) {
  bound_hard<<<4, 256>>>(1024);
  halve_in_kernel<<<1, 1>>>(4);
  ENFORCE_STREAM_SUCCESS(nullptr);
  EXPECT(enforce::first_fatal() == nullptr);
}

CASE(hard_check_stops_one_thread_among_many) {
  bound_hard<<<4, 256>>>(1023);
  EXPECT(THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr)).fatal());
}

CASE(hard_check_stops_a_million_threads) {
  bound_hard<<<4096, 256>>>(-1);
  EXPECT(THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr)).fatal());
}

CASE(hard_check_takes_each_sort_of_part) {
  print_each_sort_of_part<<<1, 1>>>(63, 63);
  THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr));
}

CASE(deref_gives_a_kernel_the_value_and_stops_it_for_null) {
  float value = 40;
  float* data = nullptr;
  ENFORCE_GPU_SUCCESS(GPU(Malloc)(&data, sizeof value));
  ENFORCE_GPU_SUCCESS(GPU(Memcpy)(data, &value, sizeof value, GPU(MemcpyHostToDevice)));
  add_two<<<1, 1>>>(data, data);
  ENFORCE_GPU_SUCCESS(GPU(Memcpy)(&value, data, sizeof value, GPU(MemcpyDeviceToHost)));
  EXPECT(value == 42);
  add_two<<<1, 1>>>(nullptr, data);
  THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr));
}

CASE(throw_stops_a_kernel_with_more_parts_than_a_line_holds) {
  give_up<<<1, 1>>>();
  THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr));
}

CASE(one_function_throws_on_the_host_and_stops_on_the_device) {
  EXPECT_TEXT(THROWN(PreconditionError, halve(3)).summary(),
              "Expected even % 2 == 0: cannot halve 3");
  halve_in_kernel<<<1, 1>>>(5);
  THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr));
}

CASE(soft_check_reports_its_thread_and_leaves_the_gpu_usable) {
  bound_softly<<<2, 32>>>(63, nullptr);
  const auto error = THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr));
  EXPECT_TEXT(error.summary(), "Expected index < size: index 63");
  EXPECT_TEXT(error.detail(), "block (1, 0, 0), thread (31, 0, 0)");
  EXPECT_IN("precondition (enforce): Expected", error.what());  // no IndexError in Python
  EXPECT_IN("device_checks.cu", error.location().file);
  EXPECT_IN("bound_softly", error.location().function);
  EXPECT(!error.fatal() && enforce::first_fatal() == nullptr);
  bound_softly<<<2, 32>>>(64, nullptr);
  ENFORCE_STREAM_SUCCESS(nullptr);
}

CASE(soft_check_counts_a_million_threads_each_time) {
  int* passed = nullptr;
  ENFORCE_GPU_SUCCESS(GPU(Malloc)(&passed, sizeof(int)));
  ENFORCE_GPU_SUCCESS(GPU(Memset)(passed, 0, sizeof(int)));
  for (int round = 0; round < 3; ++round) {
    bound_softly<<<4096, 256>>>(576, passed);
    EXPECT_IN("the first of 1048000 failures",
              THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr)).detail());
  }
  int total = 0;
  ENFORCE_GPU_SUCCESS(GPU(Memcpy)(&total, passed, sizeof total, GPU(MemcpyDeviceToHost)));
  EXPECT(total == 3 * 576);
}

CASE(soft_check_is_found_in_another_unit) {
  const auto stream = new_stream(GPU(StreamNonBlocking));
  fail_softly_in_second_unit(stream);
  EXPECT_TEXT(THROWN(PreconditionError, ENFORCE_STREAM_SUCCESS(stream)).summary(),
              "Expected value < 1.0F: value 2.5");
}

CASE(soft_failures_of_two_units_give_the_earlier_and_lose_neither) {
  fail_softly_in_second_unit(nullptr);
  bound_softly<<<1, 1>>>(0, nullptr);
  EXPECT_IN("index 0", THROWN(PreconditionError, ENFORCE_STREAM_SUCCESS(nullptr)).detail());
  bound_softly<<<1, 1>>>(0, nullptr);
  fail_softly_in_second_unit(nullptr);
  EXPECT_IN("value 2.5", THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(nullptr)).detail());
  ENFORCE_STREAM_SUCCESS(nullptr);
}

CASE(synced_launch_raises_a_soft_failure) {
  bound_softly<<<1, 1>>>(0, nullptr);
  THROWN(OutOfRangeError, ENFORCE_LAUNCH_SUCCESS("bound_softly"));
}

CASE(synced_checks_leave_a_capture_whole) {
  for (const unsigned flags : {unsigned{GPU(StreamDefault)}, unsigned{GPU(StreamNonBlocking)}}) {
    const auto stream = new_stream(flags);
    ENFORCE_GPU_SUCCESS(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
    bound_softly<<<1, 1, 0, stream>>>(0, nullptr);
    ENFORCE_LAUNCH_SUCCESS("with its stream", stream);
    ENFORCE_LAUNCH_SUCCESS("without its stream");
    ENFORCE_STREAM_SUCCESS(stream);
    GPU(Graph_t) graph = nullptr;
    ENFORCE_GPU_SUCCESS(GPU(StreamEndCapture)(stream, &graph));
    GPU(GraphExec_t) replay = nullptr;
    ENFORCE_GPU_SUCCESS(GPU(GraphInstantiateWithFlags)(&replay, graph, 0));
    ENFORCE_GPU_SUCCESS(GPU(GraphLaunch)(replay, stream));
    THROWN(OutOfRangeError, ENFORCE_STREAM_SUCCESS(stream));
  }
}
