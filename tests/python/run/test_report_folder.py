"""The report folder, which users fill with their own files, and share among attempts and jobs."""

import json
import os
import signal
import stat
import subprocess

import pytest

from enforce._run import folder
from support.compilers import in_full
from support.jobs import PATIENCE, children_of, is_alive, python, shell, wait_until
from support.processes import run

XID = "NVRM: Xid (PCI:0000:3b:00): 79, pid=1234, name=python, GPU has fallen off the bus."
STEP = {"SLURM_JOB_ID": 7, "SLURM_STEP_ID": 0}
NO_VERDICT = "from enforce._run import verdict; verdict._reach = lambda *_: None"


def test_only_its_owner_can_read_a_report_while_the_job_runs_or_afterwards(jobs):
    def open_to_others():
        paths = (jobs.report, *jobs.report.rglob("*"))
        return [
            path for path in paths if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o77
        ]

    wrapper = jobs.start(*python("print('step 1', flush=True); input(); 1 / 0"), umask=0)
    wait_until(lambda: list(jobs.report.glob("*/output.log")))
    assert open_to_others() == []

    wrapper.communicate(b"\n")
    assert jobs.root_cause("cause") == ("exception",)
    assert open_to_others() == []


def test_an_earlier_attempt_and_the_users_own_files_play_no_part(jobs, command):
    jobs.run(*python("import absent"), returncode=1)
    mine = jobs.script("report/old.log", XID)

    jobs.run(*shell("kill -SEGV $$"), returncode=-signal.SIGSEGV)
    assert jobs.root_cause("cause") == ("crash",)
    jobs.run("true")

    assert {path.name for path in jobs.report.iterdir()} == {".earlier", mine.name}
    assert len(list(jobs.report.glob(".earlier/*/run.json"))) == 2
    mine.write_text("all is well\n")
    command("triage", jobs.report, code=0)


def test_the_users_files_stay_though_they_have_our_names(jobs):
    names = ["verdict.json", "run.json", ".earlier/notes", "node-7/run.json"]
    names += [f".earlier/{number}/run.json" for number in range(folder.MOST_EARLIER + 2)]
    for name in names:
        (jobs.report / name).parent.mkdir(parents=True, exist_ok=True)
        (jobs.report / name).write_text('{"mine": 1}')

    told = jobs.run(*python("1 / 0"), returncode=1).stderr
    (ours,) = jobs.report.glob("*/verdict.json")
    assert f"its report is in {ours.parent}\n" in told
    jobs.run("true")

    assert {(jobs.report / name).read_text() for name in names} == {'{"mine": 1}'}


def test_only_the_last_few_attempts_are_kept_and_a_note_left_in_one_stays(jobs):
    patch = f"from enforce._run import folder; folder.MOST_EARLIER = 2\n{NO_VERDICT}"
    jobs.run("false", patch=patch, returncode=1)
    (first,) = jobs.report.iterdir()
    (first / "notes.txt").write_text("mine")

    for _ in range(4):
        jobs.run("false", patch=patch, returncode=1)

    assert len(list(jobs.report.glob(".earlier/*/run.json"))) == 2
    assert [path.read_text() for path in jobs.report.glob(".earlier/*/notes.txt")] == ["mine"]


def test_only_the_last_few_temporary_reports_are_kept(tmp_path, enforce_command):
    mine = tmp_path / "enforce-run-my_notes/verdict.json"
    mine.parent.mkdir()
    mine.write_text("mine")

    for code in range(1, folder.MOST_TEMPORARY + 3):
        job = shell(f"exit {code}")
        run(*enforce_command, "run", *job, env={"TMPDIR": tmp_path}, returncode=code)

    kept = {json.loads(path.read_text())["exit_code"] for path in tmp_path.glob("*/*/run.json")}
    assert kept == set(range(3, folder.MOST_TEMPORARY + 3))
    assert len(list(tmp_path.iterdir())) == folder.MOST_TEMPORARY + 1
    assert mine.read_text() == "mine"


def test_jobs_that_ran_together_all_keep_their_temporary_reports(tmp_path, enforce_command):
    command = [*enforce_command, "run", *shell("echo; read line; exit 1")]
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options["env"] = os.environ | {"TMPDIR": str(tmp_path)}
    wrappers = [subprocess.Popen(command, **options) for _ in range(folder.MOST_TEMPORARY + 2)]
    for wrapper in wrappers:
        wrapper.stdout.readline()

    for wrapper in wrappers:
        wrapper.communicate(b"\n")

    assert len(list(tmp_path.glob("*/verdict.json"))) == len(wrappers)


