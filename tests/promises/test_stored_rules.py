"""A user's rule file must mean the same in every later release. Never rewrite it."""

import json
import sys
from pathlib import Path

import pytest

from support.processes import run

RULES = Path(__file__).with_name("rules_format_1") / "rules.toml"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "ERROR KV cache of GPU 3 is full (512 blocks)",
            {
                "kind": "out_of_memory",
                "library": "cuda",
                "device": 3,
                "summary": "The KV cache is full.",
                "hint": "Lower the longest sequence.",
            },
        ),
        (
            "the arena has vanished while running gather",
            {"code": 719, "recovery": "replace_device", "kernel": "gather"},
        ),
        ("scratchfs: lost server", {"cause": "storage", "action": "requeue"}),
        ("batch probe: CUDA out of memory", None),
    ],
)
def test_a_stored_rule_file_gives_the_same_verdicts(line, expected):
    command = [sys.executable, "-m", "enforce", "triage", "--json", "--rules", RULES]
    done = run(*command, input=f"{line}\n", returncode=int(expected is not None))
    root = json.loads(done.stdout)["root_cause"]
    assert (root and {key: root[key] for key in expected}) == expected
