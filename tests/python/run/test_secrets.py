"""A report is safe to keep and to paste."""

import signal

import pytest

from support.jobs import children_of, is_alive, python, shell, wait_until

SECRET = "q7Rz0pLw93xKcV"


def our_words(done):
    return done.stderr.partition("enforce: the job failed")[2]


def test_arguments_are_not_stored(jobs):
    jobs.run(*python("1 / 0", f"--unusual-name={SECRET}"), returncode=1)

    assert jobs.root_cause("cause") == ("exception",)
    assert SECRET not in jobs.stored


@pytest.mark.parametrize(
    ("message", "arguments", "env"),
    [
        (f"cannot reach https://ada:{SECRET}@example.invalid/data", [], {}),
        (f"hf_{SECRET}{SECRET} was refused", [], {}),
        (f"{SECRET} was refused", [], {"WANDB_API_KEY": SECRET}),
        (f"{SECRET} was refused", ["--hub-token", SECRET], {}),
    ],
)
def test_a_secret_that_the_job_prints_reaches_its_output_and_nothing_of_ours(
    jobs, message, arguments, env
):
    done = jobs.run(*python(f"raise ValueError({message!r})", *arguments), env=env, returncode=1)

    assert f"ValueError: {message}\n" in done.stderr
    assert "***" in our_words(done)
    assert SECRET not in our_words(done) + jobs.stored


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_triage_masks_what_it_quotes(command, tmp_path, options):
    log = tmp_path / "job.log"
    log.write_text(
        'Traceback (most recent call last):\n  File "train.py", line 1, in <module>\n'
        f"ValueError: cannot reach https://ada:{SECRET}@example.invalid/data\n"
    )
    printed = command("triage", *options, log, code=1)

    assert "https://ada:***@example.invalid/data" in printed
    assert SECRET not in printed


KEEPING_IT_BACK = {
    "by its own hook": "sys.excepthook = lambda *_: print('it failed', file=sys.stderr)",
    "by closing stderr": "os.dup2(os.open(os.devnull, os.O_WRONLY), 2)",
}


@pytest.mark.parametrize("way", KEEPING_IT_BACK)
def test_a_message_that_the_job_kept_back_gives_only_its_class_status_and_frames(
    jobs, command, way
):
    source = f"""
        import os, sys
        {KEEPING_IT_BACK[way]}
        def step(): raise RuntimeError("CUDA error: out of memory for " + "patient 4711".upper())
        step()
    """
    done = jobs.run(*python(source), returncode=1)

    assert "PATIENT" not in done.stderr + jobs.stored
    assert jobs.root_cause("status_name", "action") == ("cudaErrorMemoryAllocation", "resize")
    assert "RuntimeError" in our_words(done)
    assert "in step" in our_words(done)
    assert command.json("triage", jobs.report, code=1) == jobs.verdict


@pytest.mark.usefixtures("real_command")
def test_the_working_files_of_a_killed_wrapper_hold_no_message(jobs):
    failing = python("raise ValueError('patient 4711'.upper())")
    wrapper = jobs.start(*shell('"$@" 2>/dev/null; echo; exec sleep 600'), "sh", *failing)
    wrapper.stdout.readline()
    children = children_of(wrapper.pid)

    wrapper.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, children)))

    assert list(jobs.report.rglob("*.exception"))
    assert "PATIENT" not in jobs.stored
    assert b"PATIENT".hex() not in jobs.stored
