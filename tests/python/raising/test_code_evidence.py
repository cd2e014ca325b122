"""An error for missing code names the card, and the loaded file that lacks the code."""

import textwrap

import pytest

from support.binaries import LIBRARY, build_cuda, build_hip, with_ptx_version
from support.compilers import nvcc, python_headers
from support.simulator import on_simulator, simulate_python

RUNTIME = "-l:libcudart.so.13"
PRELUDE = """
import ctypes, re, sys
import enforce

folder = sys.argv[1]

def load(name):
    return ctypes.CDLL(f"{folder}/lib{name}.so")

def show(status, library="cuda"):
    try:
        enforce.check(status, library=library)
    except enforce.ArchMismatchError as error:
        found = re.search("This card.*", str(error))
        print(found and found[0])
"""
EXTENSION = """
#include <enforce/gpu.hpp>
#include <enforce/pybind11.hpp>

__global__ void fill() {}

PYBIND11_MODULE(fast_ops, module) {
  enforce::register_exceptions();
  module.def("launch", [] {
    fill<<<1, 1>>>();
    ENFORCE_GPU_SUCCESS(cudaGetLastError());
  });
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    build_cuda(folder / "libfoo.so", *LIBRARY, RUNTIME)
    portable = build_cuda(folder / "libportable.so", *LIBRARY, RUNTIME, code="compute_80")
    (folder / "libnew.so").write_bytes(with_ptx_version(portable.read_bytes(), 10, 0))
    return folder


def details(source, folder, arch="sm_120"):
    source = PRELUDE + textwrap.dedent(source)
    return simulate_python(source, folder, options=[f"--arch={arch}"]).stdout.splitlines()


def test_each_status_names_only_the_file_that_gives_it(folder):
    source = """
        assert load("portable").launch_portable() == 0
        show(209)
        load("new")
        show(load("foo").launch_foo())
        show(222)
        show(209, "cuda_driver")
    """
    bare, no_code, new_ptx, of_the_driver = details(source, folder)
    assert bare == "This card is sm_120."
    assert no_code == "This card is sm_120, and libfoo.so holds sm_80 and no PTX."
    assert of_the_driver.startswith("This card is sm_120 with a driver for CUDA 13.")
    assert new_ptx == of_the_driver.removesuffix(".") + (
        ", and libnew.so holds only PTX 10.0 for sm_120, which needs a driver for CUDA 14.0."
    )


def test_a_file_that_may_not_run_on_an_orin_is_named_once_the_error_has_come(folder):
    assert details('load("foo").launch_foo(); show(209)', folder, "sm_87") == [
        "This card is sm_87, and libfoo.so holds sm_80 and no PTX."
    ]


def test_it_starts_no_driver_and_makes_no_context(folder):
    source = """
        load("foo")
        show(209)
        driver, count, active = ctypes.CDLL("libcuda.so.1"), ctypes.c_int(), ctypes.c_int()
        assert driver.cuDeviceGetCount(ctypes.byref(count)) == 3
        driver.cuInit(0)
        show(209)
        state = driver.cuDevicePrimaryCtxGetState(0, ctypes.byref(count), ctypes.byref(active))
        assert (state, active.value) == (0, 0)
    """
    assert details(source, folder) == [
        "None",
        "This card is sm_120, and libfoo.so holds sm_80 and no PTX.",
    ]


@pytest.mark.parametrize(
    ("spoil", "detail"),
    [("explanation.TIME_LIMIT = 0", "This card is sm_120."), ("explanation.judge = None", "None")],
)
def test_a_search_that_is_slow_or_fails_leaves_the_error(folder, spoil, detail):
    source = f"""
        from enforce._binaries import explanation
        {spoil}
        show(load("foo").launch_foo())
    """
    assert details(source, folder) == [detail]


@pytest.mark.full
def test_on_amd(tmp_path):
    build_hip(tmp_path / "libfoo.so", "-shared", "-fPIC")
    [detail] = details('show(load("foo").launch_foo(), "hip")', tmp_path, "gfx942")
    assert detail.startswith("This card is gfx942")
    assert detail.endswith(", and libfoo.so holds only gfx90a.")


@pytest.mark.full
def test_an_error_from_an_extension_names_it_once(tmp_path):
    (tmp_path / "ops.cu").write_text(EXTENSION)
    flags = [*LIBRARY, *python_headers(), "-code=sm_80", RUNTIME, "-o", tmp_path / "fast_ops.so"]
    nvcc(tmp_path / "ops.cu", *flags, arch="compute_80", strict=False)
    source = """
        sys.path.insert(0, folder)
        import fast_ops
        try:
            fast_ops.launch()
        except enforce.ArchMismatchError as error:
            print(error)
    """
    [line] = [each for each in details(source, tmp_path) if "This card" in each]
    assert line.endswith(" This card is sm_120, and fast_ops.so holds sm_80 and no PTX.")


def test_an_error_that_is_adopted_from_cupy(folder):
    """The simulator cannot carry CuPy's own calls, so its error is made for another's status."""
    pytest.importorskip("cupy")
    source = """
        from cupy.cuda.runtime import CUDARuntimeError
        try:
            with enforce.guard("step"):
                raise CUDARuntimeError(load("foo").launch_foo())
        except enforce.ArchMismatchError as error:
            print(error.detail)
    """
    assert details(source, folder)[-1].startswith("This card is sm_120, and libfoo.so holds sm_80")


@pytest.mark.full
@on_simulator("--arch=sm_61", cuda_torch=True)
def test_an_error_that_is_adopted_from_pytorch():
    import torch

    import enforce

    with pytest.raises(enforce.ArchMismatchError) as caught, enforce.guard("step"):
        torch.ones(4, device="cuda")
    assert "This card is sm_61, and " in caught.value.detail
    assert "libtorch_cuda.so holds sm_75, sm_80, " in caught.value.__notes__[-1]
