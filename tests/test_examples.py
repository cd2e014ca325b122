import sys

import pytest

from support.processes import ROOT, run
from support.simulator import simulate
from support.vendors import amd_library

QUICK_START = ROOT / "examples/quickstart.py"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("with_cuda_python", 'identifier "retrun" is undefined'),
        ("with_ctypes_cudnn", "CUDNN_STATUS_BAD_PARAM (cudnn 2000)"),
        ("with_hip_python", "HIP runtime "),
    ],
)
def test_an_example_runs(name, words):
    if "hip" in name:
        amd_library("amdhip64")
    assert words in run(sys.executable, ROOT / f"examples/{name}.py").stdout


def test_with_no_usable_gpu_the_quick_start_says_so_and_recovers_on_a_simulated_one():
    pytest.importorskip("cuda.bindings")
    done = run(sys.executable, QUICK_START, env={"CUDA_VISIBLE_DEVICES": ""}, timeout=300)
    said, allocated = done.stdout.splitlines()
    assert said.startswith("No usable GPU, so this runs on a simulated one.")
    assert allocated == "Allocated 12,288 MiB."
    assert done.stderr.count("shrinking size") == 2


def test_with_a_gpu_the_quick_start_stays_on_it():
    pytest.importorskip("cuda.bindings")
    done = simulate(sys.executable, QUICK_START, options=["--memory=4GiB", "--occupied=2GiB"])
    assert done.stdout == "Allocated 1,536 MiB.\n"
