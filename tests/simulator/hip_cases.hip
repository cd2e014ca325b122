// A hipcc program with our checks. It runs on two devices of 16 GiB, and is built for gfx90a.
#include <hip/hip_runtime.h>

#include <enforce/enforce.hpp>

#include "harness.hpp"

#define OK ENFORCE_GPU_SUCCESS

constexpr std::size_t kGiB = std::size_t{1} << 30U;

__device__ int counter;
__global__ void gather() {}
__global__ void broken() {}
__global__ void bounded(int index) { ENFORCE_SOFT(index < counter); }

static char* on_device(std::size_t bytes) {
  char* start = nullptr;
  OK(hipMalloc(&start, bytes));
  return start;
}

static hipStream_t capturing(hipStreamCaptureMode mode = hipStreamCaptureModeGlobal) {
  hipStream_t stream = nullptr;
  OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  OK(hipStreamBeginCapture(stream, mode));
  return stream;
}

CASE(a_kernel_launches) {
  gather<<<1, 64>>>();
  ENFORCE_LAUNCH_SUCCESS(gather);
  EXPECT(hipStreamQuery(nullptr) == hipErrorNotReady);
  ENFORCE_STREAM_SUCCESS(nullptr);
  OK(hipStreamQuery(nullptr));
}

CASE(running_out_of_memory_is_not_fatal_and_leaves_nothing_in_the_slot) {
  OK(hipSetDevice(1));
  char* held = on_device(10 * kGiB);
  void* more = held;
  const auto error = THROWN(OutOfMemoryError, OK(hipMalloc(&more, 10 * kGiB)));
  EXPECT(more == nullptr && !error.fatal() && hipPeekAtLastError() == hipSuccess);
  OK(hipSetDevice(0));
  on_device(10 * kGiB);
  OK(hipFree(held));
  FAILS(hipErrorInvalidValue, hipFree(held));
  OK(hipSetDevice(1));
  on_device(16 * kGiB);
}

CASE(a_fault_arrives_at_a_wait_and_then_fails_every_call_on_every_device) {
  broken<<<1, 64>>>();
  ENFORCE_LAUNCH_SUCCESS(broken);
  OK(hipSetDevice(1));
  OK(hipDeviceSynchronize());
  OK(hipSetDevice(0));
  EXPECT(THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(nullptr)).fatal());
  int count = 0;
  FAILS(hipErrorIllegalAddress, hipSetDevice(1));
  FAILS(hipErrorIllegalAddress, hipGetDeviceCount(&count));
  FAILS(hipErrorIllegalAddress, hipGetLastError());
  FAILS(hipErrorIllegalAddress, hipGetLastError());
}

CASE(blocking_launches_give_their_own_fault) {
  broken<<<1, 64>>>();
  THROWN(KernelFaultError, ENFORCE_LAUNCH_SUCCESS(broken));
}

CASE(a_launch_failure_is_fatal_only_if_the_device_is_lost) {
  const auto launch = [](void (*kernel)()) {
    OK(hipLaunchKernel(reinterpret_cast<const void*>(kernel), 1, 1, nullptr, 0, nullptr));
  };
  launch(gather);
  EXPECT(!THROWN(GpuError, OK(hipErrorLaunchFailure)).fatal());
  launch(broken);
  EXPECT(hipDeviceSynchronize() == hipErrorIllegalAddress);
  EXPECT(THROWN(GpuError, OK(hipErrorLaunchFailure)).fatal());
}

