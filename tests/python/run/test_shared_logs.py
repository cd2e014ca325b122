"""A log file that other jobs write to gives no verdict, and one that a job has to itself does."""

import json
import shlex
import sys

import pytest

from enforce._run.output import holders
from support.compilers import in_full
from support.jobs import ONCE_READY
from support.logs import XID_79, slurm_cancelled
from support.processes import run

pytestmark = pytest.mark.usefixtures("real_command")

OUT_OF_MEMORY = "CUDA error: out of memory"
SCRIPTS = {
    # Whatever else is to happen does so between `ready` and `go`.
    "job": 'touch ready; until [ -e go ]; do sleep 0.01; done; eval "$END"',
    "await": 'until [ -e "$1" ]; do sleep 0.01; done',
    "other": './await ready; echo "$THEIRS"; touch go',
    "lasting_other": "./other; exec cat gate",
}


@pytest.fixture
def play(jobs):
    """Runs a line of shell in which $RUN stands for the wrapper. Gives the log."""

    def run_line(line, end, *, theirs=XID_79, options=(), patch=None, env=None):
        for name, text in SCRIPTS.items():
            jobs.script(name, f"#!/bin/sh\n{text}\n").chmod(0o755)
        wrapper = shlex.join(jobs.command(options=options, patch=patch))
        # A process that reads the gate lasts until the line is done.
        script = f"mkfifo gate; {line.replace('$RUN', wrapper)}\n: <> gate; wait"
        env = {"END": end, "THEIRS": theirs} | (env or {})
        run("sh", "-c", script, env=env, cwd=jobs.folder, returncode=None, timeout=600)
        return (jobs.folder / "all.log").read_text()

    return run_line


def assert_set_aside(jobs, log, sign):
    (aside,) = jobs.verdict["set_aside"]
    assert (aside["file"].rpartition("/")[2], sign in aside["reason"]) == ("output.log", True)
    assert jobs.root_cause("action", "hosts") == ("unknown", [])
    assert "hardware" not in [each["cause"] for each in jobs.verdict["findings"]]
    assert "why:      Its output may hold another job's lines" in log
    assert aside["reason"] in log


HOLDS, OPENS = "no part of this job", "the same log file"
APPENDS = '(./await ready; echo "$THEIRS" >> all.log; touch go) & $RUN ./job >> all.log 2>&1'
SHARED = {
    "another job appends": ("./lasting_other >> all.log & $RUN ./job >> all.log 2>&1", HOLDS),
    "one shell starts both": ("{ ./lasting_other & $RUN ./job; } > all.log 2>&1", HOLDS),
    "the shell becomes the wrapper": ("(./other & exec $RUN ./job) > all.log 2>&1", HOLDS),
    "another job comes later": (
        "(./await ready; ./lasting_other >> all.log) & $RUN ./job >> all.log 2>&1",
        HOLDS,
    ),
    "one line is appended": (APPENDS, OPENS),
    "a logger has opened it": (
        '(./await ready; exec 5>> all.log; echo "$THEIRS" >&5; touch go; exec cat gate) &'
        "$RUN ./job >> all.log 2>&1",
        "another process opened",
    ),
    "another job has only its errors there": (
        "{ sh -c './await ready; echo step 1; ./lasting_other >&2' > own.log & $RUN ./job; }"
        ">> all.log 2>&1",
        HOLDS,
    ),
    "the shell goes on to another job": ("($RUN ./job & ./other; wait) > all.log 2>&1", "log file"),
    "the shell prints": (
        '($RUN ./job & until [ -e ready ]; do sleep 0.01; done; echo "$THEIRS"; : > go; wait)'
        "> all.log 2>&1",
        "wrote while the job ran",
    ),
}


def quickly_only(names, *quick):
    assert set(quick) <= set(names)
    return [name if name in quick else in_full(name) for name in names]


