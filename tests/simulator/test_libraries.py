"""The libraries that are shipped, and what is generated for them."""

import re
from pathlib import Path

import pytest

from enforce import _native
from generators.simulator.fronts import front_names, generated_files
from support.processes import run, run_python
from support.simulator import simulate_python, wheels_of_cuda_12
from support.vendors import nvidia_library, real_driver

INSTALLED = Path(_native.__file__).parent / "lib/simulator"
LIBRARIES = sorted(INSTALLED.glob("*/*.so"))


def exports(*libraries):
    """The kind of each symbol: T for a function that is modelled, and W for one that is refused."""
    listing = run("nm", "--dynamic", "--defined-only", *libraries).stdout
    return {name: kind for kind, name in re.findall(r" ([^A\W]) (\w+)", listing)}


@pytest.mark.full
@pytest.mark.parametrize("front", front_names())
def test_what_is_generated_agrees_with_the_installed_headers(front):
    wheels_of_cuda_12()
    real_driver()
    for path, text in generated_files(front).items():
        assert path.read_text() == text, "run tools/generate_simulator.py"


@pytest.mark.parametrize("library", LIBRARIES, ids=lambda path: path.name)
def test_a_library_brings_no_cpp_into_a_program(library):
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", library).stdout)
    assert [name for name in needed if re.search(r"stdc\+\+|gcc", name)] == []
    assert [name for name in exports(library) if re.match("_Z|__cxa|__gxx|_Unwind", name)] == []


def test_a_program_that_links_the_real_runtime_finds_every_function():
    real = exports(
        nvidia_library("cudart"), wheels_of_cuda_12() / "cuda_runtime/lib/libcudart.so.12"
    )
    missing = real.keys() - exports(*INSTALLED.glob("cuda/*.so")).keys()
    # No public header declares these.
    assert {name for name in missing if not re.match("cudaSubgrid|__cudaGetProc", name)} == set()


def test_a_function_that_is_modelled_is_so_for_per_thread_streams_too():
    kinds = exports(*LIBRARIES)
    twins = [name for name in kinds if re.search("_pt(sz|ds)$", name)]
    assert len(twins) > 100
    assert [twin for twin in twins if kinds[twin] == "W" and kinds.get(twin[:-5]) == "T"] == []


def test_a_function_is_found_for_a_version_of_cuda_as_the_real_driver_finds_it():
    ask = """
import ctypes, re, sys
driver, *names = sys.argv[1:]
driver = ctypes.CDLL(driver)
exported = [name for name in names if hasattr(driver, name)]
at = {ctypes.cast(getattr(driver, name), ctypes.c_void_p).value: name for name in exported}
for name in {re.sub(r"(_v.)?(_pt..)?$", "", name) for name in names}:
    for version in (12000, 12090, 13000):
        for streams in (1, 2):
            found, flags = ctypes.c_void_p(), ctypes.c_uint64(streams)
            driver.cuGetProcAddress_v2(name.encode(), ctypes.byref(found), version, flags, None)
            if found.value in at:
                print(name, version, streams, at[found.value])
"""
    modelled = [
        name
        for name, kind in exports(*LIBRARIES).items()
        if kind == "T" and re.match("cu[A-Z]", name)
    ]
    real = run_python(ask, real_driver() / "libcuda.so.1", *modelled).stdout.splitlines()
    ours = simulate_python(ask, "libcuda.so.1", *modelled).stdout.splitlines()
    assert len(real) > 300
    assert set(real) - set(ours) == set()
