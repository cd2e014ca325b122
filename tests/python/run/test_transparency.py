"""A job under `enforce run` lives as it would without it."""

import fcntl
import json
import os
import random
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from support.jobs import ENFORCE, children_of, is_alive, python, shell, state_of, wait_until
from support.processes import run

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
    return wait_until(lambda: set(children_of(wrapper.pid)) - {job}).pop()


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


def test_arguments_are_the_jobs_own_and_no_shell_reads_them(jobs):
    words = ["$HOME", "*", "; exit 3", "--", "--report", "-h", "", "é\udcff"]
    printed = jobs.run(*python("import sys, json; print(json.dumps(sys.argv[1:]))"), *words).stdout

    assert json.loads(printed) == words


def test_with_no_options_nothing_is_left_anywhere(tmp_path):
    done = run(*ENFORCE, "run", "ls", "-A", cwd=tmp_path, env={"TMPDIR": tmp_path.parent})

    assert (done.stdout, done.stderr) == ("", "")
    assert not list(tmp_path.parent.glob("enforce-run-*"))


def test_the_job_inherits_what_it_would_have_without_us(jobs):
    def prepare():
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN)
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
    assert {line.split("=")[0] for line in wrapped ^ alone} == {"PYTHONPATH", "ENFORCE_RUN_FOLDER"}


@pytest.mark.parametrize(
    ("script", "status"),
    [("exit 37", 37), ("kill -SEGV $$", -signal.SIGSEGV), ("kill -KILL $$", -signal.SIGKILL)],
)
def test_the_jobs_exit_code_or_signal_is_ours(jobs, script, status):
    jobs.run(*shell(script), returncode=status)


def test_a_command_that_cannot_start_gives_a_shells_code(jobs):
    assert (
        "cannot run no-such-program: No such" in jobs.run("no-such-program", returncode=127).stderr
    )
    assert "Permission denied" in jobs.run(jobs.script("notes.txt", ""), returncode=126).stderr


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


def test_a_paused_job_pauses_us_and_goes_on_with_us(jobs):
    wrapper = jobs.start(*LISTENER, start_new_session=False, process_group=0)
    job = int(wrapper.stdout.readline())

    wrapper.send_signal(signal.SIGTSTP)
    wait_until(lambda: state_of(wrapper.pid) == state_of(job) == "T")
    wrapper.send_signal(signal.SIGCONT)

    assert wrapper.communicate(b"\n") == (b"", b"")
    assert wrapper.returncode == 0


def test_killing_us_leaves_no_process_behind(jobs):
    wrapper = jobs.start(*shell("echo $$; exec sleep 600"))
    job = int(wrapper.stdout.readline())
    witness = witness_of(wrapper, job)

    wrapper.kill()

    wait_until(lambda: not is_alive(job) and not is_alive(witness))


class Terminal:
    def __init__(self, jobs, *job):
        self.screen, end = os.openpty()
        termios.tcsetwinsize(self.screen, (31, 97))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), end)
        self.wrapper = jobs.start(*job, preexec_fn=self._take_the_foreground, **streams)
        os.close(end)

    @staticmethod
    def _take_the_foreground():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        # The tests may be a shell's background job, which ignores Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def read_until(self, ending):
        shown = b""
        while ending not in shown:
            shown += os.read(self.screen, 1)
        return shown


def test_on_a_terminal_the_job_sees_one_with_its_size_and_its_keys(jobs):
    source = """
        import os, signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
        print(*map(os.isatty, (0, 1, 2)), *os.get_terminal_size(1))
        print(input("name? ").upper(), open("/dev/tty").isatty())
        while os.get_terminal_size(1).columns == 97:
            signal.sigwait([signal.SIGWINCH])
        print(*os.get_terminal_size(1))
    """
    terminal = Terminal(jobs, *python(source))

    assert terminal.read_until(b"? ") == b"True True True 97 31\r\nname? "
    os.write(terminal.screen, b"ada\n")
    assert terminal.read_until(b"True\r\n") == b"ada\r\nADA True\r\n"
    termios.tcsetwinsize(terminal.screen, (40, 120))
    assert terminal.read_until(b"\n") == b"120 40\r\n"
    assert terminal.wrapper.wait() == 0


def test_ctrl_c_reaches_the_job_once_and_ends_us_as_it_ends_the_job(jobs):
    source = """
        import time
        try:
            print("ready")
            time.sleep(600)
        finally:
            time.sleep(0.5)
            print("saved")
    """
    terminal = Terminal(jobs, *python(source))
    terminal.read_until(b"ready")

    os.write(terminal.screen, b"\x03")

    assert b"saved" in terminal.read_until(b"KeyboardInterrupt")
    terminal.read_until(b"Root cause")
    assert terminal.wrapper.wait() == -signal.SIGINT
    assert jobs.root_cause("cause", "action") == ("stopped", "unknown")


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


def test_a_slow_reader_loses_nothing_even_through_a_pipe_that_does_not_block(jobs):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    patch = "from enforce._run import wrapper; wrapper._STRAGGLER_SECONDS = 0"
    job = shell("head -c 100000 /dev/zero; touch done")
    wrapper = jobs.start(*job, stdout=writing, patch=patch)
    os.close(writing)
    wait_until((jobs.folder / "done").exists)
    wait_until(lambda: not children_of(wrapper.pid))

    with open(reading, "rb") as pipe:  # noqa: PTH123
        assert pipe.read() == bytes(100000)
    assert wrapper.wait() == 0


@pytest.mark.parametrize(
    "daemon", ["sleep 600", "sh -c 'trap \"\" PIPE; while sleep .01; do echo; done'"]
)
def test_a_daemon_is_neither_waited_for_nor_ended(jobs, daemon):
    jobs.run(*shell(f"setsid {daemon} & echo $! > pid"))

    pid = int((jobs.folder / "pid").read_text())
    assert is_alive(pid)
    os.kill(pid, signal.SIGKILL)


def test_a_full_disk_under_stdout_is_told_and_does_not_stop_the_job(jobs):
    with Path("/dev/full").open("wb") as full:
        wrapper = jobs.start(*shell("seq 100000; echo done >&2"), stdout=full)

    assert (
        wrapper.communicate()[1]
        == b"done\nenforce: some output was lost: No space left on device\n"
    )
    assert wrapper.returncode == 0
