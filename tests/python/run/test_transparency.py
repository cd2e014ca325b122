"""A job under `enforce run` lives as it would without it."""

import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.compilers import in_full
from support.jobs import (
    ENFORCE,
    PATIENCE,
    children_of,
    is_alive,
    program_of,
    python,
    shell,
    state_of,
    wait_until,
)
from support.processes import run

of_the_real_command = pytest.mark.usefixtures("real_command")

# Prints the name of each signal, and ends with its input.
LISTENER = python(
    """
    import os, signal, sys
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGRTMIN):
        signal.signal(number, lambda n, _: os.write(1, f"{signal.Signals(n).name}\\n".encode()))
    print(os.getpid(), flush=True)
    sys.stdin.readline()
    """
)


def witness_of(wrapper, job):
    def find():
        others = set(children_of(wrapper.pid)) - {job}
        return [pid for pid in others if program_of(pid) == "cat"]

    return wait_until(find)[0]


def test_bytes_pass_unchanged_and_apart_and_success_gets_no_word(jobs):
    data = random.Random(0).randbytes(3_000_000)
    copy = """
        import sys
        data = sys.stdin.buffer.read()
        sys.stdout.buffer.write(data)
        sys.stderr.buffer.write(data[::-1])
    """
    wrapper = jobs.start(*python(copy))

    assert wrapper.communicate(data) == (data, data[::-1])
    assert wrapper.returncode == 0
    assert list(jobs.report.iterdir()) == []


def test_part_of_a_line_passes_at_once(jobs):
    wrapper = jobs.start(*shell("printf 'name? '; read name; echo $name"))

    assert wrapper.stdout.read(6) == b"name? "
    assert wrapper.communicate(b"Ada\n") == (b"Ada\n", b"")


def test_streams_that_lead_to_one_place_keep_their_order(jobs):
    script = "for i in $(seq 500); do echo out $i; echo err $i >&2; done"
    wrapper = jobs.start(*shell(script), stderr=subprocess.STDOUT)

    expected = "".join(f"out {i}\nerr {i}\n" for i in range(1, 501))
    assert wrapper.communicate()[0].decode() == expected


@of_the_real_command
def test_arguments_are_the_jobs_own_and_no_shell_reads_them(jobs):
    words = ["$HOME", "*", "; exit 3", "--", "--report", "-h", "", "é\udcff"]
    printed = jobs.run(*python("import sys, json; print(json.dumps(sys.argv[1:]))"), *words).stdout

    assert json.loads(printed) == words


def test_with_no_options_nothing_is_left_anywhere(tmp_path):
    done = run(*ENFORCE, "run", "ls", "-A", cwd=tmp_path, env={"TMPDIR": tmp_path.parent})

    assert (done.stdout, done.stderr) == ("", "")
    assert not list(tmp_path.parent.glob("enforce-run-*"))


@of_the_real_command
def test_the_job_inherits_what_it_would_have_without_us(jobs):
    def prepare():
        for name in ("SIGHUP", "SIGINT", "SIGCHLD", "SIGPIPE", "SIGXFSZ"):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
        os.close(0)

    def seen_by(*job):
        with open(os.devnull) as extra:  # noqa: PTH123
            options = {"preexec_fn": prepare, "pass_fds": [extra.fileno()], "env": environment}
            return [
                set(subprocess.check_output(command, text=True, **options).splitlines())
                for command in (job, jobs.command(*job))
            ]

    environment = {"PATH": os.environ["PATH"], "LANG": "C"}
    alone, wrapped = seen_by("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")
    assert wrapped == alone
    alone, wrapped = seen_by("ls", "/proc/self/fd")
    assert wrapped == alone
    alone, wrapped = seen_by("env")
    assert {line for line in wrapped if not line.startswith("ENFORCE_RUN_")} == alone


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("exit 37", 37),
        in_full("kill -SEGV $$", -signal.SIGSEGV),
        ("kill -KILL $$", -signal.SIGKILL),
    ],
)
@of_the_real_command
def test_the_jobs_exit_code_or_signal_is_ours(jobs, script, status):
    jobs.run(*shell(script), returncode=status)


def test_a_command_that_cannot_start_gives_a_shells_code(jobs):
    assert (
        "cannot run no-such-program: No such" in jobs.run("no-such-program", returncode=127).stderr
    )
    assert "Permission denied" in jobs.run(jobs.script("notes.txt", ""), returncode=126).stderr
    assert "put ./ or an interpreter" in jobs.run("notes.txt", returncode=127).stderr


