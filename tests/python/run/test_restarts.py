"""Real jobs that torchrun restarts once, read from their log, from --log-dir and by enforce run."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.jobs import Jobs, own_output
from support.ranks import ENVIRONMENT

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")

PROGRAM = Path(__file__).with_name("restarted_job.py")
# With --log-dir the wrapper hears nothing of the ranks, and has only what they recorded.
READINGS = pytest.mark.parametrize(
    ("has_log_dir", "name"),
    [(False, "job.log"), (False, "report"), (True, "logs"), (True, "report")],
    ids=["plain log", "enforce run", "log dir", "enforce run with a log dir"],
)


@pytest.fixture(scope="module")
def restarted(tmp_path_factory):
    """A job's wrapper, and its stderr."""

    @cache
    def run(first, second, has_log_dir):
        jobs = Jobs(tmp_path_factory.mktemp(first))
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        launcher += ["--local-addr=127.0.0.1", "--nproc-per-node=2", "--max-restarts=1"]
        launcher += ["--log-dir=logs", "--redirects=3"] * has_log_dir
        code = 0 if second == "well" else 1
        done = jobs.run(*launcher, PROGRAM, first, second, env=ENVIRONMENT, returncode=code)
        jobs.script("job.log", own_output(done.stderr))
        return jobs, done.stderr

    return run


@READINGS
@pytest.mark.parametrize(
    ("first", "second", "cause", "action"),
    [
        ("ecc", "busy", "hardware", "replace_node"),
        ("fault", "fault", "gpu_error", "fix"),
        ("hang", "hang", "hang", "fix"),
    ],
)
@pytest.mark.full
def test_the_earlier_attempt_decides_the_action(
    restarted, command, first, second, cause, action, has_log_dir, name
):
    jobs, _ = restarted(first, second, has_log_dir)

    root = command.json("triage", jobs.folder / name, code=1)["root_cause"]

    assert (root["cause"], root["action"]) == (cause, action)
    if name == "report":
        assert jobs.verdict["root_cause"] == root
        assert root["hosts"] == [os.uname().nodename] * (cause == "hardware")


@READINGS
@pytest.mark.full
def test_a_card_that_failed_is_named_though_the_restart_succeeds(
    restarted, command, has_log_dir, name
):
    jobs, _ = restarted("ecc", "well", has_log_dir)

    verdict = command.json("triage", jobs.folder / name, code=0)

    card = verdict["findings"][0]
    assert (verdict["root_cause"], card["cause"]) == (None, "hardware")
    assert "This card failed" in command("triage", jobs.folder / name, code=0)


@pytest.mark.full
def test_the_wrapper_tells_of_that_card(restarted):
    jobs, printed = restarted("ecc", "well", True)

    assert "This card failed" in printed
    assert jobs.verdict["outcome"] == "finished"
    assert jobs.verdict["findings"][0]["hosts"] == [os.uname().nodename]


def test_the_wrapper_says_nothing_of_a_restart_that_no_card_caused(jobs):
    script = 'RANK=0 TORCHELASTIC_RESTART_COUNT=0 "$0" -c "1 / 0" 2> /dev/null; true'

    assert jobs.run("sh", "-c", script, sys.executable).stderr == ""
    assert list(jobs.report.iterdir()) == []
