"""Real processes, on gloo over loopback. What each rank does is in ranks_program.py."""

import os
from pathlib import Path

import pytest

import enforce
from support.ranks import fields, play
from support.statuses import OOM

ABANDONED = ("out_of_memory", 1, "new_communicator", None)
PROMISED_SECONDS = 30


@pytest.fixture(
    scope="module",
    params=["quick", *(pytest.param(mode, marks=pytest.mark.full) for mode in ("gates", "real"))],
)
def mode(request):
    """See modes.py."""
    return request.param


@pytest.fixture(scope="module")
def job(mode):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RANKS_MODE", mode)
        return play(Path(__file__).with_name("ranks_program.py"))


def verdicts(endings):
    return fields(endings, "kind", "rank", "recovery", "attempts")


@pytest.mark.parametrize(
    "scenario",
    [
        "ddp_peer_in_the_all_reduce",
        "peer_waits_for_a_peer_that_waits",
        "peer_in_another_groups_guard",
        "collective_that_is_only_queued",
    ],
)
def test_a_peer_that_waits_for_the_failed_rank_is_freed_with_the_cause(job, scenario):
    endings = job[scenario]
    assert verdicts(endings) == [ABANDONED] * len(endings)
    assert all("in a collective, so the block cannot" in each["text"] for each in endings)
    assert all(each["seconds"] < PROMISED_SECONDS and each["exit"] == 0 for each in endings)


def test_the_failed_rank_and_the_freed_one_both_log_the_cause(job):
    freed, failed = job["ddp_peer_in_the_all_reduce"]
    assert "Rank 1 failed, and waits" in failed["log"]
    assert "Rank 0 leaves a collective" in freed["log"]
    assert "Rank 0 failed" not in freed["log"]
    assert "recovery: abort the communicator" in freed["log"]
    assert all("Tried to allocate 1.00 GiB" in each["log"] for each in (freed, failed))


@pytest.mark.parametrize("scenario", ["ddp_peer_that_is_only_slow", "message_before_the_block"])
def test_ranks_that_finished_the_same_collectives_shrink_together(job, scenario):
    assert fields(job[scenario], "result") == [([8, 4],)] * len(job[scenario])


@pytest.mark.parametrize(
    "scenario", ["message_left_from_the_failed_attempt", "slow_peer_that_sent_more"]
)
def test_a_block_that_sent_a_message_is_waited_for_but_not_run_again(job, scenario):
    endings = job[scenario]
    assert verdicts(endings) == [ABANDONED] * len(endings)
    assert all("sent or received a message" in each["text"] for each in endings)
    assert not any("leaves a collective" in each["log"] for each in endings)


def test_a_freed_peer_has_the_cause_though_the_stores_host_exits(job):
    own, freed, late = job["the_stores_host_fails_and_exits"]
    assert own["classes"][0] == "builtins.KeyError"
    assert "KeyError: 'no such sample'" in own["log"]
    assert verdicts([freed]) == [("internal", 0, "new_communicator", None)]
    assert late["recovery"] == "new_communicator"


def test_a_rank_that_dies_in_a_collective_is_named_long_before_the_time_out(job, mode):
    survivors = job["rank_killed_in_a_collective"][:2]
    assert verdicts(survivors) == [("communication", 2, "new_communicator", None)] * 2
    inquest = 20 if mode == "real" else 0.05
    assert all(f"No word from rank 2 within {inquest} s" in each["text"] for each in survivors)


def test_the_real_cause_outranks_an_earlier_time_out_and_nothing_retries(job):
    assert verdicts(job["collective_timed_out"]) == [ABANDONED] * 2


def test_one_rank_is_out_of_memory_and_all_shrink(job):
    assert fields(job["shrinking"], "result") == [({"sizes": [16, 8, 4], "total": 3},)] * 3


def test_a_large_group_shrinks_together_between_good_steps_and_ends_well(job):
    wanted = {"sizes": [[8], [8, 4], [8]], "has_gates": True}
    assert fields(job["large_group"], "result", "exit") == [(wanted, 0)] * 3


