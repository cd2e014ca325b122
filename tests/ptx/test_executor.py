"""The executor that gives kernels a body on the simulator. launch.cpp is where it starts."""

import signal
from pathlib import Path

import pytest

from support.compilers import CPP_TESTS, cases_in
from support.gpu import nvcc_for_simulator
from support.processes import run, run_python

SOURCE = Path(__file__).with_name("known_results.cu")


@pytest.fixture(autouse=True)
def _on_the_simulator(simulate_children, executor):
    simulate_children(executor=executor)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("ptx") / "known_results"
    nvcc_for_simulator(SOURCE, CPP_TESTS / "main.cpp", "-o", path)
    return path


@pytest.mark.parametrize("case", cases_in(SOURCE))
def test_a_known_result(program, case):
    assert run(program, case, timeout=60).stdout == "passed\n"


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("popc.b32 %r0, %r1;", "popc.b32"),
        ("add.sat.s32 %r0, %r1, 1;", "add.sat.s32"),
        ("add.f16 %r0, %r1, %r1;", "add.f16"),
        ("min.f32 %r0, %r1, %r1;", "min.f32"),
        ("ld.shared.u32 %r0, [%r1];", "ld.shared.u32"),
        ("mov.u32 %r0, %laneid;", "%laneid"),
        (".shared .b32 tile;", ".shared"),
    ],
)
def test_what_it_does_not_know_ends_the_process_by_name_even_if_never_reached(statement, named):
    done = run_python(
        """
        import ctypes, sys

        cuda, library, kernel = ctypes.CDLL("libcudart.so.13"), ctypes.c_void_p(), ctypes.c_void_p()
        cuda.cudaLibraryLoadData(ctypes.byref(library), sys.argv[1].encode(), 0, 0, 0, 0, 0, 0)
        cuda.cudaLibraryGetKernel(ctypes.byref(kernel), library, b"f")
        cuda.cudaFree(None)
        ctypes.CDLL("libcuda.so.1").cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)
        """,
        f".version 8.0\n.target sm_90\n.entry f() {{ .reg .b32 %r<2>; ret; {statement} }}",
        returncode=-signal.SIGABRT,
    )
    assert done.stderr == f"tests/ptx cannot execute `{named}`\n"
