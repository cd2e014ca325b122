"""Real jobs on loopback, under torchrun and mpirun, in which rank 1 fails."""

import importlib.util
import json
import sys
from pathlib import Path

import pytest

from support.compilers import find_tool
from support.jobs import ENFORCE, ONCE_READY, reserved_port, wait_until
from support.processes import run

pytestmark = pytest.mark.full

PROGRAM = Path(__file__).with_name("failing_ranks.py")
LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": 1}
HANG = {"options": ["--hang-after", 2], "patch": ONCE_READY}

needs_torch = pytest.mark.skipif(
    importlib.util.find_spec("torch") is None, reason="PyTorch is not installed"
)


def torchrun(failure, *layout, timeout=600, port=None):
    address = ["--master-addr", "127.0.0.1", "--master-port", port or reserved_port()]
    launcher = [sys.executable, "-m", "torch.distributed.run", *address]
    return [*launcher, *(layout or ["--nproc-per-node", 2]), PROGRAM, failure, timeout]


def two_nodes(jobs, failure, timeout=600, **options):
    port = reserved_port()
    return [
        jobs.start(
            *torchrun(failure, "--nnodes", 2, "--node-rank", node, timeout=timeout, port=port),
            env=LOOPBACK,
            stderr=(jobs.folder / f"node{node}.err").open("w"),
            **options,
        )
        for node in (0, 1)
    ]


def triaged(jobs, *keys):
    printed = run(*ENFORCE, "triage", "--json", jobs.report, returncode=1).stdout
    return tuple(json.loads(printed)["root_cause"][key] for key in keys)


@needs_torch
@pytest.mark.parametrize(
    ("failure", "cause", "shown"),
    [
        ("exception", "exception", "KeyError: 'learning_rate'"),
        ("segfault", "crash", "in segfault"),
        ("kill", "killed", "SIGKILL"),
    ],
)
def test_torchrun_a_rank_that_dies(jobs, failure, cause, shown):
    done = jobs.run(*torchrun(failure), env=LOOPBACK, returncode=1)

    assert jobs.root_cause("cause", "rank") == (cause, 1)
    assert shown in done.stderr.partition("enforce: the job failed")[2]


@needs_torch
def test_torchrun_a_stuck_rank_that_is_ended_after_its_peers_time_out(jobs):
    done = jobs.run(*torchrun("stuck", timeout=1), env=LOOPBACK, returncode=1)

    assert jobs.root_cause("cause", "rank", "suspects") == ("hang", 1, [1])
    assert " in stuck" in done.stderr.partition("enforce: the job failed")[2]
    assert [path.name for path in jobs.report.glob("*/flight/*")] == ["rank_0"]


@needs_torch
def test_torchrun_a_rank_that_holds_the_gil(jobs):
    done = jobs.run(*torchrun("holds_the_gil"), env=LOOPBACK, returncode=124, **HANG)

    assert jobs.root_cause("cause", "action", "rank", "suspects") == ("hang", "requeue", 1, [1])
    assert " in holds_the_gil" in done.stderr.partition("enforce: the job failed")[2]
    roles = {(each["role"], each["rank"], each["in_collective"]) for each in jobs.processes}
    assert roles == {("launcher", None, False), ("rank", 0, True), ("rank", 1, False)}
    assert [path.name for path in jobs.report.glob("*/flight/*")] == ["rank_0"]


@needs_torch
def test_two_nodes_both_give_the_one_cause(jobs):
    wrappers = two_nodes(jobs, "exception", options=["--exit", "fix=93"])

    assert [wrapper.wait() for wrapper in wrappers] == [93, 93]
    assert len(jobs.records) == 2
    assert triaged(jobs, "cause", "rank") == jobs.root_cause("cause", "rank") == ("exception", 1)


@needs_torch
def test_two_nodes_that_hang_give_every_stack_and_flight_record(jobs):
    wrappers = two_nodes(jobs, "stuck", **HANG)

    # The node that is slower to notice may lose its peer first, and then fails by itself.
    assert sorted(wrapper.wait() for wrapper in wrappers) in ([124, 124], [1, 124])
    assert triaged(jobs, "cause", "rank", "suspects") == ("hang", 1, [1])
    assert {path.name for path in jobs.report.glob("*/flight/*")} == {"rank_0", "rank_1"}


@needs_torch
def test_a_stuck_rank_that_nothing_ends_gives_its_stack_when_another_node_times_out(jobs):
    waiting, stuck = two_nodes(jobs, "stuck_with_a_handler", timeout=1)
    try:
        assert waiting.wait() == 1
        (taken,) = wait_until(lambda: [p for p in jobs.processes if p["stack_reason"] == "timeout"])
        assert (taken["rank"], taken["where"].split()[-1]) == (1, "stuck_with_a_handler")
        assert triaged(jobs, "cause", "rank") == ("hang", 1)
        assert stuck.poll() is None
    finally:
        (jobs.folder / "released").touch()


@needs_torch
def test_spawned_ranks_are_known_though_their_environment_has_no_rank(jobs):
    env = LOOPBACK | {"STORE": jobs.folder / "store"}
    jobs.run(sys.executable, PROGRAM, "stuck", 600, env=env, returncode=124, **HANG)

    assert jobs.root_cause("cause", "rank") == ("hang", 1)


@pytest.fixture(scope="module")
def mpirun(tmp_path_factory):
    program = tmp_path_factory.mktemp("mpi") / "failing_ranks"
    run(find_tool("mpicxx"), "-g", "-DOMPI_SKIP_MPICXX", PROGRAM.with_suffix(".cpp"), "-o", program)
    local = [
        "--mca",
        "btl",
        "self,vader",
        "--mca",
        "oob_tcp_if_include",
        "lo",
        "--mca",
        "pml",
        "ob1",
    ]
    return [find_tool("mpirun"), "--allow-run-as-root", "--oversubscribe", *local, "-n", 2, program]


@pytest.mark.parametrize(
    ("failure", "code", "cause"),
    [("segfault", 139, "crash"), ("exception", 134, "gpu_error")],
)
def test_mpirun_a_cpp_rank_that_dies(jobs, mpirun, failure, code, cause):
    jobs.run(*mpirun, failure, returncode=code)

    assert jobs.root_cause("cause", "rank") == (cause, 1)


def test_mpirun_a_stuck_cpp_rank_is_found_through_gdb(jobs, mpirun):
    find_tool("gdb")
    done = jobs.run(*mpirun, "stuck", returncode=124, **HANG)

    assert jobs.root_cause("cause", "rank") == ("hang", 1)
    assert "failing_ranks.cpp:13 in load_batch" in done.stderr
