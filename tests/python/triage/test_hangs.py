"""Whom the ranks were waiting for."""

import json
import os
import pickle

import pytest

from support.logs import KEY_ERROR, LOST_PEER, traceback, watchdog, worker_ended


def blame(report):
    root = report["root_cause"]
    return root["cause"], root["suspects"], root["rank"]


def test_the_rank_that_did_not_time_out_is_the_suspect(triage):
    assert blame(triage([watchdog(rank) for rank in (0, 1, 3)])) == ("hang", [2], 2)


def test_a_slow_rank_that_finds_its_peers_gone_is_the_suspect(triage):
    assert blame(triage([watchdog(0), *traceback(LOST_PEER, 1)])) == ("hang", [1], 1)


def test_a_few_time_outs_accuse_nobody(triage):
    assert blame(triage([watchdog(0), watchdog(7)])) == ("hang", [], None)


def test_the_rank_in_another_collective_is_the_suspect(triage):
    lines = [watchdog(0), watchdog(1, "BROADCAST"), watchdog(2)]
    assert blame(triage(lines)) == ("collective_mismatch", [1], 1)


def test_collectives_of_different_numbers_are_no_mismatch(triage):
    assert blame(triage([watchdog(0), watchdog(1, "BROADCAST", 90)]))[0] == "hang"


def test_the_rank_that_enqueued_less_is_the_suspect(triage):
    told = "[rank{0}]:[PG ID 0 PG GUID 0(default_pg) Rank {0}] Last enqueued NCCL work: {1}, last"
    lines = [watchdog(0), *(told.format(rank, 6 if rank == 2 else 7) for rank in range(4))]
    assert blame(triage(lines)) == ("hang", [2], 2)


def test_the_numbers_of_messages_are_not_compared_with_those_of_collectives(triage):
    told = "[rank{0}]:[PG ID 0 PG GUID 0(default_pg) Rank {0}] Last enqueued NCCL work: {1}, last"
    lines = [watchdog(0, "RECV", 2), told.format(0, 2), told.format(1, 7)]
    assert blame(triage(lines)) == ("hang", [], None)


def test_pytorchs_own_comparison_of_collectives_names_the_odd_rank(triage):
    told = "Rank {} is running collective: CollectiveFingerPrint(SequenceNumber=3, OpType={})"
    lines = [
        f"RuntimeError: Detected mismatch between collectives on ranks. "
        f"{told.format(rank, 'ALLREDUCE')}, but {told.format(1, 'BROADCAST')}"
        for rank in (0, 2)
    ]
    assert blame(triage(lines)) == ("collective_mismatch", [1], 1)


def test_a_monitored_barrier_names_the_suspects(triage):
    line = "RuntimeError: [Rank 0]: Ranks 1, 3 failed to pass monitoredBarrier in 2000 ms"
    assert blame(triage([line])) == ("hang", [1, 3], None)


def dump(members, *entries):
    """Each entry is a group, a collective's number in it, and whether it finished."""
    return pickle.dumps(
        {
            "pg_config": {name: {"ranks": str(ranks)} for name, ranks in members.items()},
            "entries": [
                {
                    "process_group": (group, ""),
                    "collective_seq_id": number,
                    "profiling_name": "nccl:all_reduce",
                    "state": "completed" if is_done else "scheduled",
                }
                for group, number, is_done in entries
            ],
        },
        protocol=2,
    )


def test_a_rank_that_is_itself_held_up_is_no_suspect(triage_folder):
    groups = {"a": [0, 1], "b": [1, 2]}
    files = {
        "trace_0": dump(groups, ("a", 5, False)),
        "trace_1": dump(groups, ("a", 4, True), ("b", 9, False)),
        "trace_2": dump(groups, ("b", 8, True)),
    }
    assert blame(triage_folder(files)) == ("hang", [2], 2)