@pytest.mark.parametrize(
    "name",
    quickly_only(SHARED, "one shell starts both", "one line is appended", "the shell prints"),
)
def test_lines_that_may_be_another_jobs_are_set_aside(jobs, play, name):
    line, sign = SHARED[name]
    log = play(line, "echo giving up; exit 3")

    assert XID_79 in jobs.stored
    assert_set_aside(jobs, log, sign)


@pytest.mark.parametrize(
    ("end", "theirs", "cause"),
    [
        ("ulimit -c 0; kill -ABRT $$", XID_79, "crash"),
        ("kill -KILL $$", OUT_OF_MEMORY, "killed"),
        (
            "/bin/kill -TERM $PPID; exec sleep 600",
            slurm_cancelled("DUE TO PREEMPTION "),
            "stopped",
        ),
        ("touch stuck; exec sleep 600", f"step 120 loss 2.3\n{XID_79}", "hang"),
    ],
    ids=["a signal", "a kill", "a stop", "a hang"],
)
@pytest.mark.full
def test_how_the_job_ended_is_still_told(jobs, play, command, end, theirs, cause):
    hang = {"options": ["--hang-after", 0.1], "patch": ONCE_READY.replace("ready", "stuck")}
    line = "(./lasting_other & echo $! > pid; exec $RUN ./job) >> all.log 2>&1; kill -0 $(cat pid)"
    log = play(f"{line} && touch spared", end, theirs=theirs, **hang if cause == "hang" else {})

    assert jobs.root_cause("cause") == (cause,)
    assert_set_aside(jobs, log, HOLDS)
    assert (jobs.folder / "spared").exists()
    assert command.json("triage", jobs.report, code=1) == jobs.verdict


@pytest.mark.parametrize(
    ("ours", "action"),
    [("KeyError('lr')", "fix"), in_full(f"OSError({OUT_OF_MEMORY!r})", "resize")],
)
def test_a_recorded_exception_keeps_its_verdict(jobs, play, ours, action):
    end = shlex.join(["exec", sys.executable, "-c", f"raise {ours}"])
    play("{ ./lasting_other & $RUN ./job; } >> all.log 2>&1", end)

    assert jobs.root_cause("action", "certainty", "hosts") == (action, "recorded", [])
    assert len(jobs.verdict["set_aside"]) == 1


@pytest.mark.full
def test_with_no_notice_from_the_kernel_the_offset_shows_a_writer_on_another_host(jobs, play):
    patch = "from enforce._run import system; system.watch_for_closing_writers = lambda _: None"

    assert_set_aside(jobs, play(APPENDS, "exit 3", patch=patch), OPENS)


FAILS = f"echo {OUT_OF_MEMORY} >&2; exit 1"
ALONE = {
    "a new file": "$RUN ./job > all.log 2>&1",
    "after an earlier job": 'echo "$THEIRS" > all.log; $RUN ./job >> all.log 2>&1',
    "each stream opened apart": "$RUN sh -c 'echo step 1; ./job' >> all.log 2>> all.log",
    "under nohup": "nohup sh -c 'echo start; \"$@\"; echo end' sh $RUN ./job >> all.log 2>&1",
    "a reader": ": > all.log; cat gate 3< all.log & $RUN ./job >> all.log 2>&1",
    "an idle neighbour": "{ cat gate & $RUN ./job; } >> all.log 2>&1",
    "a pipeline": "{ $RUN sh -c 'echo step 1; ./job' | cat | tee copy; } >> all.log 2>&1",
    "its stderr by name": "$RUN sh -c './job 2>> /dev/stderr' >> all.log 2>&1",
    "its own ranks append": "$RUN sh -c './job 2>> all.log & ./job 2>> all.log; exit 1' >> all.log",
    "a child that lost its parent": (
        "$RUN sh -c '(sh -c \"echo saving; touch saved; exec cat gate\" &); ./await saved; ./job'"
        ">> all.log 2>&1"
    ),
}


@pytest.mark.parametrize(
    "name", quickly_only(ALONE, "under nohup", "a pipeline", "its stderr by name")
)
def test_a_job_that_has_the_file_to_itself_keeps_its_verdict(jobs, play, name):
    play(f"touch go; {ALONE[name]}", FAILS)

    assert (jobs.root_cause("cause", "action"), jobs.verdict["set_aside"]) == (
        ("gpu_error", "resize"),
        [],
    )


