"""The script that scores `triage` and `classify`, on a repository of its own."""

import json
import sys

from support.logs import KEY_ERROR, OOM, slurm_cancelled
from support.processes import ROOT, run


def test_it_clones_each_log_and_counts_each_sort_of_mistake(tmp_path):
    repository = tmp_path / "remote/owner/jobs"
    repository.mkdir(parents=True)
    logs = {
        "right.out": (KEY_ERROR, ["exception"], ["fix"]),
        "harmful.out": (slurm_cancelled("DUE TO PREEMPTION "), ["crash"], ["unknown"]),
        "missed.out": ("start", ["crash"], ["unknown"]),
        "alarm.out": (OOM, [], []),
    }
    for name, (text, _, _) in logs.items():
        (repository / name).write_text(f"{text}\n")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Add logs"]):
        run(*git, *step)
    source = {"repository": "owner/jobs", "commit": run(*git, "rev-parse", "HEAD").stdout.strip()}
    labels = [
        {"source": source | {"path": name}, "causes": causes, "actions": actions, "tolerated": []}
        for name, (_, causes, actions) in logs.items()
    ]
    lines = [{"text": OOM, "kind": kind} for kind in ("out_of_memory", "hardware", None)]
    for name, cases in {"logs": labels, "lines": lines}.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, cases)))

    options = [f"--{name}={tmp_path / name}" for name in ("clones", "remote", "logs", "lines")]
    printed = run(sys.executable, ROOT / "benchmarks/accuracy/score.py", *options).stdout

    assert [line.partition(" (")[0] for line in printed.splitlines()] == [
        "lines read rightly: 1 of 3",
        "failures' lines with the right kind: 1 of 2",
        "harmless lines taken for a failure: 1 of 1",
        "failed jobs with the right cause: 1 of 3",
        "failed jobs with a right action: 1 of 3",
        "failed jobs with a harmful action: 1 of 3",
        "failed jobs called healthy: 1 of 3",
        "healthy logs with a false alarm: 1 of 1",
    ]
