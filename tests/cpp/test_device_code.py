"""Device checks as the real compilers build them, and their HIP path racing on host threads."""

import ctypes
import ctypes.util
import re
import signal

import pytest

import enforce
from support.compilers import (
    CPP_TESTS,
    IMPLEMENTATION,
    INCLUDE,
    SEPARATE,
    cases_in,
    cxx,
    hipcc,
    in_full,
    nvcc,
)
from support.processes import ROOT, run
from support.standins import SOURCES
from support.vendors import amd_library

HOST, KERNELS = CPP_TESTS / "on_threads/host.cpp", CPP_TESTS / "on_threads/kernels.cpp"
RUN_TIME_KERNEL = (ROOT / "tests/gpu/run_time_kernel.cu").read_text()


@pytest.fixture(scope="module", params=["thread", in_full("address,undefined")])
def on_threads(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("threads")
    flags = [f"-fsanitize={request.param}", "-fno-sanitize-recover=all", SEPARATE, f"-I{SOURCES}"]
    device_pass = ["-D__HIPCC__", "-D__HIP_DEVICE_COMPILE__", "-Wno-attributes"]
    cxx(*flags, *device_pass, "-c", KERNELS, "-o", folder / "kernels.o")
    cxx(*flags, HOST, IMPLEMENTATION, folder / "kernels.o", "-o", folder / "program")
    return ["setarch", "-R", folder / "program"]


@pytest.mark.full
@pytest.mark.parametrize("case", cases_in(HOST))
def test_on_host_threads(on_threads, case):
    assert run(*on_threads, case).stdout == "passed\n"


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (
            "bound_hard",
            "Expected index < size, got 63 vs 63: 0.5 0.10000000000000001 true 100%s 4294967295",
        ),
        ("read_null", "Expected table not to be null: 0x0"),
        ("give_up", "01234567890123456789012345678901..."),
    ],
)
def test_a_hard_check_prints_its_line_and_stops(on_threads, kernel, words):
    printed = run(*on_threads, kernel, 63, returncode=-signal.SIGILL).stdout
    assert re.sub(r"cpp:\d+", "cpp:7", printed) == (
        f"enforce: device check failed at {KERNELS}:7, "
        f"block (3, 0, 0), thread (15, 0, 0): {words}\n"
    )
    assert enforce.classify(printed).kind is enforce.Kind.kernel_fault


def test_one_of_many_failing_threads_prints(on_threads):
    done = run(*on_threads, "bound_hard", 0, returncode=-signal.SIGILL)
    assert (done.stdout.count("device check failed"), done.stderr) == (1, "")


def compile_kernels(compiler, source, folder, *flags, **options):
    path = folder / "kernels.cu"
    path.write_text(f"#include <cassert>\n#include <enforce/enforce.hpp>\n{source}")
    return compiler(*flags, path, **options)


@pytest.mark.full
def test_a_hard_check_needs_no_more_registers_or_stack_than_assert(tmp_path):
    checks = ["assert(i < n)", "ENFORCE_LT(i, n)", 'ENFORCE(i < n, "index ", i, " of ", n, 0.5F)']
    source = "\n".join(
        f"""__global__ void gather{number}(const float* table, int n, const int* at, float* out) {{
          const int i = at[threadIdx.x];
          {check};
          out[threadIdx.x] = table[i];
        }}"""
        for number, check in enumerate(checks)
    )
    flags = ["-cubin", "--resource-usage", "-o", tmp_path / "kernels.cubin"]
    log = compile_kernels(nvcc, source, tmp_path, *flags).stderr
    used = dict(re.findall(r"entry function '\w*gather(\d).*?Used (\d+) registers", log, re.DOTALL))
    release = re.search(r"release (\d+)\.(\d+)", nvcc("--version").stdout).groups()
    # The assembler of nvcc 13.0 spends one more on the loop that prints.
    allowance = int(tuple(map(int, release)) < (13, 5))
    assert max(int(used["1"]), int(used["2"])) <= int(used["0"]) + allowance
    assert set(re.findall(r"(\d+) bytes stack frame", log)) == {"0"}


