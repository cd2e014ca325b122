"""A module is in `sys.modules` from the start of its import, which another thread may be making."""

from importlib.util import find_spec

import pytest

from support.processes import ROOT, run_python

PROGRAM = """
    import sys
    import enforce, enforce.distributed
    from support.importing import call_throughout_the_import

    def use_enforce():
        for guard in (enforce.guard("step", sync=True), enforce.distributed.guard("step")):
            with guard:
                pass
        try:
            with enforce.guard("step"):
                raise RuntimeError("CUDA error: out of memory")
        except enforce.OutOfMemoryError as error:
            assert error.labels == ("step",)

    print(call_throughout_the_import(use_enforce, *sys.argv[1:]))
"""


@pytest.mark.parametrize(
    "modules",
    [
        "asyncio",
        pytest.param("cupy", marks=pytest.mark.full),
        pytest.param("torch.cuda torch.cuda.graphs torch.distributed", marks=pytest.mark.full),
    ],
)
def test_guards_work_at_every_moment_of_an_import(modules):
    if not find_spec(package := modules.partition(".")[0]):
        pytest.skip(f"{package} is not installed")
    done = run_python(PROGRAM, *modules.split(), env={"PYTHONPATH": ROOT / "tests"})

    assert int(done.stdout) > 20
