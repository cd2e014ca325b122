"""Jobs that talk to the person at a terminal."""

import signal
import termios
from contextlib import ExitStack

import pytest

from support.compilers import find_tool, in_full
from support.jobs import python, shell, wait_until
from support.terminals import Terminal

pytestmark = pytest.mark.usefixtures("real_command")


@pytest.fixture
def start(jobs):
    with ExitStack() as terminals:

        def start(*job, options=(), **env):
            command = jobs.command(*job, options=options)
            return terminals.enter_context(Terminal(command, jobs.folder, env))

        yield start


def test_the_job_sees_a_terminal_with_its_size_and_its_keys(start):
    source = """
        import os, signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
        print(*map(os.isatty, (0, 1, 2)), *os.get_terminal_size(1))
        print(input("name? ").upper(), open("/dev/tty").isatty())
        while os.get_terminal_size(1).columns == 97:
            signal.sigwait([signal.SIGWINCH])
        print(*os.get_terminal_size(1))
    """
    terminal = start(*python(source))

    assert terminal.read_until(b"? ") == b"True True True 97 31\r\nname? "
    terminal.type(b"ada\n")
    assert terminal.read_until(b"True\r\n") == b"ada\r\nADA True\r\n"
    termios.tcsetwinsize(terminal.screen, (40, 120))
    assert terminal.read_until(b"\n") == b"120 40\r\n"
    assert terminal.process.wait() == 0


def test_ctrl_c_reaches_the_job_once_and_ends_us_as_it_ends_the_job(start, jobs):
    source = """
        import time
        try:
            print("ready")
            time.sleep(600)
        finally:
            time.sleep(0.5)
            print("saved")
    """
    terminal = start(*python(source))
    terminal.read_until(b"ready")

    terminal.type(b"\x03")

    assert b"saved" in terminal.read_until(b"KeyboardInterrupt")
    terminal.read_until(b"Root cause")
    assert terminal.process.wait() == -signal.SIGINT
    assert jobs.root_cause("cause", "action") == ("stopped", "unknown")


def test_after_ctrl_c_the_verdict_starts_a_line(start):
    terminal = start(*shell("echo ready; exec sleep 600"))
    terminal.read_until(b"ready\r\n")

    terminal.type(b"\x03")

    assert terminal.read_until(b"enforce:") == b"^C\r\nenforce:"


@pytest.mark.parametrize("options", [[], in_full(["--hang-after", 600])])
@pytest.mark.parametrize("stream", [in_full(0), 1, in_full(2)])
def test_a_password_is_not_shown_whichever_stream_turned_the_echo_off(start, jobs, stream, options):
    script = f"""
        stty -echo <&{stream}; printf 'password: '; read word; stty echo <&{stream}
        echo ${{#word}} letters; exit 1
    """
    terminal = start(*shell(script), options=options)
    terminal.read_until(b"password: ")

    terminal.type(b"hunter2\n")

    assert terminal.read_until(b"letters") == b"7 letters"
    assert b"hunter2" not in terminal.read_all()
    assert terminal.echoes
    assert "hunter2" not in jobs.stored


def test_curses_gets_each_key_at_once_and_the_terminal_is_left_as_it_was(start):
    source = """
        import curses
        def ask(screen):
            screen.addstr("press a key")
            return screen.getkey()
        print("got", curses.wrapper(ask))
    """
    terminal = start(*python(source))
    terminal.read_until(b"press a key")

    terminal.type(b"x")

    terminal.read_until(b"got x")
    assert terminal.process.wait() == 0
    assert terminal.echoes


def test_a_pager_takes_its_keys(start, jobs):
    text = jobs.script("text", "".join(f"line {number}\n" for number in range(200)))
    terminal = start(find_tool("less"), text, LESS="")
    terminal.read_until(b"line 29")

    terminal.type(b"G")
    terminal.read_until(b"line 199")
    terminal.type(b"q")

    terminal.read_all()
    assert terminal.process.wait() == 0
    assert terminal.echoes


def test_an_interactive_shell_controls_its_jobs(start, jobs):
    terminal = start("bash", "--norc", "-i", PS1="ready> ", HISTFILE="")
    assert b"job control" not in terminal.read_until(b"ready> ")

    terminal.type(b"sh -c 'touch started; exec sleep 600'\n")
    wait_until((jobs.folder / "started").exists)
    terminal.type(b"\x1a")
    terminal.read_until(b"Stopped")
    terminal.type(b"kill -9 %1; exec true\n")

    terminal.read_all()
    assert terminal.process.wait() == 0


@pytest.mark.parametrize(
    "command", [["./ask"], in_full(["bash", "-e", "ask"]), in_full(["bash", "-mc", "head -1 >x"])]
)
def test_a_script_that_controls_jobs_gets_its_input(start, jobs, command):
    jobs.script("ask", "#!/bin/bash\nset -m\nhead -1 > x\n").chmod(0o755)
    terminal = start(*command)

    terminal.type(b"yes\n")

    terminal.read_all()
    assert (terminal.process.wait(), (jobs.folder / "x").read_text()) == (0, "yes\n")
