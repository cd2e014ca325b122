"""A checked kernel that CuPy compiles with NVRTC."""

from pathlib import Path

import pytest

from support.compilers import INCLUDE
from support.processes import run_python


@pytest.mark.gpu
def test_a_hard_check_passes_and_then_stops_the_kernel():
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
        Path(__file__).with_name("run_time_kernel.cu"),
        INCLUDE,
    )
    assert "thread (0, 0, 0): Expected index < size, got 7 vs 3: scale 0.5\n" in done.stdout
    assert "710" in done.stdout.split()
