"""A baseline that a release wrote goes on holding, and its JSON report keeps every key."""

import json
import sys
from pathlib import Path

import pytest

from support.processes import run

STORED = Path(__file__).with_name("lint_format_1")


def lint(*options, returncode):
    pytest.importorskip("tree_sitter_cuda", reason="the extra `lint` is not installed")
    command = [sys.executable, "-m", "enforce", "lint", "sample.cu", "--json", *options]
    return json.loads(run(*command, cwd=STORED, returncode=returncode).stdout)


def test_a_stored_baseline_still_accepts_its_findings():
    assert lint("--baseline", "baseline.json", returncode=0)["findings"] == []


def test_a_report_still_has_what_a_stored_one_has():
    stored, report = json.loads((STORED / "report.json").read_bytes()), lint(returncode=1)
    assert report["format"] == stored["format"]
    assert stored.keys() <= report.keys()
    for old, new in zip(stored["findings"], report["findings"], strict=True):
        assert old.items() <= (new | {"message": old["message"]}).items()
        assert new["message"]