@pytest.mark.full
@pytest.mark.parametrize("flags", [[], ["-DENFORCE_NO_DEVICE_PRINTF"]])
def test_on_amd_a_kernel_needs_a_hostcall_buffer_unless_printing_is_off(flags, tmp_path):
    source = "__global__ void kernel(int n) { ENFORCE_GT(n, 0, n); ENFORCE_SOFT(n < 9); }"
    only_device = ["-x", "hip", "--cuda-device-only", "-O3", "-S", "-o-"]
    only_device.append("-Wno-unused-command-line-argument")  # hipcc adds libraries to link
    assembly = compile_kernels(hipcc, source, tmp_path, *only_device, *flags).stdout
    assert "s_trap" in assembly
    assert ("hidden_hostcall_buffer" in assembly) == (not flags)


def reached_from_a_kernel(statements):
    return f"""#include <optional>
        #include <variant>
        __host__ __device__ float both([[maybe_unused]] const float* in,
            [[maybe_unused]] const std::optional<float>& maybe,
            [[maybe_unused]] const std::variant<float>& held) {{ {statements}; return 1; }}
        __global__ void kernel(float* data, std::optional<float>* maybe,
            std::variant<float>* held) {{
          *data = both(data, *maybe, *held);
        }}"""


@pytest.mark.parametrize(
    "statement",
    [
        "ENFORCE_GPU_SUCCESS(cudaSuccess)",
        in_full('ENFORCE_GPU_WARN(cudaSuccess, "part")'),
        in_full("ENFORCE_GPU_RETRY(cudaSuccess)"),
        in_full('ENFORCE_LAUNCH_SUCCESS("kernel")'),
        in_full("ENFORCE_STREAM_SUCCESS(nullptr)"),
        in_full("enforce::check(cudaSuccess)"),
        in_full("ENFORCE_WARN_NOT_NULL(in)"),
        in_full("return ENFORCE_DEREF(maybe)"),
        in_full("return ENFORCE_GET(float, held)"),
    ],
)
def test_a_kernel_that_reaches_a_macro_of_the_hosts_does_not_compile(statement, tmp_path):
    flags = ["-cubin", "-w", "-o", tmp_path / "kernels.cubin"]
    source = reached_from_a_kernel(statement)
    done = compile_kernels(nvcc, source, tmp_path, *flags, strict=False, returncode=None)
    assert done.returncode != 0
    assert "only_for_host_code" in done.stderr


def compile_at_run_time(source):
    """Gives NVRTC's log, and the size of the cubin. It is given no header but ours."""
    nvrtc = pytest.importorskip("cuda.bindings.nvrtc")
    program = enforce.check(nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], []))
    options = [b"-std=c++17", b"-arch=sm_90", f"-I{INCLUDE}".encode()]
    (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
    log = bytearray(enforce.check(nvrtc.nvrtcGetProgramLogSize(program)))
    enforce.check(nvrtc.nvrtcGetProgramLog(program, log))
    return log.decode().strip("\0"), 0 if status else enforce.check(
        nvrtc.nvrtcGetCUBINSize(program)
    )


def test_nvrtc_compiles_hard_checks_without_a_warning():
    log, size = compile_at_run_time(RUN_TIME_KERNEL)
    assert log == ""
    assert size > 0


def test_nvrtc_is_told_plainly_that_soft_checks_cannot_work():
    log, size = compile_at_run_time(RUN_TIME_KERNEL.replace("ENFORCE(", "ENFORCE_SOFT("))
    assert "ENFORCE_SOFT cannot work in a kernel that is compiled at run time" in log
    assert size == 0


def test_hiprtc_compiles_hard_checks():
    # Up to ROCm 5 it is part of the runtime's library.
    path = ctypes.util.find_library("hiprtc") or amd_library("amdhip64")
    hiprtc, program = enforce.checked(ctypes.CDLL(path), library="hiprtc"), ctypes.c_void_p()
    source, size = RUN_TIME_KERNEL.encode(), ctypes.c_size_t()
    hiprtc.hiprtcCreateProgram(ctypes.byref(program), source, b"kernel.hip", 0, None, None)
    options = [b"-std=c++17", b"--offload-arch=gfx90a", f"-I{INCLUDE}".encode()]
    hiprtc.hiprtcCompileProgram(program, 3, (ctypes.c_char_p * 3)(*options))
    hiprtc.hiprtcGetCodeSize(program, ctypes.byref(size))
    assert size.value > 0