@pytest.mark.parametrize(
    "variables",
    [{}, {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": 29500, "RANK": 0}],
    ids=["alone", "each a rank 0"],
)
def test_two_jobs_at_once_each_get_their_own_verdict(jobs, variables):
    options = {"options": ["--exit", "fix=93", "--exit", "replace_node=76"], "env": variables}
    wrappers = [
        jobs.start(*shell(f"echo; read line; echo '{XID}'; exit 1"), **options),
        jobs.start(*python("print(flush=True); input(); {}['lr']"), **options),
    ]
    for wrapper in wrappers:
        wrapper.stdout.readline()

    told = [wrapper.communicate(b"\n")[1].decode() for wrapper in wrappers]

    assert [wrapper.returncode for wrapper in wrappers] == [76, 93]
    places = [each.partition("its report is in ")[2].splitlines()[0] for each in told]
    verdicts = [
        json.loads(jobs.folder.joinpath(each, "verdict.json").read_text()) for each in places
    ]
    assert [each["root_cause"]["cause"] for each in verdicts] == ["hardware", "exception"]


def test_nodes_that_share_a_job_id_reach_one_verdict(jobs):
    options = ["--job-id", "train-7", "--exit", "fix=93"]
    cause = jobs.start(*python("print(flush=True); input(); {}['lr']"), options=options)
    bystander = jobs.start(*shell("echo; read line; exit 1"), options=options)
    for wrapper in (cause, bystander):
        wrapper.stdout.readline()

    cause.stdin.write(b"\n")
    cause.stdin.flush()
    wait_until(lambda: any(record["ended"] for record in jobs.records))
    bystander.communicate(b"\n")

    assert (cause.wait(PATIENCE), bystander.returncode) == (93, 93)


@pytest.mark.parametrize(
    ("first", "second", "options", "action"),
    [
        (STEP, STEP | {"SLURM_RESTART_COUNT": 1}, [], "fix"),
        ({}, {}, ["--job-id", "train-7"], "fix"),
        (STEP, STEP | {"SLURM_STEP_ID": 1}, [], "requeue"),
        (STEP, STEP | {"SLURM_JOB_ID": 8, "SLURM_RESTART_COUNT": 1}, [], "requeue"),
        ({}, {}, [], "requeue"),
    ],
    ids=["requeued", "one job id", "the next step", "another job", "nothing in common"],
)
def test_a_failure_that_a_requeue_did_not_cure_is_to_be_fixed(
    jobs, command, first, second, options, action
):
    job = python("print('step 120 loss 2.3', flush=True); raise TimeoutError('no batch came')")
    jobs.run(*job, env=first, options=options, returncode=1)
    assert jobs.root_cause("cause", "action") == ("hang", "requeue")

    jobs.run(*job, env=second, options=options, returncode=1)

    assert jobs.root_cause("cause", "action") == ("hang", action)
    assert command.json("triage", jobs.report, code=1)["root_cause"] == jobs.verdict["root_cause"]


def test_a_node_that_starts_late_keeps_the_failure_of_its_own_step(jobs):
    jobs.run(*python("import absent"), env=STEP | {"SLURM_PROCID": 0}, returncode=1)
    jobs.run("false", env=STEP | {"SLURM_PROCID": 1}, returncode=1)
    assert jobs.root_cause("cause", "rank") == ("setup", 0)

    jobs.run("false", env=STEP | {"SLURM_RESTART_COUNT": 1}, returncode=1)
    assert jobs.root_cause("cause") == ("unknown",)


@pytest.mark.parametrize("all_are_killed", [in_full(False), True])
@pytest.mark.usefixtures("real_command")
def test_a_wrapper_that_is_killed_leaves_what_was_printed_and_is_cut_off(
    jobs, command, all_are_killed
):
    wrapper = jobs.start(*shell("echo 'cannot reach the data server'; exec sleep 600"))
    wrapper.stdout.readline()
    children = children_of(wrapper.pid)

    if all_are_killed:  # as by a scheduler
        wait_until(lambda: "data server" in jobs.stored)
        for pid in (wrapper.pid, *children):
            os.kill(pid, signal.SIGSTOP)
        for pid in children:
            os.kill(pid, signal.SIGKILL)
    wrapper.kill()
    wait_until(lambda: not any(map(is_alive, children)))

    (log,) = jobs.report.glob("*/output.log")
    assert log.read_text().endswith("cannot reach the data server\n")
    verdict = command.json("triage", jobs.report, code=3)
    assert verdict["outcome"] == "cut_off"
    assert "No failure" not in command("triage", jobs.report, code=3)
