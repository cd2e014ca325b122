"""A run.json that `enforce run` has left in a report folder gives its verdict in later releases."""

from pathlib import Path

import pytest

from enforce._diagnose.diagnosis import diagnose
from enforce._verdict import verdict_on

STORED = Path(__file__).with_name("run_report_1")


@pytest.mark.parametrize(
    ("name", "action", "rank"), [("exception", "fix", 1), ("hang", "unknown", 2)]
)
def test_a_stored_record_gives_its_verdict(name, action, rank):
    verdict = verdict_on(diagnose([str(STORED / f"{name}.json")])).to_dict()

    found = [verdict["root_cause"][key] for key in ("cause", "action", "rank", "host")]
    assert (found, verdict["unread"]) == ([name, action, rank, "node1"], [])


def test_a_stored_record_of_watched_calls_gives_its_verdict():
    verdict = verdict_on(diagnose([str(STORED.with_name("watch_report_1"))])).to_dict()

    root = verdict["root_cause"]
    assert (root["call"], root["action"], root["location"]["line"]) == (
        "cudaHostRegister",
        "fix",
        4,
    )
    assert [each["routine"] for each in verdict["failed_calls"]] == [None, "last_error"]
    assert (verdict["allocations"][0]["bytes"], verdict["unread"]) == (2 << 20, [])
