"""Scripts read stored verdicts, so every key that one had keeps its place and its meaning."""

import json
from pathlib import Path

import pytest

from enforce._diagnose.diagnosis import diagnose
from enforce._verdict import verdict_on

FOLDER = Path(__file__).with_name("triage_format_1")
PROSE = {"summary", "hint", "message"}


@pytest.mark.parametrize(
    ("log", "name"), [("out_of_memory.log", "first_release.json"), ("job.log", "verdict.json")]
)
def test_a_log_still_gives_its_stored_verdict(monkeypatch, log, name):
    monkeypatch.chdir(FOLDER)
    stored, today = json.loads(Path(name).read_text()), verdict_on(diagnose([log])).to_dict()
    assert today.keys() >= stored.keys()
    assert (today["format"], today["unread"]) == (stored["format"], stored["unread"])
    assert today["root_cause"] == today["findings"][0]
    for then, now in zip(stored["findings"], today["findings"], strict=True):
        assert now.keys() >= then.keys()
        assert all(now[key] == then[key] for key in then.keys() - PROSE), (then, now)


def test_a_stored_verdict_beside_the_logs_is_not_read_as_one(tmp_path):
    for name in ("first_release.json", "verdict.json"):
        (tmp_path / name).write_bytes((FOLDER / name).read_bytes())
    (tmp_path / "job.log").write_text("step 1 loss 2.31\n")
    verdict = diagnose([str(tmp_path)])
    assert (verdict.findings, verdict.unread) == ([], {})
