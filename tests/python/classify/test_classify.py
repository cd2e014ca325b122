"""The lines here are our own, in the shapes that programs print."""

import pytest

import enforce
from support.processes import run_python
from support.statuses import EVERY_CLASS, error_of

BY_STATUS = {
    "cudaErrorIllegalAddress": [
        "RuntimeError: CUDA error: an illegal memory access was encountered",
        "GPUassert: an illegal memory access was encountered solver.cu 88",
        'CUDA error at fit.cu:12 code=700(cudaErrorIllegalAddress) "cudaDeviceSynchronize()"',
        "Cuda failure: 700",
        "CUDA\xa0error: an illegal\xa0memory access was encountered",
        "CUDA error = 700at step.cu:9",
        "cuda runtime error (77) at /src/THCStorage.cu:66",
        "\x1b[31mCUDA \x1b[1merror\x1b[0m: an illegal \x1b[0mmemory access was encountered\r\n",
        "CUDA ERROR: AN ILLEGAL MEMORY ACCESS WAS ENCOUNTERED",
        "ncclUnhandledCudaError: Call to CUDA function failed.\nLast error:\n"
        "Cuda failure 'an illegal memory access was encountered'",
    ],
    "cudaErrorAssert": [
        "Indexing.cu:41: gather: block: [3,0,0], thread: [7,0,0] Assertion `i < n` failed.",
    ],
    "cudaErrorMemoryAllocation": ["CUDA error: out of memory", "cudaMalloc failed: out of memory"],
    "cudaErrorInvalidValue": ["Error invalid argument at line 40 in file /src/scan.cu"],
    "CUDA_ERROR_OUT_OF_MEMORY": ["pycuda._driver.MemoryError: cuMemAlloc failed: out of memory"],
    "CUDA_ERROR_INVALID_PTX": ["LinkerError: [218] Call to cuLinkComplete results in UNKNOWN"],
    "CUDA_ERROR_NOT_INITIALIZED": ["cuCtxCreate failed: initialization error"],
    "CUDA_ERROR_LAUNCH_FAILED": ["CUDA error: oops (code 719, ERROR_LAUNCH_FAILED)"],
    "CUBLAS_STATUS_EXECUTION_FAILED": [
        "CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm(handle)`",
        "cuBLAS error 13 at ggml.cu:70",
    ],
    "ncclSystemError": ["NCCL error in: group.cpp:12, unhandled system error, NCCL version 2.19.3"],
    "NVML_ERROR_LIB_RM_VERSION_MISMATCH": [
        "nvidia-container-cli: nvml error: driver/library version mismatch"
    ],
    "hipErrorNoBinaryForGpu": ['"hipErrorNoBinaryForGpu: Unable to find code object"'],
    "hipErrorInvalidDeviceFunction": ["RuntimeError: HIP error: invalid device function"],
    "hipErrorNoDevice": ["failed call to hipInit: HIP_ERROR_NoDevice"],
    "miopenStatusUnknownError": ["RuntimeError: miopenStatusUnknownError"],
}
BY_KIND = {
    "out_of_memory": [
        "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 96.00 MiB. GPU 1 has",
        "Out of memory allocating 1,024 bytes (allocated so far: 2,048 bytes).",
        "XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 512 bytes.",
        "MemoryError: std::bad_alloc: out_of_memory: RMM failure at pool.hpp:30",
    ],
    "kernel_fault": [
        "Memory access fault by GPU node-2 (Agent handle: 0x55d0) on address 0x7f00.",
        "NVRM: Xid (PCI:0000:3b:00): 31, pid=88, name=python, MMU Fault",
    ],
    "hardware": ["NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus."],
    "timed_out": ["[Rank 5] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9)"],
    "communication": ["node:1:2 [0] socket.cc:50 NCCL WARN Socket send failed for peer 3"],
    "compilation": ["MIOpen Error: program.cpp:10: Code object build failed. Source: conv.s"],
    "driver": ["OSError: libcuda.so.1: cannot open shared object file: No such file or directory"],
    "no_device": ["RuntimeError: No CUDA GPUs are available"],
}
HARMLESS = [
    "",
    "MemoryError: Unable to allocate 8.00 GiB for an array with shape (1024, 1048576)",
    "DefaultCPUAllocator: not enough memory: you tried to allocate 4096 bytes.",
    "Out of memory: Killed process 4121 (python)",
    "Expected all tensors to be on the same device, but found two devices, cuda:0 and cpu!",
    "node:1:1 [0] NCCL INFO NET/Plugin: Failed to find ncclNetPlugin_v8 symbol.",
    "If you see CUDA out of memory, lower the batch size.",
    "    if (status == cudaErrorMemoryAllocation) {",
    "error: 'cudaErrorStubLibrary' was not declared in this scope",
    "OSError: [Errno 22] Invalid argument: '/home/me/cuda/data.bin'",
    "NVRM: Xid (PCI:0000:3b:00): 92, pid=7, High single-bit ECC error rate",
    "Process cuda_worker exited with exit code 2",
]


