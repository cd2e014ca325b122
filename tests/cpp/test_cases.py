"""Builds the C++ cases, and runs each in a process of its own."""

import functools

import pytest

from support.compilers import (
    CPP_TESTS,
    IMPLEMENTATION,
    NVIDIA_HEADERS,
    SEPARATE,
    SHARED,
    built_once,
    cases_in,
    cxx,
    in_full,
    including,
    link_flags,
    link_nvidia,
)
from support.gpu import simulated, simulated_driver
from support.processes import run
from support.vendors import amd_header, driver_library, nvidia_header, real_driver

WITH_NO_VENDOR = [
    CPP_TESTS / f"{name}.cpp" for name in ("preconditions", "soft_record", "own_statuses", "labels")
]
# The first must stay so, since it tests the order of its includes.
WITH_CUDA = [CPP_TESTS / f"{name}.cpp" for name in ("status_checks", "retry", "ways_of_failing")]
WITH_INJECTION = CPP_TESTS / "injection.cpp"
BUILDS = {
    "gcc": ("g++", 17, None),
    "gcc-separate": ("g++", 17, None),
    "gcc-address": ("g++", 17, "address,undefined"),
    "gcc-thread-separate": ("g++", 20, "thread"),
    "clang-address-separate": ("clang++", 20, "address,undefined"),
    "clang-thread-separate": ("clang++", 17, "thread"),
}
QUICKEST = "gcc-separate"
SMALL_CARD = 1024  # bytes: the cases run out of memory by asking for 4096
GCC_SANITIZERS = ["gcc-address", "gcc-thread-separate"]
CLANG_SANITIZERS = ["clang-address-separate", "clang-thread-separate"]


def builds(quick, *others):
    return [quick, *map(in_full, others)]


without_sanitizers = pytest.mark.parametrize("name", builds(QUICKEST, "gcc"))


