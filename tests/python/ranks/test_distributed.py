"""Four real processes, on gloo over loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import enforce
from support.statuses import OOM

PROGRAM = Path(__file__).with_name("ranks_program.py")
SCENARIOS = [
    "shrinking",
    "foreign_out_of_memory",
    "ordinary_exception",
    "injected_on_entry",
    "subgroup",
    "nested",
    "store_growth",
    "broken_collective",
    "fatal",
    "killed",
]


def play(scenarios, victim):
    """How each scenario ended, on each rank that lived to say."""
    pytest.importorskip("torch")
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = str(placeholder.getsockname()[1])
    env = os.environ | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "4"}
    processes = [
        subprocess.Popen(
            [sys.executable, PROGRAM, str(victim), *scenarios],
            env=env | {"RANK": str(rank), "GLOO_SOCKET_IFNAME": "lo"},
            stdout=subprocess.PIPE,
        )
        for rank in range(4)
    ]
    try:
        outputs = [process.communicate(timeout=240)[0] for process in processes]
    finally:
        for process in processes:
            process.kill()
    ranks = [dict(map(json.loads, output.splitlines())) for output in outputs]
    return {name: [rank[name] for rank in ranks if name in rank] for name in scenarios}


@pytest.fixture(scope="module")
def job():
    return play(SCENARIOS, victim=2)


def fields(endings, *names):
    return [tuple(ending.get(name) for name in names) for ending in endings]


def test_one_rank_is_out_of_memory_and_all_shrink(job):
    assert fields(job["shrinking"], "result") == [({"sizes": [16, 8, 4], "total": 4},)] * 4


def test_every_rank_names_the_first_to_fail_and_shows_its_message(job):
    endings = job["foreign_out_of_memory"]
    assert fields(endings, "kind", "rank", "labels") == [("out_of_memory", 3, ["forward"])] * 4
    assert all("[rank 3]" in each["text"] and "Rank 3 wanted" in each["text"] for each in endings)
    assert ["torch.OutOfMemoryError" in each["classes"] for each in endings] == [False, True] * 2


def test_an_ordinary_exception_stays_itself_and_stops_the_others_retrying(job):
    *others, own = job["ordinary_exception"]
    assert own["classes"][0] == "builtins.KeyError"
    assert fields(others, "kind", "rank", "attempts") == [("internal", 3, None)] * 3
    assert all("KeyError: 'no such sample'" in each["text"] for each in others)


def test_a_failure_on_entering_the_guard_is_shared(job):
    assert fields(job["injected_on_entry"], "kind", "rank") == [("busy", 1)] * 4


def test_ranks_that_fail_in_different_guards_do_not_retry(job):
    assert fields(job["nested"], "rank", "recovery") == [(1, "new_communicator")] * 4


def test_a_group_keeps_its_failure_to_itself_and_names_the_global_rank(job):
    assert fields(job["subgroup"], "rank") == [(None,), (None,), (3,), (3,)]


def test_the_store_does_not_grow(job):
    before, after = job["store_growth"][0]["result"]
    assert before == after


def test_the_real_cause_outranks_time_outs_and_nothing_retries(job):
    wanted = ("out_of_memory", 2, "new_communicator", None)
    assert fields(job["broken_collective"], "kind", "rank", "recovery", "attempts") == [wanted] * 4


def test_a_fatal_error_is_raised_everywhere_but_spoils_only_its_own_process(job):
    assert fields(job["fatal"], "code", "rank", "fatal", "attempts") == [(700, 1, True, None)] * 4
    assert [each["has_first_fatal"] for each in job["fatal"]] == [False, True, False, False]


def test_a_killed_rank_is_named(job):
    wanted = ("communication", "new_communicator", 2)
    assert fields(job["killed"], "kind", "recovery", "rank") == [wanted] * 3


def test_the_death_of_the_stores_host_is_an_error_too():
    assert fields(play(["killed"], victim=0)["killed"], "kind") == [("communication",)] * 3


def test_with_no_process_group_it_is_a_plain_guard():
    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.distributed.guard("alone"):
        enforce.check(OOM)
    assert (caught.value.labels, caught.value.rank) == (("alone",), None)
    with pytest.raises(ValueError, match="timeout must be"):
        enforce.distributed.guard(timeout=0)