def test_every_rank_names_the_first_to_fail_and_shows_its_message(job):
    endings = job["foreign_out_of_memory"]
    assert fields(endings, "kind", "rank", "labels") == [("out_of_memory", 2, ["forward"])] * 3
    assert all("[rank 2]" in each["text"] and "Rank 2 wanted" in each["text"] for each in endings)
    assert ["torch.OutOfMemoryError" in each["classes"] for each in endings] == [False, True, True]


def test_an_ordinary_exception_stays_itself_and_stops_the_others_retrying(job):
    *others, own = job["ordinary_exception"]
    assert own["classes"][0] == "builtins.KeyError"
    assert own["text"].count("was the first to fail") == own["log"].count("Rank 2 failed") == 1
    assert fields(others, "kind", "rank", "attempts") == [("internal", 2, None)] * 2
    assert all(each["text"].count("KeyError: 'no such sample'") == 1 for each in others)


def test_a_failure_on_entering_the_guard_is_shared(job):
    assert fields(job["injected_on_entry"], "kind", "rank") == [("busy", 1)] * 2


def test_a_fatal_error_is_raised_everywhere_but_spoils_only_its_own_process(job):
    assert fields(job["fatal"], "code", "rank", "fatal", "attempts") == [(700, 1, True, None)] * 2
    assert [each["has_first_fatal"] for each in job["fatal"]] == [False, True]


def test_a_peers_error_keeps_its_origin_and_reaches_the_hooks_once(job):
    endings = job["seen_by_hooks"]
    assert fields(endings, "result") == [([[700, endings[1]["own_pid"]]],)] * 2
    *others, own = job["ordinary_exception"]
    assert fields(others, "pid", "host") == [(own["own_pid"], os.uname().nodename)] * 2
    assert others[0]["location"]["function"] == "block"


def test_ranks_retry_a_group_of_exceptions_only_if_the_failed_rank_does(job):
    wanted = [([[8, 4], "InternalError"],), ([[8, 4], "ExceptionGroup"],)]
    assert fields(job["groups_of_exceptions"], "result") == wanted


def test_a_killed_rank_is_named(job):
    assert fields(job["killed"][:2], "host", "pid") == [(None, None)] * 2
    assert verdicts(job["killed"][:2]) == [("communication", 2, "new_communicator", None)] * 2


def test_the_death_of_the_stores_host_is_an_error_too(job):
    assert job["host_killed"][1]["kind"] == "communication"


def test_ranks_that_fail_in_different_guards_do_not_retry(job):
    assert verdicts(job["different_guards"]) == [ABANDONED] * 2


def test_a_group_keeps_its_failure_to_itself_and_names_the_global_rank(job):
    assert fields(job["subgroup"], "rank") == [(None,), (2,), (2,)]


def test_a_failure_keeps_its_rank_from_a_groups_guard_to_the_worlds(job):
    assert fields(job["subgroup_inside_the_world"], "result") == [([1] * 20,)] * 3


def test_a_failure_keeps_its_rank_whichever_ranks_wrap_it_between_guards(job):
    assert fields(job["wrapped_between_guards"], "result") == [([[1] * 20] * 3,)] * 3


def test_a_failure_keeps_its_rank_when_handlers_replace_it(job):
    assert fields(job["replaced_between_guards"], "result") == [([1] * 20,)] * 3


@pytest.mark.parametrize("scenario", ["libuv_store", "older_store"])
def test_steps_failures_and_abandoned_generators_leave_no_key(job, scenario):
    before, after = job[scenario][0]["result"]
    assert before == after


def test_no_step_waits_out_its_time_out_on_the_older_store(job):
    for ending in job["older_store"]:
        assert "result" in ending
        assert "timed out after 30000" not in ending["log"]


def test_a_destroyed_group_is_freed_and_its_watcher_ends(job):
    assert fields(job["destroyed_group"], "result") == [({"is_freed": True, "threads": 1},)] * 2


def test_with_no_process_group_it_is_a_plain_guard():
    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.distributed.guard("alone"):
        enforce.check(OOM)
    assert (caught.value.labels, caught.value.rank) == (("alone",), None)
    with pytest.raises(ValueError, match="timeout must be"):
        enforce.distributed.guard(timeout=0)
