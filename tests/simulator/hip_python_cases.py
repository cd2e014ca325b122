"""test_hip.py runs these in order, in one process, on two devices of 16 GiB."""

import os
from pathlib import Path

import pytest
from hip import hip as unchecked

import enforce
from enforce._frameworks.loaded_libraries import is_started

GIB = 1 << 30
KERNELS = Path(os.environ["KERNELS"])
hip = enforce.checked(unchecked)


def load(name):
    return hip.hipModuleLoadData((KERNELS / name).read_bytes())


def launch(stream=None, threads=64):
    kernel = hip.hipModuleGetFunction(load("bundle"), b"gather")
    hip.hipModuleLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, None, None)


def test_our_checks_do_not_start_the_runtime():
    enforce.check_health()
    enforce.synchronize()
    assert not is_started("HIP")
    hip.hipInit(0)
    assert is_started("HIP")


@pytest.mark.requires_gpu("hip", min_arch="gfx90a")
def test_the_properties_have_the_layout_that_hip_python_expects():
    card = hip.hipGetDeviceProperties(1)
    assert (card.totalGlobalMem, card.warpSize, card.unifiedAddressing) == (16 * GIB, 64, 1)
    assert card.gcnArchName.startswith("gfx90a:sramecc+:xnack-")


def test_running_out_of_memory_names_the_call_and_the_device(simulated_gpu):
    simulated_gpu.memory = GIB
    hip.hipSetDevice(1)
    with pytest.raises(enforce.OutOfMemoryError, match="hipMalloc") as caught:
        hip.hipMalloc(2 * GIB)
    hip.hipSetDevice(0)
    assert (caught.value.device, caught.value.fatal) == (1, False)
    assert unchecked.hipPeekAtLastError() == (0,)


def test_shrink_on_oom_halves_until_it_fits(simulated_gpu):
    simulated_gpu.memory = 3 * GIB

    @enforce.shrink_on_oom("gibibytes")
    def step(gibibytes):
        return hip.hipMalloc(gibibytes * GIB)

    buffer = step(gibibytes=16)
    assert simulated_gpu.allocated == 2 * GIB
    hip.hipFree(buffer)
    assert simulated_gpu.allocated == 0


def test_a_failure_stays_in_the_slot_as_in_rocm_7(simulated_gpu):
    (status,) = unchecked.hipSetDevice(9)
    hip.hipSetDevice(0)
    assert unchecked.hipExtGetLastError() == (0,)
    assert [unchecked.hipGetLastError() for _ in range(2)] == [(status,), (0,)]


def test_a_guard_that_waits_is_blamed_for_its_kernels_fault(simulated_gpu):
    simulated_gpu.fault("hipErrorIllegalAddress", kernel="gather")
    stream = hip.hipStreamCreate()
    guard = enforce.guard("gathering", sync=True, stream=int(stream))
    with pytest.raises(enforce.KernelFaultError) as caught, guard:
        launch(stream)
    assert (caught.value.labels, caught.value.fatal) == (("gathering",), True)


def test_a_guard_that_waits_leaves_a_capture_whole(simulated_gpu):
    stream, other = (hip.hipStreamCreateWithFlags(unchecked.hipStreamNonBlocking) for _ in "ab")
    hip.hipStreamBeginCapture(stream, unchecked.hipStreamCaptureMode.hipStreamCaptureModeGlobal)
    for each in stream, other, 0:
        with enforce.guard("capturing", sync=True, stream=int(each)):
            launch(stream)
    enforce.check_health()
    assert hip.hipStreamEndCapture(stream)


def test_check_health_finds_a_fault_that_never_passed_through_enforce(simulated_gpu):
    simulated_gpu.fault(700)
    launch()
    enforce.check_health()
    unchecked.hipDeviceSynchronize()
    with pytest.raises(enforce.KernelFaultError, match="hipErrorIllegalAddress"):
        enforce.check_health()


def test_a_launch_failure_is_fatal_only_if_the_device_is_lost(simulated_gpu):
    with pytest.raises(enforce.GpuError) as refused:
        enforce.check(unchecked.hipError_t.hipErrorLaunchFailure)
    simulated_gpu.fault("hipErrorLaunchFailure")
    launch()
    with pytest.raises(enforce.GpuError) as lost:
        enforce.synchronize()
    assert (refused.value.fatal, lost.value.fatal) == (False, True)


def test_a_module_is_refused_for_its_image_its_kernel_or_its_shape(simulated_gpu):
    for name in "bundle", "code_object":
        assert hip.hipModuleGetFunction(load(name), b"gather")
        with pytest.raises(enforce.GpuError, match="hipErrorNotFound"):
            hip.hipModuleGetFunction(load(name), b"ather")
        with pytest.raises(enforce.ArchMismatchError, match="hipErrorNoBinaryForGpu"):
            hip.hipModuleLoadData((KERNELS / name).read_bytes().replace(b"gfx90a", b"gfx942"))
    with pytest.raises(enforce.GpuError, match="hipErrorInvalidImage"):
        hip.hipModuleLoadData(b"no code\0")
    with pytest.raises(enforce.GpuError, match="hipErrorInvalidValue"):
        launch(threads=2048)
