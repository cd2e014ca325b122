"""The recipes in examples/schedulers: on a real Slurm, and by the rules of the Kubernetes Job."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support.compilers import in_full
from support.jobs import ONCE_READY, Jobs, python, shell, wait_until
from support.processes import ROOT
from support.slurm import NODE, one_node_slurm

RECIPES = ROOT / "examples/schedulers"
BAD_CARD = shell("echo 'NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.'; exit 1")
BUG = python("{}['learning_rate']")
TIMES_OUT = "echo step 120 loss 2.3; echo 'TimeoutError: no batch came'; exit 1"
# From another process, since the job's own signal to its parent is meant for the wrapper's caller.
STOPPED = shell("echo step 120 loss 2.3; /bin/kill -TERM $PPID; exec sleep 60")
ON_ANOTHER_NODE = shell(
    "echo '(train pid=41, ip=192.0.2.7) RuntimeError: CUDA error: uncorrectable ECC error "
    "encountered'; exit 1"
)


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    with one_node_slurm(tmp_path_factory.mktemp("slurm")) as slurm:
        yield slurm


def submit(slurm, folder, *job, options=()):
    return slurm("sbatch", "--parsable", *options, RECIPES / "train.sbatch", *job, cwd=folder)


def settled(slurm, number, **wanted):
    """The job, once it has these fields, or has ended."""

    def look():
        job = slurm.job(number)
        has_ended = job["JobState"] in ("COMPLETED", "FAILED")
        return (has_ended or (wanted and wanted.items() <= job.items())) and job

    return wait_until(look)


@pytest.mark.full
def test_slurm_stops_a_job_that_has_a_bug(slurm, tmp_path):
    job = settled(slurm, submit(slurm, tmp_path, *BUG))

    assert (job["JobState"], job["Restarts"], job["ExitCode"]) == ("FAILED", "0", "1:0")
    assert "Root cause: KeyError" in Path(job["StdOut"]).read_text()


@pytest.mark.full
def test_slurm_stops_a_job_that_got_sigterm_for_no_known_reason(slurm, tmp_path):
    job = settled(slurm, submit(slurm, tmp_path, *STOPPED), JobState="PENDING", Restarts="1")

    assert (job["JobState"], job["Restarts"]) == ("FAILED", "0")


@pytest.mark.full
def test_slurm_stops_a_job_that_fails_in_the_same_way_after_a_requeue(slurm, tmp_path):
    number = submit(slurm, tmp_path, *shell(TIMES_OUT))
    settled(slurm, number, JobState="PENDING", Restarts="1")

    slurm("scontrol", "update", f"JobId={number}", "StartTime=now+2")

    job = settled(slurm, number, JobState="PENDING", Restarts="2")
    assert (job["JobState"], job["Restarts"]) == ("FAILED", "1")
    assert "What to do: Fix this first" in Path(job["StdOut"]).read_text()


@pytest.mark.full
def test_slurm_requeues_a_job_that_timed_out_and_judges_its_next_attempt_alone(slurm, tmp_path):
    script = f'[ "$SLURM_RESTART_COUNT" ] || {{ {TIMES_OUT}; }}; exit 9'
    number = submit(slurm, tmp_path, *shell(script))
    assert settled(slurm, number, JobState="PENDING", Restarts="1")["ExcNodeList"] == "(null)"

    slurm("scontrol", "update", f"JobId={number}", "StartTime=now+2")  # and not in two minutes

    job = settled(slurm, number)
    assert (job["JobState"], job["Restarts"], job["ExitCode"]) == ("FAILED", "1", "9:0")


@pytest.mark.full
def test_slurm_keeps_a_job_off_a_bad_node(slurm, tmp_path):
    number = submit(slurm, tmp_path, *BAD_CARD)

    job = settled(slurm, number, JobState="PENDING", ExcNodeList=NODE)

    assert (job["JobState"], job["Restarts"], job["ExcNodeList"]) == ("PENDING", "1", NODE)
    slurm("scancel", number)


@pytest.mark.parametrize("job", [shell(TIMES_OUT), BAD_CARD], ids=["requeue", "replace_node"])
@pytest.mark.full
def test_slurm_requeues_one_task_of_an_array_and_not_the_others(slurm, tmp_path, job):
    # The last task takes the array's own number, and fails once the first has finished.
    script = """
        [ "$SLURM_JOB_ID" = "$SLURM_ARRAY_JOB_ID" ] || exit 0
        until [ -e go ]; do sleep 0.1; done
        exec "$@"
    """
    array = submit(slurm, tmp_path, *shell(script), "sh", *job, options=["--array=0-1"])
    wait_until(lambda: slurm("squeue", "-h", "-t", "CD", "-j", f"{array}_0", returncode=None))
    (tmp_path / "go").touch()

    wanted = {"ExcNodeList": NODE} if job is BAD_CARD else {}
    assert (
        settled(slurm, f"{array}_1", JobState="PENDING", Restarts="1", **wanted)["Restarts"] == "1"
    )
    first = slurm.job(f"{array}_0")
    assert (first["JobState"], first["Restarts"]) == ("COMPLETED", "0")
    slurm("scancel", array)


@pytest.mark.full
def test_slurms_usr1_reaches_the_job_once(slurm, tmp_path):
    source = """
        import signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        open("ready", "w")
        signal.sigwait([signal.SIGUSR1])
        print("saved", signal.sigtimedwait([signal.SIGUSR1], 1))
    """
    number = submit(slurm, tmp_path, *python(source))
    wait_until((tmp_path / "ready").exists)

    slurm("scancel", "--signal=USR1", number)

    job = settled(slurm, number)
    assert (job["JobState"], Path(job["StdOut"]).read_text()) == ("COMPLETED", "saved None\n")


@pytest.mark.full
def test_around_srun_the_ranks_are_found_though_they_are_not_our_children(slurm, tmp_path):
    source = """
        import os, time
        def load(): time.sleep(600)
        open(os.environ["SLURM_PROCID"], "w")
        load() if os.environ["SLURM_PROCID"] == "2" else time.sleep(600)
    """
    patch = ONCE_READY.replace('os.path.exists("ready")', 'all(map(os.path.exists, "012"))')
    jobs = Jobs(tmp_path)
    command = jobs.command("srun", "-n3", *python(source), options=["--hang-after", 1], patch=patch)

    slurm(*command, cwd=tmp_path, returncode=124)

    assert jobs.root_cause("cause", "rank", "host") == ("hang", 2, NODE)


@pytest.mark.full
def test_a_batch_jobs_file_is_its_own_with_slurms_words_in_it(slurm, tmp_path):
    jobs = Jobs(tmp_path)
    job = shlex.join(jobs.command(*shell("echo step 120 loss 2.3; touch ready; exec sleep 600")))
    # Slurm signals every process, and the script must outlast the wrapper.
    number = slurm("sbatch", "--parsable", f"--wrap=trap : TERM; {job}", cwd=tmp_path)
    wait_until((tmp_path / "ready").exists)

    slurm("scancel", number)

    wait_until((jobs.report / "verdict.json").exists)
    assert jobs.verdict["set_aside"] == []
    assert "CANCELLED" in jobs.root_cause("text")[0]


@pytest.mark.full
def test_the_tasks_of_one_step_may_share_a_file(slurm, tmp_path):
    jobs = Jobs(tmp_path)
    job = jobs.command(*shell("echo CUDA error: out of memory; exit 1"))
    slurm("srun", "-n2", "--output=all.log", "--open-mode=append", *job, cwd=tmp_path, returncode=1)

    assert (jobs.root_cause("action"), jobs.verdict["set_aside"]) == (("resize",), [])


@pytest.mark.full
def test_slurm_requeues_a_job_whose_node_is_lost(tmp_path):
    with one_node_slurm(tmp_path) as slurm:  # its own, since the node stays down
        number = submit(slurm, tmp_path, *shell("touch ready; exec sleep 600"))
        wait_until((tmp_path / "ready").exists)

        slurm("scontrol", "update", f"NodeName={NODE}", "State=DOWN", "Reason=lost")

        job = settled(slurm, number, JobState="PENDING", Restarts="1")
    assert (job["JobState"], job["Restarts"]) == ("PENDING", "1")


class Pod:
    """The recipe's container, with a kubectl that notes what it is asked."""

    def __init__(self, folder):
        documents = pytest.importorskip("yaml").safe_load_all((RECIPES / "job.yaml").read_text())
        self.spec = next(documents)["spec"]
        self.folder = folder
        (folder / "kubectl").write_text('#!/bin/sh\necho "$@" >> asked\n')
        (folder / "kubectl").chmod(0o755)

    def start(self, *job):
        (container,) = self.spec["template"]["spec"]["containers"]
        path = f"{self.folder}:{Path(sys.executable).parent}:{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "NODE": "gpu-7", "TMPDIR": str(self.folder)}
        command = [*container["command"], *job]
        return subprocess.Popen(command, env=env, cwd=self.folder, stdout=subprocess.PIPE)

    def is_tried_again(self, code):
        (rule,) = [each for each in self.spec["podFailurePolicy"]["rules"] if "onExitCodes" in each]
        assert (rule["action"], rule["onExitCodes"]["operator"]) == ("FailJob", "NotIn")
        return code in rule["onExitCodes"]["values"]


@pytest.mark.parametrize(
    ("job", "is_tried_again", "asked"),
    [
        (BUG, False, ""),
        in_full(STOPPED, False, ""),
        in_full(shell(TIMES_OUT), True, ""),
        in_full(ON_ANOTHER_NODE, True, ""),
        (BAD_CARD, True, "label node gpu-7 gpu-fault=true --overwrite\n"),
    ],
    ids=["fix", "unknown", "requeue", "another node", "replace_node"],
)
def test_the_kubernetes_job_stops_retries_or_avoids_the_node(tmp_path, job, is_tried_again, asked):
    pod = Pod(tmp_path)
    (tmp_path / "asked").touch()

    with pod.start(*job) as container:
        container.communicate()

    assert container.returncode != 0
    assert pod.is_tried_again(container.returncode) == is_tried_again
    assert (tmp_path / "asked").read_text() == asked


def test_a_pod_that_is_deleted_lets_its_job_save(tmp_path):
    script = "trap 'echo saved; exit 0' TERM; echo ready; while sleep 0.05; do :; done"
    with Pod(tmp_path).start(*shell(script)) as container:
        container.stdout.readline()

        container.terminate()

        assert (container.communicate()[0], container.returncode) == (b"saved\n", 0)
