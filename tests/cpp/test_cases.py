"""Builds the C++ cases, and runs each in a process of its own."""

import pytest

from support.compilers import (
    CPP_TESTS,
    IMPLEMENTATION,
    NVIDIA_HEADERS,
    SEPARATE,
    SHARED,
    cases_in,
    cxx,
    link_flags,
    link_nvidia,
)
from support.gpu import simulated, simulated_driver
from support.processes import run
from support.vendors import amd_header, driver_library, nvidia_header, real_driver

UNITS = [
    CPP_TESTS / f"{name}.cpp"
    for name in (
        "preconditions",
        "status_checks",
        "retry",
        "soft_record",
        "ways_of_failing",
        "own_statuses",
        "injection",
        "labels",
    )
]
BUILDS = {
    "gcc-address": ("g++", 17, "address,undefined"),
    "gcc-thread-separate": ("g++", 20, "thread"),
    "clang-address-separate": ("clang++", 20, "address,undefined"),
    "clang-thread-separate": ("clang++", 17, "thread"),
}
SMALL_CARD = 1024  # bytes: the cases run out of memory by asking for 4096
GCC_BUILDS = ["gcc-address", "gcc-thread-separate"]


def build(factory, name, *arguments):
    compiler, standard, sanitizers = BUILDS[name]
    program = factory.mktemp("cases") / "program"
    flags = [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-DNDEBUG", "-o", program]
    trial = cxx(*flags, "-xc++", "-", compiler=compiler, input="int main() {}", returncode=None)
    if trial.returncode:
        pytest.skip(f"{compiler} has no runtime for -fsanitize={sanitizers}")
    flags += [SEPARATE, IMPLEMENTATION] * name.endswith("separate")
    cxx(*flags, CPP_TESTS / "main.cpp", *arguments, compiler=compiler, standard=standard)
    return program


def run_case(program, case, **env):
    """A case whose name starts with "synced" or "traced" gets that switch."""
    env |= {"ENFORCE_SYNC": int(case.startswith("synced"))}
    env |= {"ENFORCE_BACKTRACE": int(case.startswith("traced"))}
    # CUDA's driver maps addresses that AddressSanitizer guards, and the simulator loads before it.
    env |= {"ASAN_OPTIONS": "protect_shadow_gap=0:verify_asan_link_order=0"}
    # The sanitizers of older compilers cannot cope with newer kernels' address randomisation.
    assert run("setarch", "-R", program, case, env=env).stdout.endswith("passed\n")


@pytest.fixture(scope="module", params=list(BUILDS))
def sanitized(request, tmp_path_factory):
    flags = [*NVIDIA_HEADERS, "-rdynamic", "-Wl,--wrap=nanosleep"]
    return build(tmp_path_factory, request.param, *flags, *UNITS, *link_nvidia("cudart"))


@pytest.mark.parametrize("case", cases_in(*UNITS))
def test_under_sanitizers(sanitized, case, tmp_path):
    run_case(sanitized, case, **simulated(tmp_path, memory=SMALL_CARD))


@pytest.mark.parametrize("name", ["integer_comparisons", "no_memory"])
def test_alone(name, tmp_path_factory):
    nvidia_header("cuda_runtime_api.h")
    source = CPP_TESTS / f"{name}.cpp"
    (case,) = cases_in(source)
    run_case(build(tmp_path_factory, "gcc-address", *NVIDIA_HEADERS, source), case)


@pytest.fixture(scope="module", params=GCC_BUILDS)
def on_nvidia(request, tmp_path_factory):
    stems = [
        "cudart",
        "nvrtc",
        "cublas",
        "cudnn",
        "curand",
        "cusparse",
        "cusolver",
        "cufft",
        "nccl",
    ]
    source = CPP_TESTS / "nvidia_libraries.cpp"
    # A sanitizer's dlopen loses the RUNPATH by which cuDNN and NVRTC find their parts; RPATH holds.
    linking = [*link_nvidia(*stems), "-ldl", "-Wl,--disable-new-dtags"]
    return build(tmp_path_factory, request.param, "-O2", *NVIDIA_HEADERS, source, *linking)


@pytest.mark.parametrize("case", cases_in(CPP_TESTS / "nvidia_libraries.cpp"))
def test_on_nvidias_libraries(on_nvidia, case):
    stubs = {"cuda_driver": "cuda", "nvml": "nvidia-ml"}
    run_case(on_nvidia, case, STUB=driver_library(stubs[case]) if case in stubs else "")


@pytest.fixture(scope="module", params=GCC_BUILDS)
def on_amd(request, tmp_path_factory):
    headers = ["-D__HIP_PLATFORM_AMD__", f"-I{amd_header('hiprand').parent}"]
    source = CPP_TESTS / "amd_libraries.cpp"
    linking = ["-lamdhip64", "-lhiprand", "-lhsa-runtime64"]
    return build(tmp_path_factory, request.param, "-O2", *headers, source, *linking)


@pytest.mark.parametrize("case", cases_in(CPP_TESTS / "amd_libraries.cpp"))
def test_on_amds_libraries(on_amd, case):
    run_case(on_amd, case)


def run_each_case(source, folder, *flags, **env):
    """With no sanitizer."""
    cxx(*NVIDIA_HEADERS, CPP_TESTS / "main.cpp", source, *flags, "-o", folder / "program")
    for case in cases_in(source):
        assert run(folder / "program", case, env=env, cwd=folder).stdout.endswith("passed\n")


def test_on_more_of_nvidias_libraries(tmp_path):
    nvidia_header("cutlass/cutlass.h")
    libraries = link_nvidia(
        "cutensor", "cudss", "nvJitLink", "nvjpeg", "cufile", "cublasLt", "cublas"
    )
    cccl = nvidia_header("cccl")
    run_each_case(
        CPP_TESTS / "more_libraries.cpp",
        tmp_path,
        f"-isystem{cccl}",
        *libraries,
        "-Wl,--disable-new-dtags",
    )


def test_a_fork_leaves_no_lock_held(tmp_path):
    nvidia_header("cuda_runtime_api.h")
    run_each_case(CPP_TESTS / "forks.cpp", tmp_path)


def test_the_real_drivers_log(tmp_path):
    driver = link_flags(real_driver() / "libcuda.so.1")
    run_each_case(CPP_TESTS / "driver_log.cpp", tmp_path, *driver, TZ="NPT-5:45")


def test_what_a_live_runtime_is_asked(tmp_path):
    headers = ["-D__HIP_PLATFORM_AMD__", f"-I{amd_header('hip').parent}", "-ldl"]
    source = CPP_TESTS / "live_runtime.cpp"
    run_each_case(source, tmp_path, *headers, **simulated_driver(tmp_path, devices=2))


def test_an_error_names_who_holds_the_memory(tmp_path):
    env = simulated(tmp_path) | {"ENFORCE_SIMULATOR_OCCUPIED": 12 << 30}
    run_each_case(CPP_TESTS / "holders.cpp", tmp_path, *link_nvidia("cudart"), **env)


def test_a_guard_labels_the_errors_of_a_library_that_the_program_links(tmp_path):
    checks = """
        #include <enforce/enforce.hpp>
        __attribute__((visibility("default"))) void load() { ENFORCE(false); }
    """
    calls = """
        #include <enforce/enforce.hpp>
        void load();
        int main() {
          const enforce::Guard during("starting");
          try { load(); } catch (const enforce::Error& error) { std::puts(error.what()); }
        }
    """
    library, program = tmp_path / "libchecks.so", tmp_path / "program"
    cxx(*SHARED, "-xc++", "-", "-o", library, input=checks)
    cxx("-xc++", "-", "-xnone", library, "-o", program, input=calls)
    assert "during:   starting" in run(program).stdout


@pytest.fixture(scope="module")
def launch_blame(standin_driver, tmp_path_factory):
    libraries = [*link_nvidia("cudart"), standin_driver, "-Wl,--wrap=cudaGetLastError"]
    source = CPP_TESTS / "launch_blame.cpp"
    return build(tmp_path_factory, "gcc-address", *NVIDIA_HEADERS, source, *libraries)


@pytest.mark.parametrize("case", cases_in(CPP_TESTS / "launch_blame.cpp"))
def test_whose_failure_a_launch_check_reports(launch_blame, case, standin_driver, tmp_path):
    env = simulated(tmp_path, memory=SMALL_CARD)
    env["LD_PRELOAD"] = f"{standin_driver}:{env['LD_PRELOAD']}"
    run_case(launch_blame, case, **env)