def test_the_rank_that_left_no_dump_is_the_suspect(triage_folder):
    files = {f"trace_{rank}": dump({"0": [0, 1, 2]}, ("0", 5, False)) for rank in (0, 2)}
    assert blame(triage_folder(files)) == ("hang", [1], 1)


def test_dumps_of_finished_collectives_are_no_failure(triage_folder):
    files = {f"trace_{rank}": dump({"0": [0, 1]}, ("0", 5, True)) for rank in (0, 1)}
    assert triage_folder(files, code=0)["findings"] == []


def test_a_pickle_runs_no_code(triage, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    report = triage(pickle.dumps({"entries": MakesAFolder()}), name="trace_0", code=2)
    assert "only plain data" in report["unread"][0]["reason"]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("trace", dump({}), "must end in its rank"),
        ("trace_0", dump({})[:-5], "cut short"),
        ("trace_0", pickle.dumps({"entries": [3]}), "not known"),
        ("model_0", pickle.dumps({"weights": []}), "not a dump"),
    ],
)
def test_a_bad_dump_is_named(triage, name, content, reason):
    assert reason in triage(content, name=name, code=2)["unread"][0]["reason"]


def run_record(*processes, exit_code=1, **fields):
    start = {"format": 1, "record": "enforce run", "host": "n1", "exit_code": exit_code}
    return json.dumps(start | {"processes": processes, **fields}).encode()


def raised(rank, exception, time):
    name, _, message = exception.partition(": ")
    told = {"type": name, "message": message, "traceback": "\n".join(traceback(exception))}
    return {"rank": rank, "host": f"n{rank}", "role": "rank", "time": time, "exception": told}


def stuck(rank, line, *, in_collective):
    return {
        "rank": rank,
        "role": "rank",
        "stack": [{"file": "train.py", "line": line, "function": "step"}],
        "stack_reason": "hang",
        "where": f"train.py:{line} in step",
        "in_collective": in_collective,
    }


def test_the_earliest_recorded_exception_of_any_node_is_the_cause(triage_folder):
    files = {
        "a/run.json": run_record(raised(0, LOST_PEER, 1.7e9), raised(1, "TypeError: x", 1.7e9 + 2)),
        "a/output.log": traceback("TypeError: x", 1),
        "b/run.json": run_record(raised(2, KEY_ERROR, 1.7e9 + 1)),
        ".earlier/output.log": ["CUDA error: 700"],
        "verdict.json": b'{"format": 1, "root_cause": {"text": "CUDA error: 700"}}',
    }
    report = triage_folder(files)
    root = report["root_cause"]
    assert (root["summary"], root["rank"], root["host"]) == (KEY_ERROR, 2, "n2")
    assert (root["time"], report["unread"]) == (1.7e9 + 1, [])


def test_a_recorded_hang_names_the_odd_rank_and_its_line(triage_folder, command, tmp_path):
    hang = {"time": 1.7e9, "silent_for": 60}
    files = {
        "a/run.json": run_record(stuck(0, 40, in_collective=True), hang=hang),
        "b/run.json": run_record(stuck(1, 38, in_collective=False), hang=hang),
        "b/output.log": [worker_ended(-9)],
    }
    assert blame(triage_folder(files)) == ("hang", [1], 1)
    assert "rank 1: train.py:38 in step" in command("triage", tmp_path, code=1)
    assert "another run would help. Start with rank 1.\n" in command.out


def test_what_a_signal_from_outside_made_the_job_raise_is_no_bug(triage_folder):
    received = [{"signal": "SIGTERM", "time": 1.7e9}]
    record = run_record(raised(1, "Preempted: saved step 7", 1.7e9 + 2), received=received)
    assert triage_folder({"a/run.json": record})["root_cause"]["cause"] == "stopped"


def test_a_command_that_exited_with_0_did_not_fail(triage_folder):
    files = {"a/run.json": run_record(exit_code=0), "a/output.log": traceback(KEY_ERROR)}
    assert triage_folder(files, code=0)["findings"][0]["recovered"]
