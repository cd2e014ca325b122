"""C++ programs on CUDA's runtime."""

from pathlib import Path

import pytest

from support.compilers import (
    CPP_TESTS,
    NVIDIA_HEADERS,
    WITH_MAIN,
    cases_in,
    cxx,
    in_full,
    link_flags,
    link_nvidia,
    nvcc,
)
from support.gpu import simulated
from support.processes import run
from support.simulator import SIMULATOR, nvcc_with_shared_runtime, simulate, wheels_of_cuda_12

HERE = Path(__file__).parent
FAULTS = [
    "--fault=broken=cudaErrorIllegalAddress",
    "--fault=scale<float>=CUDA_ERROR_ASSERT",
    "--fault=greedy=701",
]


@pytest.fixture(scope="module", params=[in_full(12), 13])
def host_cases(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("simulator") / "host_cases"
    if request.param == 12:
        wheels = wheels_of_cuda_12()
        flags = [f"-isystem{folder}" for folder in wheels.glob("*/include")]
        flags += link_flags(wheels / "cuda_runtime/lib/libcudart.so.12")
    else:
        flags = [*NVIDIA_HEADERS, *link_nvidia("cudart")]
    cxx(HERE / "host_cases.cpp", WITH_MAIN, *flags, "-o", path)
    return path


@pytest.fixture(scope="module")
def kernel_cases(tmp_path_factory):
    path = tmp_path_factory.mktemp("simulator") / "kernel_cases"
    flags = ["--default-stream=per-thread", f"-I{SIMULATOR}", "-ldl"]
    nvcc_with_shared_runtime(HERE / "kernel_cases.cu", CPP_TESTS / "main.cpp", *flags, "-o", path)
    return path


@pytest.fixture(scope="module")
def checked_launch(tmp_path_factory):
    """It has a cubin for sm_80, one for sm_90a, and PTX for sm_100."""
    path = tmp_path_factory.mktemp("simulator") / "checked_launch"
    targets = ["-code=sm_80", "-gencode=arch=compute_90a,code=sm_90a"]
    targets += ["-gencode=arch=compute_100,code=compute_100"]
    nvcc_with_shared_runtime(HERE / "checked_launch.cu", *targets, "-o", path, arch="compute_80")
    return path


@pytest.mark.parametrize("case", cases_in(HERE / "host_cases.cpp"))
def test_host_code(host_cases, case, tmp_path):
    env = simulated(tmp_path, devices=2)
    assert run(host_cases, case, env=env, timeout=300).stdout == "passed\n"


@pytest.mark.parametrize("case", cases_in(HERE / "kernel_cases.cu"))
def test_kernels(kernel_cases, case):
    env = {"CUDA_LAUNCH_BLOCKING": int(case.startswith("blocking"))}
    assert simulate(kernel_cases, case, options=FAULTS, env=env).stdout == "passed\n"


@pytest.mark.parametrize("arch", ["sm_80", "8.6", "SM_90", "sm_100", "sm_120"])
def test_a_kernel_launches_where_it_has_code(checked_launch, arch):
    assert simulate(checked_launch, options=["--arch", arch]).stdout == "it ran\n"


@pytest.mark.parametrize("arch", ["sm_75", "sm_91"])
def test_a_kernel_is_refused_where_it_has_no_code(checked_launch, arch):
    printed = simulate(checked_launch, options=["--arch", arch]).stdout
    assert printed.startswith("cudaErrorNoKernelImageForDevice")


def test_enforce_reads_why_a_launch_was_refused_from_the_drivers_log(checked_launch):
    printed = simulate(checked_launch, "too large").stdout
    assert printed.startswith("cudaErrorInvalidConfiguration")
    assert "A block of (4096,1,1)" in printed


def test_no_device_is_visible_if_the_user_hides_them(checked_launch):
    printed = simulate(checked_launch, env={"CUDA_VISIBLE_DEVICES": ""}).stdout
    assert printed.startswith("cudaErrorNoDevice")


@pytest.mark.full
def test_a_program_with_a_static_runtime_is_told_how_to_link(tmp_path):
    (tmp_path / "static.cu").write_text("int main() { return cudaFree(nullptr) != cudaSuccess; }")
    nvcc(tmp_path / "static.cu", "-o", tmp_path / "static")

    said = simulate(tmp_path / "static", returncode=1).stderr

    assert said.count(f"cannot carry {tmp_path / 'static'}") == 1
    assert "nvcc -cudart shared" in said
    assert "PyTorch" not in said


def test_a_program_with_address_sanitizer_runs_and_keeps_the_users_options(tmp_path):
    source = """
        #include <cuda_runtime_api.h>
        int main() {
          void* data = nullptr;
          if (cudaMalloc(&data, 8) != cudaSuccess) return 2;
          volatile int past = 8;
          return (new char[8]())[past];
        }
        """
    flags = ["-fsanitize=address", *NVIDIA_HEADERS, *link_nvidia("cudart")]
    cxx("-xc++", "-", "-xnone", *flags, "-o", tmp_path / "app", input=source)
    done = simulate(tmp_path / "app", env={"ASAN_OPTIONS": "exitcode=9"}, returncode=9)
    assert "heap-buffer-overflow" in done.stderr


def test_a_cuda_program_on_an_amd_card_is_told_which_option_to_give(checked_launch):
    options = ["--arch=gfx90a"]
    assert "--arch sm_90" in simulate(checked_launch, options=options, returncode=None).stderr
    assert "--arch" not in simulate(checked_launch).stderr
