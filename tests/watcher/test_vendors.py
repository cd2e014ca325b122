"""The watcher between programs and each vendor's libraries."""

import pytest

from support.compilers import hipcc, nvcc
from support.jobs import python
from support.vendors import amd_library, nvidia_library, real_driver
from support.watching import CASES, Watched, line_of, lines_in


@pytest.fixture
def no_gpu():
    """NVIDIA's own driver, which finds none."""
    return {"LD_LIBRARY_PATH": real_driver(), "CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.full
def test_behind_a_static_runtime_the_driver_is_seen_and_the_rest_is_owned_up_to(no_gpu, tmp_path):
    nvcc("-g", CASES, "-o", tmp_path / "static")
    job = Watched(tmp_path, tmp_path / "static", "drops_a_failure", env=no_gpu)

    assert job.failures == [("cuInit", "CUDA_ERROR_NO_DEVICE", 1)]
    assert "static has CUDA's runtime built in" in job.said


def test_cupy_is_seen_and_failed_at_the_driver(no_gpu, tmp_path):
    pytest.importorskip("cupy")
    source = "import cupy; cupy.cuda.runtime.getDeviceCount()"
    inject = ["cuInit=CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"]
    job = Watched(tmp_path, *python(source), inject=inject, env=no_gpu, returncode=1)

    assert "CUDARuntimeError: cudaErrorSystemDriverMismatch" in job.said
    assert job.failed[0]["stack"][-1] == "<string>:1 in <module>"
    assert "has CUDA's runtime built in" in job.said


def test_nvidias_libraries_are_seen_when_opened_later(no_gpu, tmp_path):
    source = """
        import ctypes, sys
        runtime, cublas, cudnn, nccl = map(ctypes.CDLL, sys.argv[1:])
        runtime.cudaSetDevice(0)
        cublas.cublasSetStream_v2(None, None)
        cudnn.cudnnGetProperty(99, ctypes.byref(ctypes.c_int()))
        nccl.ncclGetVersion(None)
    """
    libraries = map(nvidia_library, ["cudart", "cublas", "cudnn", "nccl"])
    job = Watched(tmp_path, *python(source, *libraries), env=no_gpu)

    assert job.failures == [
        ("cudaSetDevice", "cudaErrorNoDevice", 1),
        ("cublasSetStream", "CUBLAS_STATUS_NOT_INITIALIZED", 1),
        ("cudnnGetProperty", "CUDNN_STATUS_BAD_PARAM", 1),
        ("ncclGetVersion", "ncclInvalidArgument", 1),
    ]


def test_amds_runtime_is_seen(tmp_path):
    source = "import ctypes, sys; ctypes.CDLL(sys.argv[1]).hipSetDevice(99)"
    job = Watched(tmp_path, *python(source, amd_library("amdhip64")))
    assert [each["call"] for each in job.failed] == ["hipSetDevice"]


@pytest.fixture(scope="module")
def hip_program(tmp_path_factory):
    path = tmp_path_factory.mktemp("hip") / "watched"
    hipcc("-O0", "-gdwarf-4", "-xhip", CASES, "-o", path)
    return path


@pytest.mark.full
def test_a_hip_programs_launches_are_listed_after_a_fault(hip_program, simulate_children, tmp_path):
    simulate_children(arch="gfx90a", faults={"write_through_null": "hipErrorIllegalAddress"})
    job = Watched(tmp_path, hip_program, "faults", returncode=1)

    launches = job.verdict["launches"]
    assert [each["kernel"] for each in launches] == ["harmless()", "write_through_null(int*)"]
    assert line_of(CASES, "faults") in lines_in(launches[-1])
    assert job.failures == [("hipStreamSynchronize", "hipErrorIllegalAddress", 1)]


@pytest.mark.full
def test_before_rocm_7_a_success_erases_an_injected_error(hip_program, simulate_children, tmp_path):
    simulate_children(arch="gfx90a")
    job = Watched(tmp_path, hip_program, "prints_statuses", inject=["hipMalloc:2=2"])
    assert job.out == "0 2 2 0 0 0 0 0\n"


def test_from_rocm_7_it_stays_and_hip_python_finds_it(simulate_children, tmp_path):
    pytest.importorskip("hip")
    simulate_children(arch="gfx90a")
    source = """
        from hip import hip
        hip.hipMalloc(64), hip.hipDeviceSynchronize()
        print(hip.hipGetLastError()[0].name)
    """
    job = Watched(tmp_path, *python(source), inject=["hipMalloc=hipErrorOutOfMemory"])

    assert job.out == "hipErrorOutOfMemory\n"
    assert [each["stack"][-1] for each in job.details["stale_errors"]] == ["<string>:3 in <module>"]
