"""PyTorch's real NCCL process group, on simulated GPUs. The scenarios are in nccl_program.py."""

from pathlib import Path

import pytest

from support.ranks import fields, play_on_nccl

ABANDONED = ("out_of_memory", 1, "new_communicator", None)


@pytest.fixture(
    scope="module",
    params=["quick", *(pytest.param(mode, marks=pytest.mark.full) for mode in ("gates", "real"))],
)
def job(request):
    """In each of the modes of modes.py."""
    program = Path(__file__).with_name("nccl_program.py")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RANKS_MODE", request.param)
        return play_on_nccl(program, "--devices=3", "--fault=sigmoid=cudaErrorIllegalAddress")


def assert_abandoned(endings, why):
    assert fields(endings, "kind", "rank", "recovery", "attempts") == [ABANDONED] * len(endings)
    assert all(why in each["text"] and each["exit"] == 0 for each in endings)


@pytest.mark.parametrize(
    "scenario",
    [
        "peer_in_an_all_reduce",
        "peer_on_a_thread",
        "peer_whose_wait_ends_the_block",
        "peer_in_an_inner_guard",
        "peer_in_a_receive",
        "peer_that_waits_for_a_replay",
        "peer_in_a_first_collective",
        "peer_in_a_first_collective_that_does_not_block",
        "peers_in_first_collectives_of_two_groups",
    ],
)
def test_a_peer_that_waits_is_freed_with_the_cause_and_saves_nothing(job, scenario):
    assert_abandoned(job[scenario], "in a collective, so the block cannot")
    assert not any("a checkpoint was saved" in each["log"] for each in job[scenario])


def test_a_freed_peers_traceback_shows_where_it_waited(job):
    assert "in total_of" in job["peer_in_an_all_reduce"][0]["traceback"]


@pytest.mark.parametrize(
    "scenario",
    [
        "peer_that_only_queued",
        "replay_left_queued",
        "unseen_replay_left_queued",
        "replayed_broadcast_that_finishes_alone",
        "capture_on_the_failed_rank_against_a_replay",
    ],
)
def test_a_block_that_left_a_collective_queued_is_not_run_again(job, scenario):
    assert_abandoned(job[scenario], "left rank 0 in a collective")


@pytest.mark.parametrize(
    "scenario", ["send_left_queued", "batch_left_queued", "replayed_send", "replayed_batch"]
)
def test_a_block_that_sent_a_message_is_not_run_again(job, scenario):
    assert_abandoned(job[scenario], "sent or received a message")


@pytest.mark.parametrize(
    ("scenario", "why"),
    [
        ("send_with_the_recorder_off", "flight recorder is off"),
        ("block_that_overflows_the_recorder", "has forgotten a part of the block"),
        ("unseen_send", "may have replayed a CUDA graph"),
        ("unseen_broadcast", "may have replayed a CUDA graph"),
        ("broadcast_on_a_pytorch_without_hooks", "may have replayed a CUDA graph"),
    ],
)
def test_a_block_that_may_have_left_a_message_is_not_run_again_and_the_reason_is_given(
    job, scenario, why
):
    endings = job[scenario]
    assert fields(endings, "kind", "rank", "recovery", "attempts") == [ABANDONED] * 2
    assert why in endings[0]["text"]
    assert all(why in each["log"] and each["exit"] == 0 for each in endings)


@pytest.mark.parametrize(
    ("scenario", "result"),
    [
        ("unseen_graph_that_only_computes", [[8, 4], 1]),
        ("graphs_with_messages_that_the_block_does_not_replay", [[8, 4], 1]),
        ("replay_after_the_recorder_has_overflowed", [[8, 4], 4]),
        ("no_graph_on_a_pytorch_without_hooks", [8, 4]),
    ],
)
def test_a_block_that_is_known_to_have_left_nothing_is_run_again(job, scenario, result):
    assert fields(job[scenario], "result") == [(result,)] * 2


def test_ranks_that_queued_the_same_collectives_shrink_together_and_go_on(job):
    assert fields(job["shrinking"], "result") == [([[8, 4, 2], 3],)] * 2
    assert fields(job["replay_on_every_rank"], "result") == [([[8, 4], 4],)] * 2


@pytest.mark.parametrize(
    "scenario", ["slow_abort_of_a_stuck_rank", "slow_abort_that_the_verdict_does_not_know_of"]
)
def test_a_rank_leaves_its_guard_only_when_the_abort_that_its_watcher_began_has_ended(
    job, scenario
):
    assert job[scenario][0]["result"] is True


def test_a_kernels_fault_is_raised_everywhere_though_the_watchdog_meets_it_first(job):
    peer, faulted = endings = job["kernel_fault"]
    assert "watchdog thread terminated with exception: CUDA error" in faulted["log"]
    assert fields(endings, "code", "rank", "fatal") == [(700, 1, True)] * 2
    assert (peer["has_first_fatal"], peer["exit"]) == (False, 0)
    assert "a checkpoint was saved" not in peer["log"]


@pytest.fixture
def triage_records(job, command, tmp_path):
    def of(scenario, code):
        for rank, ending in enumerate(job[scenario]):
            (tmp_path / f"trace_{rank}").write_bytes(bytes.fromhex(ending["result"]))
        return command.json("triage", tmp_path, code=code)

    return of


@pytest.mark.parametrize(
    ("scenario", "suspect"),
    [("pipeline_that_waits_for_its_last_stage", 2), ("batch_that_one_rank_left_out", 1)],
)
def test_flight_records_of_batches_name_the_rank_that_stayed_away(
    triage_records, scenario, suspect
):
    root = triage_records(scenario, code=1)["root_cause"]
    assert (root["cause"], root["suspects"]) == ("hang", [suspect])


def test_flight_records_of_batches_that_finished_show_no_failure(triage_records):
    assert triage_records("healthy_batches", code=0)["findings"] == []
