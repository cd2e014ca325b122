"""The lines here are our own, in the shapes that programs print."""

import pytest

import enforce
from enforce._errors import amend
from support.processes import run_python
from support.statuses import EVERY_CLASS, error_of

BY_STATUS = {
    "cudaErrorIllegalAddress": [
        "RuntimeError: CUDA error: an illegal memory access was encountered",
        "GPUassert: an illegal memory access was encountered solver.cu 88",
        'CUDA error at fit.cu:12 code=700(cudaErrorIllegalAddress) "cudaDeviceSynchronize()"',
        "Cuda failure: 700",
        "cuda error err=700",
        "Cuda Error in execute: 700",
        "CUDA error at step.cu:9:\n  an illegal memory access was encountered",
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
        "enforce: device check failed at a.cu:7, block (3, 0, 0), thread (15, 0, 0): i < n",
        "coredump: Detected an exception of type CUDBG_EXCEPTION_WARP_ASSERT (12)",
    ],
    "cudaErrorMemoryAllocation": [
        "CUDA error: out of memory",
        "cudaMalloc failed: out of memory",
        "CUDA error at alloc.cpp:9\nout of memory",
        "the GPU worker failed: out of memory",
        "node:1:1 [0] NCCL INFO Connected all trees RuntimeError: CUDA error: out of memory",
    ],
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
    "hipErrorInvalidKernelFile": [
        "CUDA error: invalid kernel file",
        "HIP error: invalid kernel file",
    ],
    "hipErrorInvalidValue": ["CUDA error: invalid argument\nSearch for `hipErrorInvalidValue' in"],
    "hipErrorIllegalAddress": ["Illegal address in HIP queue copy_from_device (shade)"],
    "CUDA_ERROR_ILLEGAL_ADDRESS": [
        "cuMemFree(): an illegal memory access was encountered",
        "Exception: Error uploading array forces: Invalid error code (700)",
    ],
    "CUDA_ERROR_INVALID_CONTEXT": ["Invalid context in cuCtxPopCurrent(NULL) (util.cpp:31)"],
    "CUDA_ERROR_INVALID_HANDLE": ["ManagedCuda.CudaException: 'ErrorInvalidHandle: not valid.'"],
    "CUDA_ERROR_INVALID_VALUE": ["2018/11/23 23:55:36 ERR MemGetAddressRange: InvalidValue"],
    "CUSOLVER_STATUS_INTERNAL_ERROR": ["XlaRuntimeError: INTERNAL: cuSolver internal error"],
    "kErrorMisalignedOperand": ["Got cutlass error: Error Misaligned Operand at: 120"],
    "ncclInvalidUsage": ["NCCL WARN Multiple Ranks are using the same GPU/Partition."],
    "hipErrorNoDevice": ["failed call to hipInit: HIP_ERROR_NoDevice"],
    "miopenStatusUnknownError": ["RuntimeError: miopenStatusUnknownError"],
}
BY_KIND = {
    "out_of_memory": [
        "RuntimeError: Unable to reserve 4 GB of VRAM, use a smaller model instead",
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
    "KeyError: 'cudaErrorECCUncorrectable'",
    "XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory allocating 400000000000 bytes.",
    "node:1:2 [0] common.cc:9 NCCL WARN NET/IB : mlx5_0:1 Got non-fatal async event: port error",
    "Later I tried again, and had the CUBLAS_STATUS_NOT_INITIALIZED error.",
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
    "INFO gpu hang detection enabled",
    "Setting NCCL timeout to 600 seconds",
    "GPU0 (cuda 0): NVIDIA H100",
    "ERROR: loading the CUDA settings failed: Invalid argument",
    "Failed to build CUDA extension: error code 1",
    "nvmlDeviceGetFanSpeed(): Not Supported",
    "the check failed: kErrorInternal",
    'time=2024-05-06T23:58:10Z level=INFO source=routes.go:1042 msg="no GPU detected"',
    """  warnings.warn("Can't initialize NVML")""",
    "Error: reading the header failed: InvalidValue",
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
    ("text", "fields"),
    [
        (
            "CUDA out of memory. Tried to allocate 2 GiB. GPU 3 has a total capacity",
            (3, None, None),
        ),
        ("node7:11:12 [4] a.cc:9 NCCL WARN Cuda failure 'misaligned address'", (4, None, "node7")),
        ("CUDA error: out of memory\n  current device: 1, in function f", (1, None, None)),
        ("CUDA failure 2: out of memory ; GPU=1 ; hostname=n3 ; expr=f()", (1, None, "n3")),
        (
            "Memory Fault Error [host: n1, GPU index: 0, faulting addr: 0x7f00, kernel: scan]",
            (0, "scan", "n1"),
        ),
        (
            "a.cu:4: gather: block: [3,0,0], thread: [7,0,0] Assertion `i < n` failed.\n"
            "RuntimeError: CUDA error: device-side assert triggered",
            (None, "gather", None),
        ),
        (
            "========= Invalid __global__ read of size 4\n=========     at scan(int *)+0x70",
            (None, "scan", None),
        ),
        (
            "Failed to launch CUDA kernel: fusion_3: CUDA_ERROR_LAUNCH_FAILED",
            (None, "fusion_3", None),
        ),
        ("CUDA error: misaligned address", (None, None, None)),
    ],
)
def test_the_device_kernel_and_host_are_taken_where_the_text_gives_them(text, fields):
    error = enforce.classify(text)
    assert (error.device, error.kernel, error.host) == fields


def test_our_rows_for_the_kernel_and_the_device_are_read_back():
    error = error_of(700)
    amend(error, kernel="gather<float>(int*)", device=2, host="node7")
    read = enforce.classify(str(error))
    assert (read.kernel, read.device, read.host) == ("gather<float>(int*)", 2, "node7")


def test_the_detail_is_read_back_with_its_later_lines():
    error = error_of(700)
    amend(error, detail="got 7\n  of 3", labels=("step",))
    logged = "".join(f"[rank1]: {line}\n" for line in str(error).splitlines())
    assert enforce.classify(logged).detail == "got 7\n  of 3"


def test_our_message_from_another_release_of_a_library_goes_by_the_name():
    read = enforce.classify("NPP_STEP_ERROR (npp -14): The step is wrong.")
    assert (type(read), read.code) == (enforce.lookup("NPP_STEP_ERROR"), -14)


def test_every_name_in_the_catalog_is_known_unless_anyone_might_use_it():
    for cls in EVERY_CLASS:
        found = enforce.classify(f"the call failed: {cls.status_name}")
        if cls.library == "cutlass":
            assert found is None
            found = enforce.classify(f"cutlass::Status::{cls.status_name}")
        assert found.status_name == cls.status_name


def test_a_failure_is_found_anywhere_in_a_long_line():
    for before in (4050, 4090, 7650, 20_000):
        assert enforce.classify("x" * before + " CUDA error: out of memory " + "y" * 5000).code == 2


def test_threads_may_make_the_first_call_together():
    done = run_python(
        """
        import sys, enforce
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        lines = [f"{name} error {n % 2 + 1} at {n}" for n in range(99) for name in ("CUDA", "HIP")]
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(lambda line: enforce.classify(line), lines))
        print([(each.library, each.code) for each in found]
              == [(name, n % 2 + 1) for n in range(99) for name in ("cuda", "hip")])
        """
    )
    assert done.stdout == "True\n"


def test_only_what_a_call_needs_is_loaded():
    done = run_python(
        """
        import sys, enforce
        print("enforce._match" in sys.modules)
        enforce.classify(KeyError("batch"))
        print("enforce.backends.cudnn" in sys.modules)
        """
    )
    assert done.stdout.split() == ["False", "False"]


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


def test_a_tracebacks_source_line_is_not_its_message():
    traceback = (
        "Traceback (most recent call last):\n"
        '  File "train.py", line 4, in <module>\n'
        '    advice = HINTS["CUDA error: an illegal memory access was encountered"][name]\n'
    )
    assert enforce.classify(traceback + "KeyError: 'labels'") is None
    assert enforce.classify(traceback + "RuntimeError: CUDA error: out of memory").code == 2


def test_a_wording_beats_the_mention_of_a_worse_failure_which_still_counts_alone():
    mention = "retry_on: cudaErrorECCUncorrectable"
    assert enforce.classify(f"{mention}\nCUDA out of memory.").kind == "out_of_memory"
    assert enforce.classify(mention).kind == "hardware"


@pytest.mark.parametrize(
    "text",
    [
        "Cuda failure 'misaligned address'",
        "sync: misaligned address (gpu error)",
        "Cuda failure: 716",
    ],
)
def test_words_that_the_runtime_and_the_driver_share_give_one_of_these(text, command):
    both = "cudaErrorMisalignedAddress (cuda 716), CUDA_ERROR_MISALIGNED_ADDRESS (cuda_driver 716)"
    error = enforce.classify(text)
    assert (error.kind, f"one of these: {both}" in str(error)) == ("kernel_fault", True)
    command("explain", text, code=0)
    assert "one of these" in command.out
    assert all(f"{title}: " in command.out for title in both.split(", "))


@pytest.mark.parametrize(
    ("text", "library"),
    [
        ("CUDA error: misaligned address", "cuda"),
        ("cudaDeviceSynchronize failed: misaligned address", "cuda"),
        ("CUDA runtime error 716", "cuda"),
        ("CUDA driver error: misaligned address", "cuda_driver"),
        ("Cuda failure 'misaligned address' from cuCtxSynchronize", "cuda_driver"),
    ],
)
def test_where_the_text_tells_which_spoke_there_is_one(text, library):
    error = enforce.classify(text)
    assert (error.library, error.code, error.detail) == (library, 716, None)


def test_the_samplers_assert_points_to_non_finite_values():
    error = enforce.classify(
        "a.cu:110: _assert_async_cuda_kernel: block: [0,0,0], thread: [0,0,0] Assertion "
        "`probability tensor contains either `inf`, `nan` or element < 0` failed.\n"
        "RuntimeError: CUDA error: device-side assert triggered"
    )
    assert (error.status_name, "fp16" in error.hint) == ("cudaErrorAssert", True)
