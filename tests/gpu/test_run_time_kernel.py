"""A checked kernel that NVRTC compiles, for cuda-python and for CuPy."""

from pathlib import Path

import pytest

from support.compilers import INCLUDE
from support.gpu import with_cupy
from support.processes import ROOT, run_python

SOURCE = Path(__file__).with_name("run_time_kernel.cu")
LINE = "thread (0, 0, 0): Expected index < size, got 7 vs 3: scale 0.5\n"


@pytest.mark.gpu
def test_a_hard_check_passes_and_then_stops_the_kernel():
    done = run_python(
        """
        import pathlib, sys, enforce
        from ctypes import addressof, c_float, c_int, c_uint64

        sys.path.insert(0, sys.argv[2])
        from support.cuda_python import compile_kernel, driver_api, launch

        cuda, values = driver_api(), (c_float * 3)(0, 1, 2)
        gather = compile_kernel(pathlib.Path(sys.argv[1]).read_text(), "gather")
        table, out = (c_uint64(int(cuda.cuMemAlloc(size))) for size in (12, 4))
        cuda.cuMemcpyHtoD(table.value, addressof(values), 12)
        launch(gather, table, c_int(3), c_int(2), out)
        cuda.cuMemcpyDtoH(addressof(values), out.value, 4)
        assert values[0] == 2
        try:
            with enforce.guard("gather", sync=True):
                launch(gather, table, c_int(3), c_int(7), out)
        except enforce.KernelFaultError as error:
            print(error.code)
        """,
        SOURCE,
        ROOT / "tests",
    )
    assert LINE in done.stdout
    assert "710" in done.stdout.split()


@with_cupy
def test_so_it_does_in_cupy():
    pytest.importorskip("cupy")
    done = run_python(
        """
        import pathlib, sys, cupy, enforce

        source, options = pathlib.Path(sys.argv[1]).read_text(), ("-std=c++17", f"-I{sys.argv[2]}")
        gather = cupy.RawKernel(source, "gather", options=options)
        table, out = cupy.arange(3, dtype="f4"), cupy.zeros(1, dtype="f4")
        gather((1,), (1,), (table, cupy.int32(3), cupy.int32(2), out))
        assert out.item() == 2
        try:
            with enforce.guard("gather", sync=True):
                gather((1,), (1,), (table, cupy.int32(3), cupy.int32(7), out))
        except enforce.KernelFaultError as error:
            print(error.code)
        """,
        SOURCE,
        INCLUDE,
    )
    assert LINE in done.stdout
    assert "710" in done.stdout.split()
