"""`enforce run --watch` and `enforce sweep`, around programs that know nothing of them."""

import json
import sys

import pytest

from support import jobs
from support.compilers import nvcc
from support.gpu import has_a_card, with_cupy, with_pytorch
from support.processes import run
from support.simulator import nvcc_with_shared_runtime
from support.watching import CASES, Watched, line_of, lines_in

pytestmark = pytest.mark.gpu

NO_MEMORY = "cudaErrorMemoryAllocation"
PYTHON = sys.executable  # before a test takes the one that has PyTorch
CARD = "native" if has_a_card() else "sm_90"


@pytest.fixture(autouse=True)
def _as_a_module(monkeypatch):
    """`tests/run-gpu` installs no command beside Python."""
    monkeypatch.setattr(jobs, "ENFORCE", (PYTHON, "-m", "enforce"))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("watched") / "watched"
    nvcc_with_shared_runtime("-g", "--no-compress", CASES, "-o", path, arch=CARD)
    return path


def test_a_dropped_failure_is_listed_once_with_its_line(program, tmp_path):
    job = Watched(tmp_path, program, "drops_a_failure", env={"RANK": 5})

    assert job.failures == [("cudaMalloc", NO_MEMORY, 3)]
    (failed,) = job.failed
    assert failed["rank"] == 5
    assert failed["stack"][0].endswith(f"{line_of(CASES, 'dropped')} in app::drops_a_failure")
    assert f"cudaMalloc failed: {NO_MEMORY} (cuda 2): CUDA out of memory." in job.said
    assert (job.verdict["root_cause"], job.details["unseen"]) == (None, [])


def test_a_stale_error_is_traced_to_the_call_that_made_it(program, tmp_path):
    job = Watched(tmp_path, program, "meets_a_stale_error", returncode=1)

    (stale,) = job.details["stale_errors"]
    assert (stale["call"], lines_in(stale)[0]) == ("cudaMalloc", line_of(CASES, "left behind"))
    assert lines_in(stale["read_by"])[0] == line_of(CASES, "innocent")
    assert job.failures == [("cudaMalloc", NO_MEMORY, 1)]
    call, action, at = job.jobs.root_cause("call", "action", "location")
    assert (call, action) == ("cudaMalloc", "fix")
    assert f"{CASES.name}:{at['line']}" == line_of(CASES, "left behind")


@pytest.mark.gpu(faults={"write_through_null": "cudaErrorIllegalAddress"})
def test_after_a_fault_the_launches_that_no_wait_covered_are_listed(program, tmp_path):
    job = Watched(tmp_path, program, "faults", returncode=1)

    harmless, faulty = job.verdict["launches"]
    assert (harmless["kernel"], harmless["stream"]) == ("harmless()", 0)
    assert (faulty["kernel"], faulty["stream"] != 0) == ("write_through_null(int*)", True)
    assert line_of(CASES, "not waited for") in lines_in(harmless)
    assert line_of(CASES, "faults") in lines_in(faulty)
    assert job.failures == [("cudaStreamSynchronize", "cudaErrorIllegalAddress", 1)]
    assert job.routine == {("cudaDeviceSynchronize", "after_fault")}
    assert "write_through_null(int*), on stream 0x" in job.said


def test_after_running_out_the_lines_that_held_memory_then_are_listed(program, tmp_path):
    job = Watched(tmp_path, program, "runs_out", returncode=1)

    held = [
        (each["bytes"], each["count"], lines_in(each)[0]) for each in job.verdict["allocations"]
    ]
    assert held == [(2 << 20, 2, line_of(CASES, "large")), (4096, 1, line_of(CASES, "small"))]
    assert "2 MiB, from 2 calls of cudaMalloc" in job.said


@pytest.mark.parametrize(
    ("injection", "statuses"),
    [
        ("cudaMalloc:2=cudaErrorMemoryAllocation", "0 2 2 0 2 0 0 0"),
        ("cudaLaunchKernel=cudaErrorLaunchOutOfResources", "0 0 0 0 0 0 701 0"),
        ("cudaMalloc=cudaErrorIllegalAddress", "700 700 700 0 700 700 700 700"),
    ],
    ids=["is the last error", "of a launch", "sticks"],
)
def test_an_injected_status(program, injection, statuses, tmp_path):
    job = Watched(tmp_path, program, "prints_statuses", inject=[injection])

    assert job.out.strip() == statuses
    assert [each["injected"] for each in job.failed] == [True]
    assert [each["fired"] for each in job.details["injections"]] == [1]