def pairs(table):
    return [(key, text) for key, texts in table.items() for text in texts]


@pytest.mark.parametrize(("name", "text"), pairs(BY_STATUS))
def test_a_status_is_known_by_name_number_or_description(name, text):
    assert type(enforce.classify(text)) is enforce.lookup(name)
    assert type(enforce.classify(RuntimeError(text))) is enforce.lookup(name)


@pytest.mark.parametrize(("kind", "text"), pairs(BY_KIND))
def test_a_frameworks_own_wording_gives_its_kind(kind, text):
    assert enforce.classify(text).kind == enforce.classify(text.encode()).kind == kind


@pytest.mark.parametrize("text", HARMLESS)
def test_what_is_no_gpu_failure_gives_none(text):
    assert enforce.classify(text) is None


@pytest.mark.parametrize(
    ("number", "kind", "advice"),
    [
        (31, "kernel_fault", "index"),
        (48, "hardware", "ECC"),
        (79, "hardware", "power"),
        (8, "timed_out", "never ends"),
    ],
)
def test_an_xid_line_says_what_its_number_means(number, kind, advice):
    error = enforce.classify(f"NVRM: Xid (PCI:0000:3b:00): {number}, pid=7, name=python")
    assert (error.kind, error.fatal) == (kind, True)
    assert error.summary.startswith(f"Xid {number}: ")
    assert advice in error.hint


def test_every_message_of_ours_is_read_back_into_its_class():
    for cls in EVERY_CLASS:
        error = error_of(cls.code, cls.library)
        read = enforce.classify(RuntimeError(f"in an extension: {error}"))
        assert (type(read), read.location, read.call) == (cls, error.location, "code")


def test_a_failed_precondition_is_read_back_whatever_it_quotes():
    with pytest.raises(IndexError) as caught:
        enforce.require_lt(7, 3, "CUDA out of memory", error=enforce.OutOfRangeError)
    read = enforce.classify(str(caught.value))
    assert (type(read), read.summary) == (enforce.OutOfRangeError, caught.value.summary)


def test_causes_and_groups_are_followed_and_cycles_end():
    inner = RuntimeError("CUDA error: device-side assert triggered")
    wrapper = RuntimeError("CUBLAS_STATUS_EXECUTION_FAILED")
    wrapper.__cause__, inner.__cause__ = inner, wrapper
    assert enforce.classify(ExceptionGroup("tasks", [KeyError(), wrapper])).code == 710


def test_an_error_that_was_only_being_handled_is_no_cause():
    unrelated = RuntimeError("the fallback failed")
    unrelated.__context__ = error_of(2)
    assert enforce.classify(unrelated) is None


def test_no_framework_is_imported():
    source = "import sys, enforce; enforce.classify(OSError('CUDA error: 2')); print(*sys.modules)"
    assert not {"torch", "cupy", "cuda", "hip", "pynvml"} & set(run_python(source).stdout.split())