@of_the_real_command
def test_each_signal_reaches_the_job_once_however_it_was_sent(jobs):
    wrapper = jobs.start(*LISTENER)
    job = int(wrapper.stdout.readline())

    def to_each_process(number):  # as Slurm does
        for pid in (job, witness_of(wrapper, job), wrapper.pid):
            os.kill(pid, number)

    senders = (wrapper.send_signal, lambda number: os.killpg(wrapper.pid, number), to_each_process)
    for send in senders:
        for name in ("SIGUSR1", "SIGTERM", "SIGINT"):
            witness_of(wrapper, job)
            send(getattr(signal, name))
            # This one is taken after the other, so a repeat would come before it.
            wrapper.send_signal(signal.SIGRTMIN)
            assert {wrapper.stdout.readline(), wrapper.stdout.readline()} == {
                f"{name}\n".encode(),
                b"SIGRTMIN\n",
            }
    assert wrapper.communicate(b"\n") == (b"", b"")
    assert wrapper.returncode == 0


@of_the_real_command
def test_a_paused_job_pauses_us_and_goes_on_with_us(jobs):
    wrapper = jobs.start(*LISTENER, start_new_session=False, process_group=0)
    job = int(wrapper.stdout.readline())

    wrapper.send_signal(signal.SIGTSTP)
    wait_until(lambda: state_of(wrapper.pid) == state_of(job) == "T")
    wrapper.send_signal(signal.SIGCONT)

    assert wrapper.communicate(b"\n") == (b"", b"")
    assert wrapper.returncode == 0


@pytest.mark.parametrize("resumed", ["wrapper", in_full("job")])
@of_the_real_command
def test_sigstop_to_us_stops_the_job_until_either_goes_on(jobs, resumed):
    wrapper = jobs.start(*LISTENER)
    job = int(wrapper.stdout.readline())

    wrapper.send_signal(signal.SIGSTOP)
    wait_until(lambda: state_of(job) == "T")
    time.sleep(0.5)  # only so that the job is resumed from a stop that has been seen
    os.kill({"wrapper": wrapper.pid, "job": job}[resumed], signal.SIGCONT)

    assert wrapper.communicate(b"\n", timeout=PATIENCE) == (b"", b"")
    assert wrapper.returncode == 0


@of_the_real_command
def test_the_jobs_signal_to_its_parent_reaches_our_caller(jobs):
    command = jobs.command(*python("import os; os.kill(os.getppid(), 10)"))
    caller = """
        import signal, subprocess, sys
        signal.signal(signal.SIGUSR1, lambda *_: print("ready"))
        print(subprocess.call(sys.argv[1:]))
    """
    assert run(*python(caller, *command)).stdout == "ready\n0\n"


@of_the_real_command
def test_killing_us_leaves_no_process_behind(jobs):
    wrapper = jobs.start(*shell("echo $$; exec sleep 600"))
    witness_of(wrapper, int(wrapper.stdout.readline()))
    children = children_of(wrapper.pid)

    wrapper.kill()

    wait_until(lambda: not any(map(is_alive, children)))


@of_the_real_command
def test_a_closed_pipe_ends_the_job_and_gets_no_word(jobs):
    wrapper = jobs.start("yes")
    assert wrapper.stdout.readline() == b"y\n"

    wrapper.stdout.close()

    assert wrapper.wait() == -signal.SIGPIPE
    assert wrapper.stderr.read() == b""


def test_a_closed_stderr_does_not_change_the_exit_code(jobs):
    wrapper = jobs.start(*shell("read line; exit 3"))
    wrapper.stderr.close()
    wrapper.stdin.close()

    assert wrapper.wait() == 3


@of_the_real_command
def test_a_slow_reader_loses_nothing_even_through_a_pipe_that_does_not_block(jobs):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    wrapper = jobs.start(*shell("head -c 100000 /dev/zero; echo $$ > pid"), stdout=writing)
    os.close(writing)
    job = jobs.folder / "pid"
    wait_until(lambda: job.exists() and job.read_text() and not is_alive(int(job.read_text())))

    with open(reading, "rb") as pipe:  # noqa: PTH123
        assert pipe.read() == bytes(100000)
    assert wrapper.wait() == 0


@pytest.mark.parametrize("daemon", ["sleep 600", in_full("sh -c 'while sleep .01; do echo; done'")])
@of_the_real_command
def test_a_daemon_is_neither_waited_for_nor_ended(jobs, daemon):
    wrapper = jobs.start(*shell(f"setsid {daemon} & echo $! > pid"))
    assert wrapper.wait() == 0

    pid = int((jobs.folder / "pid").read_text())
    if "echo" in daemon:
        assert wrapper.stdout.read(150) == b"\n" * 150
    assert is_alive(pid)
    os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("options", [in_full([]), ["--hang-after", 600]])
def test_a_job_learns_that_its_output_could_not_be_written(jobs, options):
    with Path("/dev/full").open("wb") as full:
        wrapper = jobs.start("seq", 100000, options=options, stdout=full)

    assert b"No space left on device" in wrapper.communicate()[1]
    assert wrapper.returncode == 1


def test_a_script_with_no_first_line_runs_as_a_shell_would_run_it(jobs):
    script = jobs.script("train", 'echo "trained $1"')
    script.chmod(0o755)

    assert jobs.run(script, "well").stdout == "trained well\n"
