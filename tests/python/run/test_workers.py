"""Real jobs that start their own workers, by `torch.multiprocessing.spawn` or on Ray."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.jobs import ONCE_READY, own_output
from support.ray import run_on_ray

pytestmark = pytest.mark.full

SPAWNING = Path(__file__).with_name("spawned_ranks.py")
ACTORS = Path(__file__).with_name("stuck_actors.py")
BAD_CARD = Path(__file__).with_name("failing_task.py")

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")


def spawn(jobs, failure, how, returncode=1, **env):
    """The record of the child with each index, if it has one, and the parent's."""
    env |= {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": 1}
    jobs.run(sys.executable, SPAWNING, failure, how, env=env, returncode=returncode)
    by_pid = {each["pid"]: each for each in jobs.processes}
    children = [by_pid.pop(int((jobs.folder / f"pid-{i}").read_text()), None) for i in (0, 1)]
    return *children, [each for each in by_pid.values() if each["role"] != "helper"]


def identity(process):
    return process["role"], process["rank"], process["rank_is_index"]


@needs_torch
@pytest.mark.parametrize("failure", ["exception", "segfault", "kill"])
def test_a_spawned_process_has_the_rank_that_it_joined_with(jobs, failure):
    failed, other, (parent,) = spawn(jobs, failure, "group")

    assert (identity(failed), identity(other)) == (("rank", 1, False), ("rank", 0, False))
    assert identity(parent) == ("launcher", None, False)
    if failure != "kill":  # which only the parent reports, by the index
        assert jobs.root_cause("rank") == (1,)
    assert failed["signal"] == {"segfault": "SIGSEGV"}.get(failure)
    assert {each["host"] for each in jobs.processes} == {os.uname().nodename}


@needs_torch
def test_with_no_group_it_has_its_index_and_the_exception_that_pytorch_caught(jobs):
    failed, other, _ = spawn(jobs, "exception", "alone")

    assert (identity(failed), identity(other)) == (("rank", 0, True), ("rank", 1, True))
    assert (failed["exception"]["type"], failed["exception"]["message"]) == (
        "KeyError",
        "'learning_rate'",
    )
    assert failed["where"].endswith(" in exception")


@needs_torch
def test_one_that_raises_at_once_has_its_index_too_even_in_the_plain_log(jobs, command):
    script = """
        import torch
        def main(index):
            raise ValueError("no such\\nsetting")
        if __name__ == "__main__":
            torch.multiprocessing.spawn(main)
    """
    done = jobs.run(sys.executable, jobs.script("train.py", script), returncode=1)

    (child,) = [each for each in jobs.processes if each["role"] == "rank"]
    assert (child["rank"], child["exception"]["message"]) == (0, "no such\nsetting")
    plain = command.json("triage", jobs.script("job.log", own_output(done.stderr)), code=1)
    assert (plain["root_cause"]["cause"], plain["root_cause"]["rank"]) == ("exception", 0)


@needs_torch
def test_under_a_launchers_rank_only_a_group_gives_it_a_rank_of_its_own(jobs, tmp_path):
    failed, _, (parent,) = spawn(jobs, "segfault", "alone", RANK=5)
    assert (identity(failed), identity(parent)) == (("helper", 5, False), ("rank", 5, False))

    for each in [*tmp_path.glob("at-*")]:
        each.unlink()
    failed, _, (parent,) = spawn(jobs, "segfault", "group", RANK=5)
    assert (identity(failed), identity(parent)) == (("rank", 1, False), ("launcher", None, False))


@needs_torch
def test_spawned_processes_that_succeed_leave_no_record(jobs):
    assert spawn(jobs, "nothing", "group", returncode=3) == (None, None, [])


def test_a_ray_tasks_bad_card_is_on_the_host_that_ray_names_and_never_the_drivers(jobs, command):
    log = own_output(run_on_ray(jobs, BAD_CARD, returncode=1).stderr)

    assert jobs.root_cause("cause", "action", "hosts") == (
        "hardware",
        "replace_node",
        ["127.0.0.1"],
    )
    # As on a cluster, where the task is on another node and each line bears the driver's.
    lines = log.replace("ip=127.0.0.1", "ip=192.0.2.7").splitlines()
    plain = jobs.script("job.log", "".join(f"head-1: {line}\n" for line in lines))
    root = command.json("triage", plain, code=1)["root_cause"]
    assert (root["action"], root["hosts"]) == ("replace_node", ["192.0.2.7"])


def test_a_ray_tasks_bad_card_has_no_host_if_the_driver_keeps_the_message_back(jobs):
    quiet = f"import os; os.dup2(os.open(os.devnull, os.O_WRONLY), 2)\n{BAD_CARD.read_text()}"
    run_on_ray(jobs, jobs.script("quiet.py", quiet), returncode=1)

    assert jobs.root_cause("cause", "hosts") == ("hardware", [])


def test_stuck_ray_workers_give_their_lines_and_are_told_from_those_that_wait(jobs):
    run_on_ray(jobs, ACTORS, options=["--hang-after", 2], patch=ONCE_READY, returncode=124)

    cause, place = jobs.root_cause("cause", "location")
    assert (cause, place["file"]) == ("hang", str(ACTORS))
    assert place["function"] in ("decode", "load", "serve", "tokenize")
    marked = [each for each in jobs.processes if each["runs_task"] or each["awaits_task"]]
    lines = ACTORS.read_text().splitlines()
    found = []
    for each in marked:
        line, _, function = each["where"].removeprefix(f"{ACTORS}:").split()
        found.append(
            (function, lines[int(line) - 1].strip(), each["runs_task"], each["awaits_task"])
        )
    assert sorted(found) == [
        ("decode", "time.sleep(600)", True, False),
        ("drive", "ray.get(results)", False, True),
        ("load", "time.sleep(600)", True, False),
        ("relay", "ray.get(results)", True, True),
        ("serve", "await asyncio.Event().wait()", True, False),
        ("tokenize", "time.sleep(600)", True, False),
    ]
    assert {(each["stack_reason"], each["outlived"]) for each in marked} == {("hang", False)}
    assert {each["host"] for each in jobs.processes} == {os.uname().nodename}