CASE(a_launch_is_refused_for_its_shape) {
  const auto refusal = [](dim3 grid, dim3 block, std::size_t shared_bytes) {
    gather<<<grid, block, shared_bytes>>>();
    return hipGetLastError();
  };
  EXPECT(refusal({1, 100'000}, {1, 1, 1024}, 64 << 10) == hipSuccess);
  EXPECT(refusal(0, 64, 0) == hipErrorInvalidConfiguration);
  EXPECT(refusal(1U << 22U, 1024, 0) == hipErrorInvalidConfiguration);
  EXPECT(refusal(1, 64, 65 << 10) == hipErrorInvalidValue);
  gather<<<1, 2048>>>();
  EXPECT_IN("gather", THROWN(GpuError, ENFORCE_LAUNCH_SUCCESS(gather)).what());
}

CASE(before_rocm_7_a_success_erases_the_last_error) {
  int version = 0;
  EXPECT(hipSetDevice(2) == hipErrorInvalidDevice && hipPeekAtLastError() == hipErrorInvalidDevice);
  OK(hipSetDevice(0));
  EXPECT((hipGetLastError() == hipSuccess) == (HIP_VERSION_MAJOR < 7));
  OK(hipRuntimeGetVersion(&version));
  EXPECT(version / 10'000'000 == HIP_VERSION_MAJOR);
}

CASE(a_copy_goes_by_where_the_memory_is_and_not_by_its_kind) {
  char* buffer = on_device(4);
  char text[5] = {};
  OK(hipMemcpy(buffer, "abcd", 4, hipMemcpyDeviceToHost));
  OK(hipMemsetD16(buffer + 2, 0x7978, 1));
  OK(hipMemcpyDtoH(text, buffer, 4));
  EXPECT_TEXT(text, "abxy");
  FAILS(hipErrorInvalidValue, hipMemcpy(text, buffer, 5, hipMemcpyDeviceToHost));
  FAILS(hipErrorInvalidValue, hipMemcpy(text, "abcd", 4, hipMemcpyHostToDevice));
  FAILS(hipErrorInvalidMemcpyDirection, hipMemcpy(text, buffer, 4, hipMemcpyKind(7)));
}

CASE(a_variable_keeps_what_is_copied_to_it) {
  int value = 7;
  OK(hipMemcpyToSymbol(HIP_SYMBOL(counter), &value, sizeof value));
  value = 0;
  OK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(counter), sizeof value));
  EXPECT(value == 7);
  FAILS(hipErrorInvalidSymbol, hipMemcpyFromSymbol(&value, value, sizeof value));
}

CASE(either_function_frees_either_kind_of_memory) {
  void *pinned = nullptr, *buffer = on_device(8);
  OK(hipHostMalloc(&pinned, 8));
  const auto type_of = [](void* address) {
    hipPointerAttribute_t attributes;
    OK(hipPointerGetAttributes(&attributes, address));
    const auto [type, device, on_card, on_host, is_managed, flags] = attributes;
    return type;  // the field was renamed in ROCm 6
  };
  EXPECT(type_of(pinned) == hipMemoryTypeHost && type_of(buffer) == hipMemoryTypeDevice);
  OK(hipFree(pinned));
  OK(hipHostFree(buffer));
}

CASE(properties_and_attributes_have_this_releases_layout) {
  struct {
    hipDeviceProp_t card;
    char after = 'x';
  } asked;
  OK(hipGetDeviceProperties(&asked.card, 1));
  EXPECT_TEXT(asked.card.gcnArchName, "gfx90a:sramecc+:xnack-");
  EXPECT(asked.card.totalGlobalMem == 16 * kGiB && asked.card.concurrentManagedAccess == 1);
  EXPECT(asked.after == 'x');
  const auto attribute = [](hipDeviceAttribute_t which) {
    int value = -1;
    OK(hipDeviceGetAttribute(&value, which, 1));
    return value;
  };
  EXPECT(attribute(hipDeviceAttributeWarpSize) == 64);
  EXPECT(attribute(hipDeviceAttributeComputeCapabilityMajor) == 9);
  EXPECT(attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor) == 64 << 10);
}

CASE(streams_and_events_take_hips_own_priorities_and_flags) {
  hipStream_t stream = nullptr;
  hipEvent_t event = nullptr;
  int priority = 0;
  OK(hipStreamCreateWithPriority(&stream, 0, 9));
  OK(hipStreamGetPriority(stream, &priority));
  EXPECT(priority == 1);
  FAILS(hipErrorInvalidValue,
        hipEventCreateWithFlags(&event, hipEventReleaseToDevice | hipEventReleaseToSystem));
  OK(hipEventCreateWithFlags(&event, hipEventReleaseToSystem));
  broken<<<1, 1, 0, stream>>>();
  OK(hipEventRecord(event, stream));
  FAILS(hipErrorIllegalAddress, hipEventSynchronize(event));
}

CASE(our_checks_leave_a_capture_whole_and_its_graph_faults_when_it_runs) {
  hipStream_t stream = capturing();
  broken<<<1, 1, 0, stream>>>();
  ENFORCE_LAUNCH_SUCCESS(broken, stream);
  ENFORCE_STREAM_SUCCESS(stream);
  hipGraph_t graph = nullptr;
  hipGraphExec_t instance = nullptr;
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
  OK(hipDeviceSynchronize());
  OK(hipGraphLaunch(instance, stream));
  THROWN(KernelFaultError, ENFORCE_STREAM_SUCCESS(stream));
}

CASE(a_wait_for_another_stream_reads_soft_checks_and_leaves_a_capture_whole) {
  hipStream_t other = nullptr;
  OK(hipStreamCreate(&other));
  hipStream_t stream = capturing();
  bounded<<<1, 1, 0, other>>>(0);
  ENFORCE_STREAM_SUCCESS(other);
  hipGraph_t graph = nullptr;
  OK(hipStreamEndCapture(stream, &graph));
}

CASE(a_blocking_copy_spoils_even_a_relaxed_capture_on_another_device) {
  char* buffer = on_device(1);
  OK(hipSetDevice(1));
  hipStream_t stream = capturing(hipStreamCaptureModeRelaxed);
  OK(hipSetDevice(0));
  FAILS(hipErrorStreamCaptureImplicit, hipMemcpy(buffer, "", 1, hipMemcpyHostToDevice));
  hipGraph_t graph = nullptr;
  FAILS(hipErrorStreamCaptureInvalidated, hipStreamEndCapture(stream, &graph));
}

CASE(what_is_not_modelled_says_so_once) {
  const auto said = STDERR_OF(for (int twice = 0; twice < 2; ++twice)
                                  FAILS(hipErrorNotSupported, hipFreeArray(nullptr)));
  EXPECT(said.find("hipFreeArray") != std::string::npos && said.find('\n') == said.size() - 1);
}
