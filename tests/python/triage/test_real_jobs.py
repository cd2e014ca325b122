"""The logs of real torchrun jobs on gloo, of three ranks."""

import gzip
import json
import sys
from functools import cache
from pathlib import Path

import pytest

from support.processes import run

pytestmark = pytest.mark.full

PROGRAM = Path(__file__).with_name("failing_job.py")


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A job's folder, and its launcher's output."""
    pytest.importorskip("torch")

    @cache
    def failing_by(how):
        folder = tmp_path_factory.mktemp(how)
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        options = ["--nproc-per-node=3", "--local-addr=127.0.0.1"]
        options += ["--tee=3", "--log-dir=logs"] * (how == "guard")
        env = {"GLOO_SOCKET_IFNAME": "lo"}
        return folder, run(*launcher, *options, PROGRAM, how, cwd=folder, env=env, returncode=1)

    return failing_by


@pytest.mark.parametrize(
    ("how", "cause", "action"),
    [
        ("exception", "exception", "fix"),
        ("segfault", "crash", "unknown"),
        ("kill", "killed", "unknown"),
        ("stuck", "hang", "unknown"),
        ("mismatch", "collective_mismatch", "fix"),
        ("loader", "killed", "unknown"),
        ("recovered", "exception", "fix"),
        ("guard", "gpu_error", "resize"),
    ],
)
def test_the_cause_and_the_rank_are_found(triage, job, how, cause, action):
    log = job(how)[1].stderr
    root = triage(log)["root_cause"]
    assert (root["cause"], root["action"], root["rank"]) == (cause, action, 1), log
    assert root["suspects"] == [1]


@pytest.mark.parametrize(("how", "cause"), [("stuck", "hang"), ("mismatch", "collective_mismatch")])
def test_gloos_flight_records_name_the_rank_that_a_log_does_not(triage, job, how, cause):
    timed_out = "RuntimeError: Timed out waiting 3000ms for recv operation to complete"
    root = triage([timed_out], *job(how)[0].glob("trace_*"))["root_cause"]
    assert (root["cause"], root["suspects"]) == (cause, [1])


def test_running_out_of_memory_just_before_a_bug_is_told_as_recovered(triage, job):
    root, *others = triage(job("recovered")[1].stderr)["findings"]
    assert root["summary"] == "ValueError: the labels do not fit"
    assert {each["recovered"] for each in others if each["kind"] == "out_of_memory"} == {True}


def test_a_folder_of_logs_gives_the_rank_that_the_ranks_agreed_on(command, job):
    report = command.json("triage", job("guard")[0] / "logs", code=1)
    root = report["root_cause"]
    assert (report["format"], root["code"], root["rank"]) == (1, 2, 1)
    assert root["file"].endswith("/1/stderr.log")
    assert (root["ranks"], root["location"]["file"]) == ([0, 1, 2], str(PROGRAM))


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def in_journal(line):
    return json.dumps({"_CMDLINE": "train --on KeyError:", "MESSAGE": list(line.encode())})


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "colour": each_line(lambda line: "\x1b[1;31m" + line.replace("Error", "\x1b[0mError")),
    "timestamps": each_line(lambda line: "2026-01-05T10:11:12.123456Z " + line),
    "kubernetes": each_line(lambda line: "2026-01-05T10:11:12.123456789Z stderr F " + line),
    "progress bars": each_line(lambda line: " 10%|#  | 1/10\r 20%|## | 2/10\r" + line),
    "docker": each_line(lambda line: json.dumps({"log": f"\x1b[31m{line}\n", "time": 1.5})),
    "journald": each_line(in_journal),
    "stray bytes": lambda text: b"\xff\x00\x00\x00\xc3" + text.encode().replace(b"\n", b"\n\x80"),
    "leading nuls": lambda text: bytes(3 * 2**20) + text.encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("how", ["guard", "exception", "segfault", "mismatch"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_variants_of_a_log_give_the_same_result(triage, job, how, variant):
    log = job(how)[1].stderr
    clean, changed = triage(log), triage(VARIANTS[variant](log))
    for report in (clean, changed):
        for finding in (report["root_cause"], *report["findings"]):
            del finding["text"], finding["time"]
    assert changed == clean
