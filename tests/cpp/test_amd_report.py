"""On AMD a trap can abort the process, so a hard check's line must not wait in stdout's buffer."""

import ctypes
import ctypes.util
import re
import signal

import pytest

import enforce
from support.compilers import CPP_TESTS, INCLUDE, cxx, hipcc
from support.processes import run
from support.vendors import amd_library

KERNEL = 'extern "C" __global__ void kernel(int n) { ENFORCE_GT(n, 0, "n is ", n); }'


def printing_calls(source):
    """The functions of ROCm's device library by which this source starts a message."""
    flags = ["-x", "hip", "--cuda-device-only", "-O1", "-S", "-emit-llvm", "-nogpulib", "-o-"]
    flags.append("-Wno-unused-command-line-argument")  # hipcc adds libraries to link
    code = hipcc(*flags, source).stdout
    return set(re.findall(r"call .*@(__ockl_\w*printf\w*_begin)\(", code))


@pytest.mark.full
def test_hipcc_sends_the_line_where_hips_own_assert_goes(tmp_path):
    (tmp_path / "ours.hip").write_text(f"#include <enforce/device.hpp>\n{KERNEL}")
    (tmp_path / "hips.hip").write_text(
        "#include <hip/hip_runtime.h>\n__global__ void kernel(int n) { assert(n > 0); }"
    )
    ours, hips = (printing_calls(tmp_path / name) for name in ("ours.hip", "hips.hip"))
    assert ours == hips == {"__ockl_fprintf_stderr_begin"}


def test_hiprtc_prints_without_printf():
    # Up to ROCm 5 it is part of the runtime's library.
    path = ctypes.util.find_library("hiprtc") or amd_library("amdhip64")
    hiprtc, program = enforce.checked(ctypes.CDLL(path), library="hiprtc"), ctypes.c_void_p()
    source = f"#pragma GCC poison printf\n#include <enforce/device.hpp>\n{KERNEL}"
    hiprtc.hiprtcCreateProgram(ctypes.byref(program), source.encode(), b"k.hip", 0, None, None)
    options = [b"-std=c++17", b"--offload-arch=gfx90a", f"-I{INCLUDE}".encode()]
    hiprtc.hiprtcCompileProgram(program, 3, (ctypes.c_char_p * 3)(*options))
    size = ctypes.c_size_t()
    hiprtc.hiprtcGetCodeSize(program, ctypes.byref(size))
    code = ctypes.create_string_buffer(size.value)
    hiprtc.hiprtcGetCode(program, code)

    assert b"hidden_hostcall_buffer" in code.raw
    assert b"enforce: device check failed" in code.raw


def test_the_whole_line_survives_the_trap_in_a_pipe(tmp_path):
    source = CPP_TESTS / "amd_report.cpp"
    device_pass = ["-D__HIPCC_RTC__", "-D__HIP_DEVICE_COMPILE__", "-D__AMDGCN__"]
    flags = ["-Wno-attributes", "-Wno-format-nonliteral"]
    cxx(*device_pass, *flags, source, "-o", tmp_path / "report")

    done = run(tmp_path / "report", returncode=-signal.SIGILL)

    assert re.sub(r":\d+,", ",", done.stderr) == (
        f"enforce: device check failed at {source}, block (3, 0, 0), thread (15, 0, 0): "
        "Expected count < -2, got 1 vs -2: 0.5 0.10000000000000001 true 100%s 4294967295\n"
    )
