"""`enforce run --name-kernel` on a real fault. If the warp has exited, it needs cuda-gdb."""

import signal
import sys
from pathlib import Path

import pytest

from support.compilers import nvcc
from support.jobs import Jobs


def build(folder, arch):
    nvcc(Path(__file__).with_suffix(".cu"), "-o", folder / "fault", arch=arch)
    return folder / "fault"


@pytest.fixture(autouse=True)
def _as_a_module(monkeypatch):
    """`tests/run-gpu` installs no command beside Python."""
    monkeypatch.setattr("support.jobs.ENFORCE", (sys.executable, "-m", "enforce"))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("fault"), "native")


@pytest.mark.full
def test_the_program_builds_and_with_no_gpu_names_no_kernel(tmp_path):
    jobs = Jobs(tmp_path)
    env = {"CUDA_VISIBLE_DEVICES": ""}
    jobs.run(build(tmp_path, "sm_90"), options=["--name-kernel"], env=env, returncode=3)

    assert jobs.root_cause("cause", "kernel") == ("unknown", None)


@pytest.mark.gpu(only_on_a_card="only NVIDIA's driver writes a core dump")
@pytest.mark.parametrize("arguments", [(), ("graph",)], ids=["plain", "graph"])
def test_the_kernel_that_faults_is_named(program, arguments, tmp_path):
    jobs = Jobs(tmp_path)
    jobs.run(program, *arguments, options=["--name-kernel"], returncode=-signal.SIGABRT)

    cause, kernel = jobs.root_cause("cause", "kernel")
    assert (cause, kernel.partition("(")[0]) == ("gpu_error", "write_through_null")
    assert [path.stat().st_size > 0 for path in jobs.report.glob("*/*.nvcudmp")] == [True]
