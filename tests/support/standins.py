"""Building the stand-in for a CUDA driver that misbehaves."""

from support.compilers import NVIDIA_HEADERS, cxx
from support.processes import ROOT
from support.vendors import nvidia_header

SOURCES = ROOT / "tests/standins"


def build_driver(folder):
    nvidia_header("cuda.h")
    flags = ["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", *NVIDIA_HEADERS]
    cxx(*flags, SOURCES / "driver.cpp", "-o", folder / "libcuda.so.1")
    return folder / "libcuda.so.1"
