"""Real jobs whose ending is not the error that stands out in their log."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.jobs import ONCE_READY, PATIENCE, own_output, python, shell, wait_until
from support.ranks import ENVIRONMENT

HERE = Path(__file__).parent
HOST = os.uname().nodename
ECC = "CUDA error: uncorrectable ECC error encountered"
WORK = "".join(f"step {step} loss 0.{99 - step}\n" for step in range(30))


@pytest.fixture
def triage(jobs, command):
    """The verdict on a job's own output, with nothing that the wrapper recorded."""

    def on_output(printed):
        return command.json("triage", jobs.script("job.log", own_output(printed)), code=None)

    return on_output


def skip_without(package):
    if not find_spec(package):
        pytest.skip(f"{package} is not installed")


def cause_and_action(verdict):
    return verdict["root_cause"]["cause"], verdict["root_cause"]["action"]


@pytest.mark.parametrize(
    ("package", "program", "cause", "action"),
    [
        ("transformers", "trainer_job.py", "stopped", "unknown"),
        ("uvicorn", "served_job.py", "stopped", "unknown"),
        ("uvicorn", "served_job.py", "hang", "requeue"),
    ],
)
@pytest.mark.full
def test_an_exception_that_was_logged_and_outlived_is_not_the_cause(
    jobs, triage, package, program, cause, action
):
    skip_without(package)
    log = jobs.folder / "output"
    hang = {"options": ["--hang-after", 1], "patch": ONCE_READY} if cause == "hang" else {}
    env = ENVIRONMENT | {"PYTHONUNBUFFERED": 1}
    with log.open("w") as file:
        wrapper = jobs.start(
            sys.executable, HERE / program, env=env, stdout=file, stderr=file, **hang
        )
    wait_until(lambda: (jobs.folder / "ready").exists() or wrapper.poll() is not None)
    if cause == "stopped":
        wrapper.terminate()

    assert wrapper.wait(PATIENCE) == (124 if hang else -signal.SIGTERM), log.read_text()
    assert cause_and_action(jobs.verdict) == (cause, action)
    plain = triage(log.read_text())
    assert plain["root_cause"] is None
    assert [(each["cause"], each["recovered"]) for each in plain["findings"]] == [
        ("exception", True)
    ]


@pytest.mark.full
def test_a_lightning_rank_that_is_killed_is_no_fault_of_the_network(jobs, triage):
    skip_without("lightning")
    job = (sys.executable, HERE / "lightning_job.py", "notices")
    done = jobs.run(*job, env=ENVIRONMENT | {"MASTER_ADDR": "127.0.0.1"}, returncode=None)

    assert cause_and_action(jobs.verdict) == ("killed", "unknown")
    # Lightning looks at its children every 5 seconds, so mostly only the lost connection is logged.
    assert triage(done.stdout + done.stderr)["root_cause"]["action"] == "unknown"


@pytest.mark.full
def test_a_killed_rank_that_lightning_reports_is_found_in_the_plain_log_too(jobs, triage):
    skip_without("lightning")
    job = (sys.executable, HERE / "lightning_job.py", "waits")
    done = jobs.run(
        *job, env=ENVIRONMENT | {"MASTER_ADDR": "127.0.0.1"}, returncode=-signal.SIGKILL
    )

    for verdict in (jobs.verdict, triage(done.stdout + done.stderr)):
        assert cause_and_action(verdict) == ("killed", "unknown")


def test_a_bad_card_under_a_lone_python_is_this_hosts(jobs):
    jobs.run(*python(f"raise RuntimeError({ECC!r})"), returncode=1)

    assert jobs.root_cause("action", "hosts") == ("replace_node", [HOST])


@pytest.mark.parametrize(
    ("start", "job", "hosts"),
    [
        ("", ["./job.sh"], [HOST]),
        ("srun", ["./job.sh"], []),
        ("ssh n7", ["sh", "-e", "job.sh"], []),
        ("ssh n7", ["job.sh"], []),
        ("srun", ["env", "A=1", "sh", "outer.sh"], []),
    ],
)
def test_a_scripts_bad_card_is_this_hosts_unless_it_starts_work_elsewhere(jobs, start, job, hosts):
    scripts = {
        "app": f"echo '{ECC}' >&2; exit 1",
        "srun": 'exec "$@"',
        "ssh": 'shift; exec "$@"',
        "job.sh": f"{start} app",
        "outer.sh": "./job.sh",
    }
    for name, line in scripts.items():
        jobs.script(f"bin/{name}", f"#!/bin/sh\n{line}\n").chmod(0o755)
    folder = jobs.folder / "bin"
    cwd = jobs.folder if job == ["job.sh"] else folder

    jobs.run(*job, env={"PATH": f"{folder}:{os.environ['PATH']}"}, cwd=cwd, returncode=1)

    assert jobs.root_cause("action", "hosts") == ("replace_node", hosts)
    assert jobs.records[0]["is_on_one_node"] == bool(hosts)


def test_a_probe_that_failed_quietly_does_not_explain_a_later_exit(jobs):
    script = '"$0" -c "import missing" 2>/dev/null || true; exit 7'
    jobs.run(*shell(script), sys.executable, returncode=7)

    assert cause_and_action(jobs.verdict) == ("unknown", "unknown")


def test_nor_does_it_hide_the_bad_card_of_a_later_program(jobs):
    script = f'"$0" -c "import missing" 2>/dev/null || true; echo "{ECC}" >&2; exit 3'
    jobs.run(*shell(script), sys.executable, returncode=3)

    assert jobs.root_cause("cause") == ("hardware",)


@pytest.mark.parametrize(("steps", "action"), [(30, "requeue"), (0, "unknown")])
def test_an_unavailable_server_is_worth_another_run_only_after_work(jobs, triage, steps, action):
    done = jobs.run(sys.executable, HERE / "fetching_job.py", steps, returncode=1)

    for verdict in (jobs.verdict, triage(done.stdout + done.stderr)):
        assert cause_and_action(verdict) == ("network", action)


def test_a_warps_assert_is_to_be_fixed_however_long_the_job_had_worked(triage):
    dump = "coredump: Detected an exception of type CUDBG_EXCEPTION_WARP_ASSERT (12)\n"

    assert cause_and_action(triage(WORK + dump)) == ("gpu_error", "fix")