@functools.cache
def sanitizer_flags(compiler, sanitizers):
    if not sanitizers:
        return ()
    flags = (f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-DNDEBUG")
    arguments = [*flags, "-xc++", "-", "-o/dev/null"]
    if cxx(*arguments, compiler=compiler, input="int main() {}", returncode=None).returncode:
        pytest.skip(f"{compiler} has no runtime for -fsanitize={sanitizers}")
    return flags


def build(folder, name, sources, *arguments, optimised=False):
    """`sources` become one unit. Any among `arguments` are units of their own."""
    nvidia_header("cuda_runtime_api.h")
    compiler, standard, sanitizers = BUILDS[name]
    level = "-O2" if optimised and name != QUICKEST else "-O0"
    flags = [level, *sanitizer_flags(compiler, sanitizers)]
    compile_ = functools.partial(cxx, *flags, compiler=compiler, standard=standard)
    if name.endswith("separate"):
        implementation = built_once(
            folder / f"implementation-{name}{level}.o",
            lambda output: compile_("-c", IMPLEMENTATION, "-o", output),
        )
        arguments = [SEPARATE, implementation, *arguments]
    (folder / "unit.cpp").write_text(including(*sources, CPP_TESTS / "main.cpp"))
    compile_(*NVIDIA_HEADERS, folder / "unit.cpp", *arguments, "-o", folder / "program")
    return folder / "program"


def run_case(program, case, **env):
    """A case whose name starts with "synced" or "traced" gets that switch."""
    env |= {"ENFORCE_SYNC": int(case.startswith("synced"))}
    env |= {"ENFORCE_BACKTRACE": int(case.startswith("traced"))}
    # CUDA's driver maps addresses that AddressSanitizer guards, and the simulator loads before it.
    env |= {"ASAN_OPTIONS": "protect_shadow_gap=0:verify_asan_link_order=0"}
    # The sanitizers of older compilers cannot cope with newer kernels' address randomisation.
    assert run("setarch", "-R", program, case, env=env).stdout.endswith("passed\n")


@pytest.fixture(scope="module", params=builds(QUICKEST, *GCC_SANITIZERS, *CLANG_SANITIZERS))
def cases(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "with_cuda.cpp").write_text(including(*WITH_CUDA))
    units = [folder / "with_cuda.cpp", WITH_INJECTION]
    flags = ["-rdynamic", "-Wl,--wrap=nanosleep", *link_nvidia("cudart")]
    return build(folder, request.param, WITH_NO_VENDOR, *units, *flags)


@pytest.mark.parametrize("case", cases_in(*WITH_NO_VENDOR, *WITH_CUDA, WITH_INJECTION))
def test_on_the_simulator(cases, case, tmp_path):
    run_case(cases, case, **simulated(tmp_path, memory=SMALL_CARD))


@pytest.mark.full
@pytest.mark.parametrize("stem", ["integer_comparisons", "no_memory"])
def test_alone(stem, tmp_path):
    source = CPP_TESTS / f"{stem}.cpp"
    (case,) = cases_in(source)
    run_case(build(tmp_path, "gcc-address", [source]), case)


@pytest.fixture(scope="module", params=builds(QUICKEST, *GCC_SANITIZERS))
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
    folder = tmp_path_factory.mktemp("nvidia")
    return build(folder, request.param, [source], *linking, optimised=True)


@pytest.mark.parametrize("case", cases_in(CPP_TESTS / "nvidia_libraries.cpp"))
def test_on_nvidias_libraries(on_nvidia, case):
    stubs = {"cuda_driver": "cuda", "nvml": "nvidia-ml"}
    run_case(on_nvidia, case, STUB=driver_library(stubs[case]) if case in stubs else "")


@pytest.fixture(scope="module", params=builds(QUICKEST, *GCC_SANITIZERS))
def on_amd(request, tmp_path_factory):
    headers = ["-D__HIP_PLATFORM_AMD__", f"-I{amd_header('hiprand').parent}"]
    source = CPP_TESTS / "amd_libraries.cpp"
    linking = ["-lamdhip64", "-lhiprand", "-lhsa-runtime64"]
    folder = tmp_path_factory.mktemp("amd")
    return build(folder, request.param, [source], *headers, *linking, optimised=True)


@pytest.mark.full
@pytest.mark.parametrize("case", cases_in(CPP_TESTS / "amd_libraries.cpp"))
def test_on_amds_libraries(on_amd, case):
    run_case(on_amd, case)


def run_each_case(folder, name, stem, *flags, **env):
    source = CPP_TESTS / f"{stem}.cpp"
    program = build(folder, name, [source], *flags)
    for case in cases_in(source):
        assert run(program, case, env=env, cwd=folder).stdout.endswith("passed\n")


@pytest.mark.full
@without_sanitizers
def test_on_more_of_nvidias_libraries(name, tmp_path):
    nvidia_header("cutlass/cutlass.h")
    libraries = link_nvidia(
        "cutensor", "cudss", "nvJitLink", "nvjpeg", "cufile", "cublasLt", "cublas"
    )
    flags = [f"-isystem{nvidia_header('cccl')}", *libraries, "-Wl,--disable-new-dtags"]
    run_each_case(tmp_path, name, "more_libraries", *flags)


@without_sanitizers
def test_a_fork_leaves_no_lock_held(name, tmp_path):
    run_each_case(tmp_path, name, "forks")


@without_sanitizers
def test_the_real_drivers_log(name, tmp_path):
    driver = link_flags(real_driver() / "libcuda.so.1")
    run_each_case(tmp_path, name, "driver_log", *driver, "-Wl,--wrap=time", TZ="NPT-5:45")


@without_sanitizers
def test_what_a_live_runtime_is_asked(name, tmp_path):
    flags = ["-D__HIP_PLATFORM_AMD__", f"-I{amd_header('hip').parent}", "-ldl"]
    run_each_case(tmp_path, name, "live_runtime", *flags, **simulated_driver(tmp_path, devices=2))


@without_sanitizers
def test_an_error_names_who_holds_the_memory(name, tmp_path):
    env = simulated(tmp_path) | {"ENFORCE_SIMULATOR_OCCUPIED": 12 << 30}
    run_each_case(tmp_path, name, "holders", *link_nvidia("cudart"), **env)


@pytest.mark.full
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


@pytest.fixture(scope="module", params=builds(QUICKEST, "gcc-address"))
def launch_blame(request, standin_driver, tmp_path_factory):
    libraries = [*link_nvidia("cudart"), standin_driver, "-Wl,--wrap=cudaGetLastError"]
    source = CPP_TESTS / "launch_blame.cpp"
    return build(tmp_path_factory.mktemp("blame"), request.param, [source], *libraries)


@pytest.mark.parametrize("case", cases_in(CPP_TESTS / "launch_blame.cpp"))
def test_whose_failure_a_launch_check_reports(launch_blame, case, standin_driver, tmp_path):
    env = simulated(tmp_path, memory=SMALL_CARD)
    env["LD_PRELOAD"] = f"{standin_driver}:{env['LD_PRELOAD']}"
    run_case(launch_blame, case, **env)