def test_a_sweep_finds_what_a_failure_leaves_allocated(tmp_path):
    pytest.importorskip("cuda.bindings")
    source = """
        from cuda.bindings import driver
        driver.cuInit(0)
        driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
        failed, first = driver.cuMemAlloc(4096)
        assert not failed
        failed, second = driver.cuMemAlloc(64)
        if not failed:
            driver.cuMemFree(first), driver.cuMemFree(second)
    """
    done = run(*jobs.ENFORCE, "sweep", "--json", "--", *jobs.python(source), returncode=1)

    sites = json.loads(done.stdout)["sites"]
    assert [(e["call"], e["stack"][-1], e["outcome"], e["leaked_bytes"]) for e in sites] == [
        ("cuMemAlloc", "<string>:5 in <module>", "reported", 0),
        ("cuMemAlloc", "<string>:7 in <module>", "went_on", 4096),
    ]


DROPS_A_REGISTRATION = """
import torch

def pin(tensor):
    torch.cuda.cudart().cudaHostRegister(tensor.data_ptr(), 4096, 0)  # dropped

weights = torch.empty(1 << 20, device="cuda")  # weights
batch = torch.zeros(1024)
pin(batch)
weights += 1  # innocent
"""


@pytest.mark.full
@with_pytorch
def test_pytorch_a_dropped_registration_is_named_with_its_python_line(tmp_path):
    script = jobs.Jobs(tmp_path).script("train.py", DROPS_A_REGISTRATION)
    inject = [f"cudaHostRegister={NO_MEMORY}", f"cudaMalloc={NO_MEMORY}"]
    job = Watched(tmp_path, sys.executable, script, inject=inject, returncode=1)

    assert "CUDA error: out of memory" in job.said
    assert job.failures == [("cudaHostRegister", NO_MEMORY, 1)]
    (stale,) = job.details["stale_errors"]
    assert f"{script.parent}/{line_of(script, 'dropped')} in pin" in stale["stack"]
    assert line_of(script, "innocent") in lines_in(stale["read_by"])
    assert any("at::native::" in each for each in stale["read_by"]["stack"])
    call, action, at = job.jobs.root_cause("call", "action", "location")
    assert (call, action, at["function"]) == ("cudaHostRegister", "fix", "pin")
    assert "more memory" not in job.said
    # Its allocator met the other failure, and got over it.
    assert ("cudaMalloc", "retried") in job.routine
    assert job.details["unseen"] == []


@pytest.mark.full
@pytest.mark.gpu(pytorch=True, faults={"index": "cudaErrorAssert"})
def test_pytorch_a_fault_and_a_full_card_lead_to_python_lines(tmp_path):
    source = """
        import torch
        weights = torch.empty(64 << 20, dtype=torch.uint8, device="cuda")  # weights
        try:
            torch.empty(1 << 46, dtype=torch.uint8, device="cuda")
        except torch.OutOfMemoryError:
            rows = torch.tensor([1 << 40]).cuda()
        weights[rows]  # faults
        torch.cuda.synchronize()
    """
    script = jobs.Jobs(tmp_path).script("train.py", source)
    job = Watched(tmp_path, sys.executable, script, returncode=1)

    (held,) = job.verdict["allocations"]
    assert (held["bytes"], lines_in(held)[-1]) == (64 << 20, line_of(script, "weights"))
    last = job.verdict["launches"][-1]
    assert ("index" in last["kernel"], lines_in(last)[-1]) == (True, line_of(script, "faults"))


@pytest.mark.gpu(only_on_a_card="the simulator cannot carry a static runtime")
def test_behind_a_static_runtime_the_drivers_failure_is_seen(tmp_path):
    nvcc("-g", CASES, "-o", tmp_path / "static", arch=CARD)
    job = Watched(tmp_path, tmp_path / "static", "drops_a_failure")

    assert ("cuMemAlloc", "CUDA_ERROR_OUT_OF_MEMORY", 3) in job.failures
    assert "static has CUDA's runtime built in" in job.said


@with_cupy
def test_cupy_meets_a_failure_that_is_injected_in_the_driver(tmp_path):
    pytest.importorskip("cupy")
    source = "import cupy; cupy.cuda.runtime.malloc(4096)"
    inject = ["cuMemAlloc=CUDA_ERROR_OUT_OF_MEMORY"]
    job = Watched(tmp_path, *jobs.python(source), inject=inject, returncode=1)

    assert NO_MEMORY in job.said
    assert [e["stack"][-1] for e in job.failed if e["injected"]] == ["<string>:1 in <module>"]
