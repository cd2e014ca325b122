"""--hang-after, on jobs that need no launcher."""

import os
import sys

import pytest

from enforce._run.stacks import last_stack_in
from support.compilers import in_full
from support.jobs import ONCE_READY, PATIENCE, is_alive, python, shell, wait_until

QUICK_GRACE = """
    from enforce._run import hangs
    hangs.OTHERS_GRACE_SECONDS = 0.2
"""
PRINTS_UNTIL_HEARD = shell("until [ -e heard ]; do echo; sleep 0.02; done; touch ready; sleep 600")


def hearing(after="."):
    """As ONCE_READY. It also makes the file `heard` once the silence has been broken thrice."""
    return f"""{ONCE_READY}
    import time, types
    from enforce._run import hangs
    once_ready, silences = HangWatch._is_silent, set()

    def listen(self):
        hangs.time = types.SimpleNamespace(monotonic=lambda: 0)  # so that only a sound changes it
        silences.update([self._silence()] * os.path.exists({after!r}))
        hangs.time = time
        if len(silences) > 3:
            open("heard", "w").close()
        return once_ready(self)

    HangWatch._is_silent = listen
    """


def test_a_silent_job_is_ended_and_its_odd_rank_is_named(jobs):
    script = jobs.script(
        "train.py",
        """
        import os, re, time
        def wait(): print("waiting"); open(f"at-{os.environ['RANK']}", "w"); time.sleep(600)
        def tokenize(): open("at-1", "w"); re.match("(a*)*b", "a" * 99)
        tokenize() if os.environ["RANK"] == "1" else wait()
        """,
    )
    launcher = f"""
        for rank in 0 1 2; do RANK=$rank {sys.executable} train.py & echo $! >> pids; done
        until [ -e at-0 -a -e at-1 -a -e at-2 ]; do sleep 0.1; done; touch ready; wait
    """
    done = jobs.run(
        *shell(launcher), options=["--hang-after", 0.1], patch=ONCE_READY, returncode=124
    )

    assert jobs.root_cause("cause", "action", "rank", "suspects") == ("hang", "unknown", 1, [1])
    assert f"{script}:3 in tokenize" in done.stderr
    assert f"{script}:2 in wait" in done.stderr
    assert not any(is_alive(int(pid)) for pid in (jobs.folder / "pids").read_text().split())


def test_a_lone_process_is_shown_at_its_line(jobs):
    job = python("import time\ndef fetch(): open('ready', 'w'); time.sleep(600)\nfetch()")
    done = jobs.run(*job, options=["--hang-after", 0.2], patch=ONCE_READY, returncode=124)

    assert "<string>:2 in fetch" in done.stderr


def test_a_job_is_asked_to_end_before_it_is_killed_and_nothing_of_it_is_left(jobs):
    script = """
        echo step 120 loss 2.3 >&2
        (setsid sh -c 'trap "" TERM; echo $$ > orphan; touch ready; exec sleep 600' &)
        trap 'echo "CUDA error: out of memory"; exit 0' TERM
        sleep 600 & wait
    """
    options = ["--hang-after", 0.1, "--exit", "requeue=75"]
    done = jobs.run(*shell(script), options=options, patch=QUICK_GRACE + ONCE_READY, returncode=75)

    assert done.stdout == "CUDA error: out of memory\n"
    assert jobs.root_cause("cause") == ("hang",)
    assert not is_alive(int((jobs.folder / "orphan").read_text()))


def test_lines_that_python_would_keep_in_its_buffer_count_as_output(jobs):
    job = python("print('step 1'); import os; os.read(0, 1)")
    wrapper = jobs.start(*job, options=["--hang-after", 600], env={"PYTHONUNBUFFERED": ""})

    assert wrapper.stdout.readline() == b"step 1\n"
    assert wrapper.communicate(b"\n") == (b"", b"")


def test_a_job_that_waits_for_a_slow_reader_is_not_silent(jobs):
    job = shell("head -c 100000 /dev/zero; touch blocked; exec head -c 900000 /dev/zero")
    wrapper = jobs.start(*job, options=["--hang-after", 0.1], patch=hearing(after="blocked"))
    wait_until((jobs.folder / "heard").exists)

    assert wrapper.communicate()[0] == bytes(1000000)
    assert wrapper.returncode == 0


def test_a_quiet_node_lives_while_another_prints_and_both_end_when_none_does(jobs):
    options = ["--hang-after", 0.1, "--job-id", "train-7"]
    loud = jobs.start(*PRINTS_UNTIL_HEARD, options=options, patch=ONCE_READY)
    quiet = jobs.start("sleep", 600, options=options, patch=hearing())

    assert (quiet.wait(PATIENCE), loud.wait(PATIENCE)) == (124, 124)
    fell_silent = (jobs.folder / "ready").stat().st_mtime
    assert [record["hang"]["time"] > fell_silent for record in jobs.records] == [True] * 2


@pytest.mark.parametrize("place", ["log", in_full(os.devnull)])
def test_output_that_goes_to_a_file_or_to_nowhere_is_heard(jobs, place):
    with (jobs.folder / place).open("w") as file:
        options = ["--hang-after", 0.1]
        wrapper = jobs.start(*PRINTS_UNTIL_HEARD, options=options, patch=hearing(), stdout=file)

    assert wrapper.wait(PATIENCE) == 124
    assert (jobs.folder / "heard").exists()


def test_of_a_processs_stacks_the_last_is_read():
    dump = (
        'signal 23\nStack (most recent call first):\n  File "old.py", line 1 in <module>\n'
        "signal 15\nStack (most recent call first):\n"
        '  File "a, line 2 in b.py", line ??? in \\u03c0\n'
    )
    assert last_stack_in(dump) == [{"file": "a, line 2 in b.py", "line": None, "function": "π"}]
