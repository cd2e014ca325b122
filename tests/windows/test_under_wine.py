"""The headers, built by MinGW-w64 and run under Wine."""

import functools
import re
import shutil
import sys
from pathlib import Path

import pytest

from support.compilers import (
    C_TESTS,
    CPP_TESTS,
    IMPLEMENTATION,
    INCLUDE,
    SEPARATE,
    STATUS,
    WARNINGS,
    cases_in,
    cc,
    find_tool,
    including,
)
from support.processes import run
from support.vendors import nvidia_header

pytestmark = pytest.mark.full

HERE = Path(__file__).parent
MINGW = "x86_64-w64-mingw32"
GCC, GXX = f"{MINGW}-gcc-posix", f"{MINGW}-g++-posix"
UNITS = [
    *(CPP_TESTS / f"{x}.cpp" for x in ("preconditions", "own_statuses", "soft_record", "labels")),
    HERE / "platform.cpp",
]
CASES = [case for case in cases_in(*UNITS) if case != "traced_errors_end_with_a_demangled_stack"]
ABORTED = 3
in_both_dialects = pytest.mark.parametrize("dialect", ["gnu", "standard"])


@functools.cache
def compiler_for(dialect):
    """Clang has MSVC's keywords, so it builds what MSVC would, with MinGW's C++ library."""
    gxx = find_tool(GXX)
    if dialect == "gnu":
        return [gxx]
    searched = run(gxx, "-E", "-Wp,-v", "-xc++", "-", input="").stderr
    searched = searched.partition("search starts here")[2].split()
    return [
        find_tool("clang++"),
        *(f"--target={MINGW}", "-fms-extensions", "-femulated-tls", "-DENFORCE_DETAIL_GNU=0"),
        "-Wno-language-extension-token",
        "-nostdlibinc",
        # All of GCC's folders, but those of its own intrinsics.
        *(
            f"-isystem{each}"
            for each in searched
            if re.search(rf"include/c\+\+|{MINGW}/include$", each)
        ),
    ]


def compile_unit(source, output, *flags, dialect="gnu"):
    cuda = nvidia_header("cuda_runtime_api.h").parent
    flags = ["-std=c++17", *WARNINGS, f"-I{INCLUDE}", f"-I{CPP_TESTS}", f"-isystem{cuda}", *flags]
    run(*compiler_for(dialect), *flags, "-c", "-xc++", "-", "-o", output, input=source)
    return output


def link(output, *arguments):
    run(find_tool(GXX), *arguments, "-o", output)
    return output


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where programs are run from. It has the DLLs that they need, and the static runtime."""
    folder = tmp_path_factory.mktemp("programs")
    for name in ("libstdc++-6.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"):
        shutil.copy(run(find_tool(GXX), f"-print-file-name={name}").stdout.strip(), folder)
    vendors = compile_unit(including(HERE / "vendor_dlls.cpp"), folder / "vendors.o")
    for name in ("nvcuda", "nvml", "cudnn64_9", "amdhip64_6"):
        link(folder / f"{name}.dll", "-shared", vendors)
    compile_unit(including(HERE / "static_runtime.cpp"), folder / "runtime.o")
    return folder


@pytest.fixture(scope="module", params=["gnu", "standard"])
def cases(request, folder):
    """<windows.h> and all its macros come first."""
    source = including("windows.h", *UNITS, CPP_TESTS / "main.cpp")
    unit = compile_unit(source, folder / "cases.o", "-DENFORCE_TESTING", dialect=request.param)
    return link(folder / f"{request.param}.exe", unit, folder / "runtime.o")


@pytest.mark.parametrize("case", CASES)
def test_case(cases, case, wine):
    env = {"ENFORCE_BACKTRACE": " On " if case.startswith("traced") else "FALSE"}
    assert wine(cases, case, env=env).stdout == "passed\n"


@in_both_dialects
def test_every_macro_works_without_exceptions_and_before_windows_h(dialect, folder, wine):
    source = including("enforce/enforce.hpp", "enforce/enforce.h", "windows.h")
    source += including(CPP_TESTS / "every_macro.cpp")
    unit = compile_unit(source, folder / "every.o", "-O2", "-fno-exceptions", dialect=dialect)
    program = link(folder / f"every_{dialect}.exe", unit, folder / "runtime.o")
    assert wine(program).stderr.startswith("enforce warning: cudaErrorInvalidDevice")
    failed = wine(program, "fail", returncode=ABORTED)
    assert "handled\nenforce error: cudaErrorMemoryAllocation" in failed.stderr


def test_errors_are_caught_by_kind_across_dlls(folder, wine):
    thrower = (
        "__declspec(dllexport) void fail() { ENFORCE_GPU_SUCCESS(cudaErrorMemoryAllocation); }"
    )
    catcher = """void fail();
        int main() {
          try { fail(); } catch (const enforce::OutOfMemoryError& error) { return error.code(); }
        }"""
    ours = including("enforce/gpu.hpp")
    library = link(
        folder / "thrower.dll",
        "-shared",
        compile_unit(ours + STATUS + thrower, folder / "thrower.o", SEPARATE),
        compile_unit(including(IMPLEMENTATION), folder / "implementation.o"),
    )
    catching = compile_unit(ours + catcher, folder / "catcher.o")
    wine(link(folder / "catcher.exe", catching, library), returncode=2)


@pytest.mark.parametrize(
    ("compiler", "order"),
    [(f"{GCC} -xc -std=c99", 1), (f"{GCC} -xc -std=c99", -1), (f"{GXX} -xc++ -std=c++11", 1)],
)
def test_the_c_header_compiles_before_and_after_windows_h(compiler, order):
    source = including(*["windows.h", C_TESTS / "every_macro.c"][::order])
    cuda = nvidia_header("driver_types.h").parent
    cc("-fsyntax-only", f"-isystem{cuda}", "-", compiler=compiler, input=source)


def test_c_reports_a_failure_of_nvidias_own_runtime(folder, wine):
    runtime = next(Path(sys.prefix).glob("cuda-windows/**/cudart64_13.dll"), None)
    if runtime is None:
        pytest.skip("CUDA's runtime for Windows is not installed: see .ci/run")
    source = """#include <cuda_runtime_api.h>
        #include <enforce/enforce.h>
        int main(void) {
          int count = 0;
          const cudaError_t status = ENFORCE_OR_LOG(cuda, cudaGetDeviceCount(&count));
          printf("%d", status == cudaErrorInsufficientDriver);
          fflush(stdout);
          ENFORCE_OR_ABORT(cuda, status);
        }"""
    apart = folder / "with_no_driver"
    apart.mkdir()
    cuda = nvidia_header("cuda_runtime_api.h").parent
    arguments = ["-xc", "-", "-xnone", shutil.copy(runtime, apart), "-o", apart / "c.exe"]
    cc(f"-isystem{cuda}", *arguments, compiler=f"{GCC} -std=c99", input=source)
    done = wine(apart / "c.exe", returncode=ABORTED)
    assert done.stdout == "1"
    assert re.findall(r"^enforce (\w+): cudaErrorInsufficientDriver", done.stderr, re.M) == [
        "warning",
        "error",
    ]