SAMPLES = shlex.join([sys.executable, "-c", "import time; print('41 C'); time.sleep(1.5)"])
WATCHES = f"until [ -e ready ]; do sleep 0.01; done; {SAMPLES}; : > go; exec cat gate"
ROTATES = "(./await ready; cp all.log old; truncate -s 0 all.log; touch go) &"
MEANWHILE = {
    "a monitor writes to its own file": f"{{ ({WATCHES}) > gpu.csv & $RUN ./job; }} > all.log 2>&1",
    "a script waits in silence": "{ $RUN ./job & ./await ready; : > go; wait; } >all.log 2>&1",
    "logrotate empties it": f"seq 9999 > all.log; {ROTATES} (exec $RUN ./job) >> all.log 2>&1",
    "logrotate leaves a hole": f"{ROTATES} (seq 9999; exec $RUN ./job) > all.log 2>&1",
    "its logger opens it": "touch go; $RUN sh -c './job 2>>$1' --log-file all.log >> all.log 2>&1",
}


@pytest.mark.parametrize("name", quickly_only(MEANWHILE, "logrotate empties it"))
def test_so_does_one_whose_file_no_other_job_writes_to(jobs, play, name):
    play(MEANWHILE[name], FAILS)

    assert (jobs.root_cause("action"), jobs.verdict["set_aside"]) == (("resize",), [])


@pytest.mark.full
def test_a_job_that_empties_the_file_and_writes_is_no_rotation(jobs, play):
    line = MEANWHILE["logrotate empties it"].replace("truncate -s 0", 'echo "$THEIRS" >')

    assert_set_aside(jobs, play(line, "exit 3"), OPENS)


@pytest.mark.full
@pytest.mark.parametrize(
    "waiting",
    ["until [ -e ready ]; do sleep 0.01; done", "(until [ -e ready ]; do :; done)"],
    ids=["by sleep", "by a fork that has yet to become sleep"],
)
def test_a_script_may_say_that_it_passes_a_signal_on(jobs, play, waiting):
    line = f"""(
        $RUN ./job &
        {waiting}
        echo passing on; kill -USR1 $!; wait
    ) >> all.log 2>&1"""
    patch = "from enforce._run.output import other_writers; other_writers._TRAP_SECONDS = 600"
    job = f"trap '{FAILS}' USR1; touch ready; while sleep 0.01; do :; done"
    play(line.replace("./job", shlex.join(["sh", "-c", job])), "", patch=patch)

    assert (jobs.root_cause("action"), jobs.verdict["set_aside"]) == (("resize",), [])


@pytest.mark.parametrize(
    ("theirs", "ours", "is_one_job"),
    [
        ("RANK=1", "RANK=0", True),
        in_full("SLURM_STEP_ID=0 SLURM_PROCID=1", "SLURM_STEP_ID=0 SLURM_PROCID=0", True),
        in_full("RANK=0", "RANK=0", False),
        in_full(
            "SLURM_STEP_ID=1 SLURM_PROCID=1 MASTER_PORT=2", "SLURM_STEP_ID=0 SLURM_PROCID=0", False
        ),
    ],
    ids=["one meeting place", "one srun", "each has a rank 0", "two steps"],
)
def test_ranks_of_one_job_are_no_strangers(jobs, play, theirs, ours, is_one_job):
    line = f"{theirs} ./lasting_other >> all.log & {ours} $RUN ./job >> all.log 2>&1"
    meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": 1}
    play(line, "exit 1", theirs=OUT_OF_MEMORY, env=meeting)

    assert jobs.root_cause("action") == ("resize" if is_one_job else "unknown",)


