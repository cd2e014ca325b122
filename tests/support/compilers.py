"""Building C++, CUDA and HIP against the checkout's headers."""

import fcntl
import os
import re
import shutil
import sysconfig

import pytest

from support.processes import ROOT, run
from support.vendors import NVIDIA_INCLUDES, WHEELS, amd_header, nvidia_library

INCLUDE = ROOT / "cpp/include"
CPP_TESTS = ROOT / "tests/cpp"
C_TESTS = ROOT / "tests/c"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wformat=2", "-Werror"]
NVIDIA_HEADERS = [f"-isystem{folder}" for folder in NVIDIA_INCLUDES]
SHARED = ["-shared", "-fPIC", "-fvisibility=hidden"]
SEPARATE = "-DENFORCE_SEPARATE_COMPILATION"
IMPLEMENTATION = ROOT / "cpp/cmake/implementation.cpp"
WITH_MAIN = f"-include{CPP_TESTS}/main.cpp"  # for one file of cases, and cheaper than a second unit
STATUS = "enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation = 2 };\ncudaError_t call();\n"


def in_full(*values):
    """Parameters that only `--all` runs."""
    return pytest.param(*values, marks=pytest.mark.full)


on_both_compilers = pytest.mark.parametrize("compiler", ["g++", in_full("clang++")])


def built_once(output, build):
    """What `build(output)` makes, or the file of that name that this run has already made.

    `output` is directly in a folder from `tmp_path_factory`. The workers of a run share the file.
    """
    folder = output.parents[1]
    if folder.name == f"popen-{os.environ.get('PYTEST_XDIST_WORKER')}":
        folder = folder.parent
    shared = folder / output.name
    with (folder / f"{output.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not shared.exists():
            build(output)
            shared.hardlink_to(output)
    return shared


def including(*files):
    """Source that joins these files. One unit compiles faster than many with the same headers."""
    return "".join(f"#include <{each}>\n" for each in files)


def find_tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def cxx(*arguments, compiler="c++", standard=17, **options):
    flags = [f"-std=c++{standard}", *WARNINGS, f"-I{INCLUDE}", f"-I{CPP_TESTS}", "-pthread"]
    return run(find_tool(compiler), *flags, *arguments, **options)


def cc(*arguments, compiler="gcc -std=c99", **options):
    """As `cxx`, for enforce.h. `compiler` includes its language and standard."""
    tool, *flags = compiler.split()
    return run(find_tool(tool), *flags, *WARNINGS, "-Wundef", f"-I{INCLUDE}", *arguments, **options)


def compile_source(source, *arguments, **options):
    text = f"#include <enforce/enforce.hpp>\n{source}"
    return cxx("-xc++", "-", "-xnone", *arguments, input=text, **options)


def nvcc(*arguments, arch="sm_90", strict=True, **options):
    # nvcc's own generated code is not pedantic.
    host = ",".join(flag for flag in WARNINGS if flag != "-Wpedantic")
    flags = ["-std=c++17", f"-arch={arch}"]
    flags += ["-Werror=all-warnings", f"-Xcompiler={host}"] * strict
    tool = shutil.which("nvcc")
    if tool is None:
        tool, flags = find_tool(WHEELS / "cu13/bin/nvcc"), [*flags, f"-L{WHEELS}/cu13/lib"]
    return run(tool, *flags, f"-I{INCLUDE}", f"-I{CPP_TESTS}", *arguments, **options)


def hipcc(*arguments, **options):
    amd_header("hip/hip_runtime.h")
    flags = ["-std=c++17", "--offload-arch=gfx90a", *WARNINGS, f"-I{INCLUDE}", f"-I{CPP_TESTS}"]
    return run(find_tool("hipcc"), *flags, *arguments, env={"HIP_PLATFORM": "amd"}, **options)


def link_flags(*paths):
    return [flag for path in paths for flag in (path, f"-Wl,-rpath,{path.parent}")]


def link_nvidia(*stems):
    return link_flags(*map(nvidia_library, stems))


def python_headers():
    pybind11 = pytest.importorskip("pybind11")
    return ["-isystem", pybind11.get_include(), "-isystem", sysconfig.get_path("include")]


def cases_in(*sources):
    """The names of the cases that these C++ files declare."""
    return [
        name
        for source in sources
        for name in re.findall(r"^CASE\((\w+)\)", source.read_text(), re.MULTILINE)
    ]
