"""How often `triage` and `classify` agree with the labels that lie beside this file."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import enforce

HERE = Path(__file__).parent
SPENDS_A_NODE = ("requeue", "replace_node")
Case = dict[str, Any]


def cases_in(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def log_of(source: dict[str, str], clones: Path, remote: str) -> bytes:
    clone = clones / source["repository"].replace("/", "+")
    if not clone.exists():
        address = f"{remote}/{source['repository']}"
        subprocess.run(
            ["git", "clone", "-q", "--bare", "--filter=blob:none", address, clone], check=True
        )
    return subprocess.check_output(
        ["git", "-C", clone, "show", f"{source['commit']}:{source['path']}"]
    )


def root_causes(cases: list[Case], clones: Path, remote: str) -> list[Case | None]:
    with tempfile.TemporaryDirectory() as jobs:
        for number, case in enumerate(cases):
            log = Path(jobs, str(number), Path(case["source"]["path"]).name)
            log.parent.mkdir()
            log.write_bytes(log_of(case["source"], clones, remote))
        command = [sys.executable, "-m", "enforce", "triage", "--each", "--json", jobs]
        lines = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout.splitlines()
    return [json.loads(line)["root_cause"] for line in lines]


def marks_of_a_log(case: Case, root: Case | None) -> dict[str, bool]:
    if not case["causes"]:
        return {
            "healthy logs with a false alarm": bool(root and root["cause"] not in case["tolerated"])
        }
    action = root and root["action"]
    return {
        "failed jobs with the right cause": bool(root and root["cause"] in case["causes"]),
        "failed jobs with a right action": action in case["actions"],
        "failed jobs with a harmful action": action in SPENDS_A_NODE
        and action not in case["actions"],
        "failed jobs called healthy": root is None,
    }


def marks_of_a_line(case: Case) -> dict[str, bool]:
    found = enforce.classify(case["text"])
    if case["kind"] is None:
        is_right = found is None
        return {"lines read rightly": is_right, "harmless lines taken for a failure": not is_right}
    is_right = found is not None and found.kind == case["kind"]
    return {"lines read rightly": is_right, "failures' lines with the right kind": is_right}


def print_shares(marks: list[dict[str, bool]]) -> None:
    totals = Counter(name for each in marks for name in each)
    for name, total in totals.items():
        count = sum(each.get(name, False) for each in marks)
        print(f"{name}: {count} of {total} ({count / total:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--clones",
        type=Path,
        help="where to keep the logs' repositories; without it, only the lines are scored",
    )
    parser.add_argument("--remote", default="https://github.com", help="where to clone them from")
    parser.add_argument("--logs", type=Path, default=HERE / "whole_logs.jsonl")
    parser.add_argument("--lines", type=Path, default=HERE / "lines.jsonl")
    arguments = parser.parse_args()
    print_shares(list(map(marks_of_a_line, cases_in(arguments.lines))))
    if arguments.clones:
        cases = cases_in(arguments.logs)
        roots = root_causes(cases, arguments.clones, arguments.remote)
        print_shares([marks_of_a_log(*pair) for pair in zip(cases, roots, strict=True)])


if __name__ == "__main__":
    main()
