"""Running programs on the simulated GPU."""

import functools
import sys
import textwrap
from pathlib import Path

import pytest

from support.compilers import nvcc
from support.processes import ROOT, body_of, run
from support.vendors import nvidia_library

ENFORCE = Path(sys.prefix) / "bin/enforce"
SIMULATOR = ROOT / "cpp/src/simulator"


def _set_up(path):
    path = Path(sys.prefix) / path
    return (
        path
        if path.exists()
        else pytest.skip(f"{path} is missing: see tools/setup-simulator-tests")
    )


def python_with_cuda_torch():
    """It has PyTorch's CUDA build, and otherwise all that this Python has."""
    return _set_up("torch-cuda/bin/python")


def wheels_of_cuda_12():
    return _set_up("cuda-12/nvidia")


def simulate(*command, options=(), timeout=300, **more):
    """As `run`, under `enforce simulate` with these options."""
    return run(ENFORCE, "simulate", *options, "--", *command, timeout=timeout, **more)


def simulate_python(source, *arguments, python=sys.executable, **more):
    return simulate(python, "-c", textwrap.dedent(source), *arguments, **more)


def simulate_pytest(*arguments, python=sys.executable, **more):
    """Run tests in one process on the simulator, so that they share a slow import."""
    return simulate(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments, **more)


def on_simulator(*options, env=None, cuda_torch=False):
    """Run a test's body in a fresh interpreter on the simulator. Its arguments arrive as JSON."""

    def decorate(test):
        @functools.wraps(test)
        def launch(**arguments):
            simulate_python(
                *body_of(test, arguments),
                python=python_with_cuda_torch() if cuda_torch else sys.executable,
                options=options,
                env=env,
            )

        return launch

    return decorate


def nvcc_with_shared_runtime(*arguments, **more):
    """As `nvcc -cudart shared`, with the wheel's runtime, which has no name without a version."""
    runtime = nvidia_library("cudart")
    folder = runtime.parent
    linking = [f"-L{folder}", f"-l:{runtime.name}", f"-Xlinker=-rpath,{folder}"]
    return nvcc("-cudart=none", *arguments, *linking, **more)
