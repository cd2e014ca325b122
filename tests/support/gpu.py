"""The GPU on which a test runs: a card if there is one, and otherwise the simulator."""

import os
import sys
from pathlib import Path

import pytest

from enforce._probe.architectures import parse_arch
from enforce._simulator.environment import Simulation, environment_for
from enforce._simulator.values import read_fault
from support.compilers import SHARED, built_once, cxx, including, nvcc
from support.processes import ROOT
from support.simulator import SIMULATOR, python_with_cuda_torch

with_cupy = pytest.mark.gpu(only_on_a_card="the simulator cannot carry CuPy's built-in runtime")
with_pytorch = pytest.mark.gpu(pytorch=True)


def has_a_card():
    # The driver's library makes the file even on a machine that has none, but it will not open.
    try:
        os.close(os.open("/dev/nvidiactl", os.O_RDONLY))
    except OSError:
        return False
    return True


def is_simulated():
    """Whether a process that is started now gets the simulator, or this one did."""
    return "ENFORCE_SIMULATOR_PRELOAD" in os.environ


def simulated(folder, *, memory=16 << 30, arch="sm_90", devices=1, faults=None, executor=None):
    """The variables that `enforce simulate` would set. `faults` gives a status for each kernel."""
    card = parse_arch(arch)
    planned = [read_fault(*fault, card.platform) for fault in (faults or {}).items()]
    simulation = Simulation(memory, 0, card, devices, planned)
    after = environment_for(simulation, Path(folder) / "simulator", os.environ)
    if executor:
        after["LD_PRELOAD"] += f":{executor}"
    return dict(after.items() - os.environ.items())


def simulated_driver(folder, **options):
    """As `simulated`, but nothing is loaded until a program asks for libcuda.so.1."""
    variables = simulated(folder, **options)
    libraries = Path(variables.pop("LD_PRELOAD").rpartition(":")[2]).parent
    Path(folder, "libcuda.so.1").symlink_to(libraries / "cuda_driver.so")
    return variables | {"LD_LIBRARY_PATH": f"{folder}:{libraries}"}


def build_executor(folder):
    """The library that runs kernels' PTX on the simulator."""

    def build(library):
        unit = including(*sorted(ROOT.glob("tests/ptx/*.cpp")))
        cxx("-O1", *SHARED, f"-I{SIMULATOR}", "-xc++", "-", "-o", library, input=unit)

    return built_once(folder / "libptx_executor.so", build)


def nvcc_for_simulator(*arguments, **options):
    """With the shared runtime, which the simulator replaces, and PTX that the executor can read."""
    return nvcc("--no-compress", "-cudart=none", *arguments, "-l:libcudart.so.13", **options)


def nvcc_for_gpu(*arguments, **options):
    if has_a_card():
        return nvcc(*arguments, arch="native", **options)
    return nvcc_for_simulator(*arguments, **options)


def python_for_pytorch():
    """`tests/run` keeps PyTorch's CUDA build apart, where `tests/run-gpu` has it at hand."""
    is_at_hand = has_a_card() and not Path(sys.prefix, "torch-cuda").exists()
    return sys.executable if is_at_hand else str(python_with_cuda_torch())