@pytest.mark.full
def test_nor_are_wrappers_with_one_job_id(jobs, play):
    line = "{ $RUN sh -c './other; exit 1' & $RUN ./job; wait; } >> all.log 2>&1"
    play(line, "exit 1", theirs=OUT_OF_MEMORY, options=["--job-id", "pair"])

    verdicts = [json.loads(path.read_text()) for path in jobs.report.glob("*/verdict.json")]
    assert [(each["root_cause"]["action"], each["set_aside"]) for each in verdicts] == [
        ("resize", [])
    ] * 2


ECC = "CUDA error: uncorrectable ECC error encountered"
ON_ITS_NODE = """
    import os
    from enforce._run import system
    system.HOST = os.environ["NODE"]
    from enforce._run import wrapper
    from enforce._run.output import holders
    wrapper._PEER_SECONDS = float(os.environ["WAIT"])
    holders.holds_on = lambda *_, **__: ()  # which another node's processes never are
"""
UNSEEN = """
    from enforce._run.output import other_writers
    other_writers._File.shows_another_opening = lambda _: False
"""


def play_nodes(play, logs, fault, *, patch=ON_ITS_NODE, a_ends=":", b_ends=":", wait=600):
    """The fault is n1's, and n0 only reads it."""
    a = f"NODE=n0 RANK=0 $RUN sh -c './job; {a_ends}; exit 1' >> {logs[0]} 2>&1"
    b = f"NODE=n1 RANK=1 $RUN sh -c './other; exit 1' >> {logs[1]} 2>&1"
    env = {"WAIT": wait, "WORLD_SIZE": 2, "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": 1}
    play(f"{a} & {b}; {b_ends}; wait", "", theirs=fault, patch=patch, env=env)


@pytest.mark.parametrize(
    ("logs", "label", "hosts", "rank"),
    [
        (("all.log", "all.log"), "", [], None),
        in_full(("all.log", "all.log"), "[rank1]: ", [], 1),
        in_full(("all.log", "all.log"), "n1:7:7 [0] init.cc:9 NCCL WARN ", ["n1"], None),
        in_full(("all.log", "n1.log"), "", ["n1"], None),
    ],
    ids=["one file", "a stated rank", "a stated host", "a file for each"],
)
def test_a_line_that_many_nodes_read_is_one_line_and_none_of_theirs(
    jobs, play, command, logs, label, hosts, rank
):
    play_nodes(play, logs, label + ECC, patch=ON_ITS_NODE + UNSEEN)

    assert sorted(each["host"] for each in jobs.records) == ["n0", "n1"]
    for verdict in (jobs.verdict, command.json("triage", jobs.report, code=1)):
        (fault,) = (each for each in verdict["findings"] if each["cause"] == "hardware")
        assert (fault["hosts"], fault["rank"], fault["count"]) == (hosts, rank, 1)
        assert (verdict["root_cause"]["action"], verdict["set_aside"]) == ("replace_node", [])


@pytest.mark.full
def test_nor_is_it_of_a_node_that_still_runs(jobs, play):
    ends = {"a_ends": "./await seen", "b_ends": "cp report/verdict.json first; touch seen"}
    play_nodes(play, ["all.log"] * 2, ECC, patch=ON_ITS_NODE + UNSEEN, wait=1, **ends)

    root = json.loads((jobs.folder / "first").read_text())["root_cause"]
    assert (root["action"], root["hosts"], root["count"]) == ("replace_node", [], 1)


@pytest.mark.full
def test_nor_of_a_node_that_sees_no_other_nodes_report(jobs, play):
    line = f"NODE=n0 WAIT=0 RANK=0 WORLD_SIZE=2; export NODE WAIT RANK WORLD_SIZE; {APPENDS}"
    jobs.report /= "rank0"
    play(line, "exit 1", theirs=ECC, patch=ON_ITS_NODE)

    assert jobs.root_cause("action", "hosts", "rank") == ("replace_node", [], None)


def test_only_descriptors_that_can_write_are_holds(tmp_path):
    log = tmp_path / "log"
    with log.open("a") as writer, log.open():
        writer.write("step 1\n")
        writer.flush()
        assert [each[1:] for each in holders.holds_on([str(log)])] == [(writer.fileno(), 7)]
