import pytest


def names(command, *arguments):
    return [each["status_name"] for each in command.json("explain", *arguments, code=0)["matches"]]


def test_a_status_is_explained_in_full(command):
    assert command("explain", "cudaErrorMemoryAllocation", code=0).splitlines() == [
        "cudaErrorMemoryAllocation (cuda 2): CUDA out of memory.",
        "  kind:     out_of_memory",
        "  recovery: free_memory: free memory or ask for less, then try again",
        "  hint:     Another process may hold the card: look at nvidia-smi.",
        "  catch:    enforce.OutOfMemoryError",
        "            enforce.backends.cuda.MemoryAllocationError",
        "  AMD:      hipErrorOutOfMemory (hip 2)",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["cublas_status_execution_failed"],
        ["'cublasStatus_t.CUBLAS_STATUS_EXECUTION_FAILED'\r"],
        ["--library", "cuBLAS", "13"],
        ["--library=cublas", "0xD"],
        ["cublas", "13"],
        [
            "\x1b[31m[rank0]: RuntimeError:",
            "CUDA",
            "error:",
            "CUBLAS_STATUS_EXECUTION_FAILED\x1b[0m",
        ],
    ],
)
def test_a_status_is_found_however_it_is_typed(command, arguments):
    assert names(command, *arguments) == ["CUBLAS_STATUS_EXECUTION_FAILED"]


def test_a_bare_number_lists_each_library_that_has_it(command):
    assert names(command, "700") == [
        "cudaErrorIllegalAddress",
        "CUDA_ERROR_ILLEGAL_ADDRESS",
        "hipErrorIllegalAddress",
    ]


def test_an_amd_status_shows_nvidias(command):
    (match,) = command.json("explain", "rocblas_status_memory_error", code=0)["matches"]
    assert [each["status_name"] for each in match["equivalents"]] == ["CUBLAS_STATUS_ALLOC_FAILED"]


def test_a_kind_a_description_and_a_success_are_understood(command):
    assert "enforce.KernelFaultError" in command("explain", "kernel_fault", code=0)
    assert names(command, "invalid", "argument") == [
        "cudaErrorInvalidValue",
        "CUDA_ERROR_INVALID_VALUE",
    ]
    assert "is a success" in command("explain", "cudasuccess", code=0)


def test_no_match_exits_1_and_a_typo_gets_suggestions(command):
    assert command("explain", "hipErorOutOfMemory", code=1) == ""
    assert "Did you mean hipErrorOutOfMemory" in command.err
    assert command.json("explain", "987654", code=1)["matches"] == []


def test_an_unknown_library_is_bad_usage(command):
    command("explain", "--library", "blas", "1", code=2)
    assert "choose from cuda" in command.err
