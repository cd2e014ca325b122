"""Where the real vendor headers and libraries are. What is missing skips the test that asks."""

import ctypes
import ctypes.util
import sys
import sysconfig
from pathlib import Path

import pytest

WHEELS = Path(sysconfig.get_path("purelib")) / "nvidia"
# The driver's and NVML's link stubs, which `.ci/run` takes from conda-forge.
STUBS = Path(sys.prefix) / "cuda-stubs"

# cuTENSOR and CUTLASS install beside the others.
_PREFIXES = [
    *sorted(WHEELS.glob("*")),
    WHEELS.parent / "cutensor",
    WHEELS.parent / "cutlass_library/source",
]
NVIDIA_INCLUDES = [each / "include" for each in _PREFIXES if (each / "include").is_dir()]
NVIDIA_LIBRARY_DIRS = [each / "lib" for each in _PREFIXES if (each / "lib").is_dir()]


def nvidia_header(name):
    for folder in NVIDIA_INCLUDES:
        if (folder / name).exists():
            return folder / name
    return pytest.skip(f"no NVIDIA wheel with {name} is installed")


def nvidia_library(stem):
    """The path of a library in NVIDIA's wheels, such as "cudart" or "cudnn"."""
    for folder in NVIDIA_LIBRARY_DIRS:
        for path in sorted(folder.glob(f"lib{stem}.so.*")):
            return path
    return pytest.skip(f"no NVIDIA wheel with lib{stem} is installed")


def driver_library(stem):
    """The link stub of "cuda" or "nvidia-ml", which fails in the same way on any machine."""
    for path in sorted(STUBS.glob(f"**/stubs/lib{stem}.so")):
        return path
    return pytest.skip(f"the stub of lib{stem} is not installed: see .ci/run")


def amd_header(name):
    for folder in (Path("/usr/include"), Path("/opt/rocm/include")):
        if (folder / name).exists():
            return folder / name
    return pytest.skip(f"ROCm's {name} is not installed")


def amd_library(stem):
    """The file name of a ROCm library, such as "amdhip64"."""
    return ctypes.util.find_library(stem) or pytest.skip(f"ROCm's lib{stem} is not installed")


def load(stem):
    return ctypes.CDLL(str(nvidia_library(stem)))


def real_driver():
    """The folder of NVIDIA's own libcuda.so.1, which loads and logs on a machine with no GPU."""
    folder = Path(sys.prefix) / "cuda-driver/cuda-compat"
    return folder if folder.is_dir() else pytest.skip("cuda-compat is not installed: see .ci/run")
