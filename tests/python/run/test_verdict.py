"""What a failed job leaves: the verdict, the exit code, and the report folder."""

import json
import os
import re
import signal
import sys
import time

import pytest

from enforce._run import kernel_log
from enforce._run.output import transcript
from support.compilers import in_full
from support.jobs import ENFORCE, python, shell
from support.processes import run

XID = "NVRM: Xid (PCI:0000:3b:00): 79, pid=1234, name=python, GPU has fallen off the bus."


@pytest.mark.usefixtures("real_command")
def test_the_verdict_comes_last_on_stderr_and_is_what_triage_says_of_the_folder(jobs):
    source = "import sys; print('step 1'); sys.stderr.write('50%'); {}['lr']"
    done = jobs.run(*python(source), env={"RANK": 2}, returncode=1)

    assert done.stdout == "step 1\n"
    assert done.stderr.index("KeyError: 'lr'\n") < done.stderr.index(str(jobs.report))
    assert done.stderr.index(str(jobs.report)) < done.stderr.index("Root cause: KeyError")
    host = os.uname().nodename
    assert jobs.root_cause("cause", "action", "rank", "host") == ("exception", "fix", 2, host)
    again = run(*ENFORCE, "triage", "--json", jobs.report, returncode=1)
    assert json.loads(again.stdout) == jobs.verdict


def test_a_failure_with_no_words_is_unknown_and_its_folder_is_named(tmp_path, enforce_command):
    job = shell("printf 50%% >&2; exit 3")
    done = run(*enforce_command, "run", "--", *job, env={"TMPDIR": tmp_path}, returncode=3)

    (report,) = tmp_path.iterdir()
    assert done.stderr.startswith(f"50%\nenforce: the job failed, and its report is in {report}\n")
    assert json.loads((report / "verdict.json").read_text())["root_cause"]["cause"] == "unknown"


@pytest.mark.parametrize(
    ("job", "code"),
    [
        (python("import absent"), 93),
        (["no-such-program"], 93),
        (shell(f"echo '{XID}'; kill -ABRT $$"), 76),
        (shell("exit 5"), 5),
        (shell(f"echo '{XID}'"), 0),
    ],
)
def test_exit_maps_the_action_of_a_failure(jobs, job, code):
    jobs.run(*job, options=["--exit", "fix=93", "--exit=Replace-Node=76"], returncode=code)


@pytest.mark.parametrize(
    ("then", "cause", "shown"),
    [
        ("{}['lr']", "exception", "KeyError"),
        ("subprocess.check_call([sys.executable, '-c', '1 / 0'])", "exception", "ZeroDivision"),
        ("sys.exit(subprocess.call([sys.executable, '-c', '1 / 0']))", "exception", "ZeroDivision"),
        ("os.kill(os.getpid(), 9)", "killed", "SIGKILL"),
    ],
)
def test_a_childs_exception_is_the_cause_only_if_it_ended_its_parent(jobs, then, cause, shown):
    probe = "subprocess.run([sys.executable, '-c', 'import absent'], capture_output=True)"
    done = jobs.run(*python(f"import os, subprocess, sys; {probe}; {then}"), returncode=None)

    assert jobs.root_cause("cause") == (cause,)
    assert shown in done.stderr.partition("Root cause: ")[2].splitlines()[0]


def test_a_job_that_was_told_to_stop_with_no_reason_is_not_requeued(jobs):
    wrapper = jobs.start(*shell("echo; exec sleep 600"), options=["--exit", "unknown=94"])
    wrapper.stdout.readline()

    wrapper.terminate()

    assert wrapper.stderr.read().count(b"The job was stopped by SIGTERM.") == 1
    assert wrapper.wait() == 94
    assert jobs.root_cause("cause", "action") == ("stopped", "unknown")


def test_the_users_rules_are_used(jobs):
    rules = jobs.script(
        "rules.toml",
        """
        [[rule]]
        id = "kv-cache-full"
        pattern = 'KV cache is full'
        kind = "out_of_memory"
        """,
    )
    job = shell("echo KV cache is full; exit 1")
    jobs.run(*job, options=["--rules", rules, "--exit", "resize=77"], returncode=77)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--exit", "retry=3"], "one of fix, resize, requeue"),
        (["--exit", "fix"], "from 0 to 255"),
        (["--exit", "fix=256"], "from 0 to 255"),
        (["--hang-after", "10m"], "number of seconds"),
        (["--hang-after", "nan"], "number of seconds"),
        (["--hang-after", "0"], "above 0"),
        (["--report", ""], "empty name"),
        (["--job-id", ""], "needs a name"),
        (["--rules", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_options_are_refused_before_the_job_starts(jobs, options, cause):
    assert cause in jobs.run("touch", "started", options=options, returncode=2).stderr
    assert not (jobs.folder / "started").exists()


def test_a_missing_command_is_refused(jobs):
    assert "name a command" in jobs.run(returncode=2).stderr


def test_the_termination_log_gets_the_start_of_the_verdict(jobs):
    log = jobs.script("termination-log", "")
    patch = f"from enforce._run import verdict as v; v.TERMINATION_LOG = v.Path({str(log)!r})"

    jobs.run(*python("raise ValueError('é' * 9000)"), patch=patch, returncode=1)

    assert log.read_text().startswith("Root cause: ValueError")
    assert log.stat().st_size <= 4096


def test_the_kernels_lines_since_the_start_explain_a_silent_death(jobs):
    def entry(text):
        return f"3,812,{int(time.monotonic() * 1e6)},-;{text}\n SUBSYSTEM=pci\n"

    device = jobs.script("kmsg", entry(XID.replace("79", "48")))
    jobs.script("later", entry("eth0: link is up") + entry(XID))
    patch = f"from enforce._run import kernel_log; kernel_log.DEVICE = {str(device)!r}"

    jobs.run(*shell("cat later >> kmsg; exit 1"), patch=patch, returncode=1)

    (kept,) = jobs.report.glob("*/kernel.log")
    assert [line.partition(" kernel: ")[2] for line in kept.read_text().splitlines()] == [XID]
    assert jobs.root_cause("cause", "hosts") == ("hardware", [os.uname().nodename])


def test_a_kernel_log_that_cannot_be_read_is_empty(monkeypatch, tmp_path):
    monkeypatch.setattr(kernel_log, "DEVICE", tmp_path / "absent")

    assert kernel_log.KernelLog().text() == ""


class TestOurOwnTroubles:
    def test_an_unwritable_folder_is_told_only_on_failure_and_costs_no_verdict(self, jobs):
        jobs.report = jobs.script("a-file", "") / "report"
        env = {"TMPDIR": jobs.folder}

        assert jobs.run("true", env=env).stderr == ""
        told = jobs.run(*python("1 / 0"), env=env, returncode=1).stderr
        assert f"cannot write to {jobs.report}: Not a directory" in told
        assert "Root cause: ZeroDivisionError" in told

    def test_a_folder_that_the_job_removes_costs_no_verdict(self, jobs):
        source = "import shutil; shutil.rmtree('report'); 1 / 0"
        told = jobs.run(*python(source), env={"TMPDIR": jobs.folder}, returncode=1).stderr

        assert "Root cause: ZeroDivisionError" in told

    def test_with_no_room_anywhere_the_job_runs_and_ends_as_it_would(self, jobs):
        patch = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
        job = python("print('ran'); 1 / 0")
        done = jobs.run(*job, patch=patch, env={"TMPDIR": jobs.folder}, returncode=1)

        assert done.stdout == "ran\n"
        assert "ZeroDivisionError: division by zero\nenforce: cannot write to" in done.stderr

    def test_a_folder_that_never_answers_does_not_hold_the_job_up(self, jobs):
        patch = """
            import time
            from enforce._run import folder, wrapper
            wrapper.FOLDER_SECONDS = 0.1
            folder.Folder.__init__ = lambda *_: time.sleep(600)
        """
        assert jobs.run("echo", "ran", patch=patch).stdout == "ran\n"

    def test_with_no_thread_to_be_had_the_job_runs_without_us(self, jobs):
        patch = "import threading; threading.stack_size(2**46)"
        done = jobs.run(*shell("echo ran; exit 7"), patch=patch, returncode=7)

        assert done.stdout == "ran\n"
        assert "the job runs unwatched" in done.stderr

    @pytest.mark.parametrize("fault", ["1 / 0", "os.kill(os.getpid(), 9)", "time.sleep(600)"])
    def test_a_fault_in_triage_leaves_the_jobs_exit_code(self, jobs, fault):
        patch = f"""
            import os, time
            from enforce._run import verdict
            verdict.VERDICT_SECONDS = 0.1
            verdict._reach = lambda *_: {fault}
        """
        done = jobs.run(*shell("exit 7"), patch=patch, returncode=7)

        assert f"no verdict was reached: try `enforce triage {jobs.report}`" in done.stderr


@pytest.mark.parametrize("through", ["> log", in_full("| cat > log")])
def test_long_output_keeps_its_start_and_its_end(jobs, through):
    job = shell("echo first; yes 'a step of training' | head -c 30000000; echo; echo last; exit 1")
    run("sh", "-c", f'"$@" {through}', "sh", *jobs.command(*job), cwd=jobs.folder, returncode=None)

    (log,) = jobs.report.glob("*/output.log")
    heading, _, kept = log.read_text().partition("\n")
    gap = re.search(r"\[([\d,]+) bytes left out\]\n", kept)
    assert re.fullmatch(r"\[enforce run: the output of the job( in file \w+)?\]", heading)
    assert kept.startswith("first\n")
    assert kept.endswith("\nlast\n")
    assert len(kept) - len(gap[0]) + int(gap[1].replace(",", "")) == 30_000_012
    assert len(kept) < transcript.HEAD_SIZE + transcript.TAIL_SIZE + 100


@pytest.mark.parametrize("into", [">", ">>"])
def test_an_error_that_goes_to_a_file_reaches_the_verdict_and_older_text_does_not(jobs, into):
    jobs.script("log", XID + "\n")
    command = jobs.command(*shell("echo 'CUDA error: out of memory'; exit 1"))
    run("sh", "-c", f'"$@" {into} log 2>&1', "sh", *command, cwd=jobs.folder, returncode=1)

    assert jobs.root_cause("cause", "action") == ("gpu_error", "resize")
    assert "CUDA error: out of memory\nenforce: the job" in (jobs.folder / "log").read_text()


@pytest.mark.parametrize(
    "theirs",
    [
        XID,
        'Traceback (most recent call last):\n  File "other.py", line 1, in <module>\n'
        "RuntimeError: CUDA error: uncorrectable ECC error encountered",
        "slurmstepd: error: *** JOB 7 ON n7 CANCELLED AT 2020-01-05T10:11:12 DUE TO PREEMPTION ***",
    ],
    ids=["an xid", "a traceback", "a preemption"],
)
@pytest.mark.parametrize(
    ("ours", "action"),
    [("KeyError('lr')", "fix"), in_full("OSError('CUDA error: out of memory')", "resize")],
)
def test_a_line_that_came_earlier_gives_way_to_a_recorded_cause(jobs, theirs, ours, action):
    job = python(f"import sys; print({theirs!r}, file=sys.stderr); raise {ours}")
    jobs.run(*job, returncode=1)

    assert theirs in jobs.stored
    assert jobs.root_cause("action", "certainty", "hosts") == (action, "recorded", [])


def test_one_stream_never_cuts_a_line_of_the_other():
    kept = transcript.Transcript(lambda lines: None, lambda: False)
    for stream, chunk in ((2, b"CUDA err"), (1, b"step 7\nst"), (2, b"or: out of memory\n")):
        kept.add(stream, chunk)
    kept.end_lines()

    assert kept.since(0)[0] == b"step 7\nCUDA error: out of memory\nst\n"


def test_a_record_and_its_traceback_count_once(jobs):
    assert "seen:     1 line\n" in jobs.run(*python("{}['lr']"), returncode=1).stderr


def test_a_crash_outside_python_gets_no_hint_about_python(jobs):
    done = jobs.run(*shell("kill -SEGV $$"), returncode=-signal.SIGSEGV)

    assert jobs.root_cause("count", "hint") == (1, "A core dump shows where.")
    assert "seen:     1 record\n" in done.stderr


def test_the_traceback_of_an_earlier_program_is_not_blamed(jobs):
    script = '"$0" -c "import absent"; exec "$0" -c "import os; os.kill(os.getpid(), 9)"'
    jobs.run("sh", "-c", script, sys.executable, returncode=-signal.SIGKILL)

    assert jobs.root_cause("cause", "action") == ("killed", "unknown")


def test_an_exception_that_was_caught_and_printed_is_not_blamed_for_a_crash(jobs):
    source = (
        "import os, traceback\ntry: import absent\nexcept ImportError: traceback.print_exc()\n"
        "os.kill(os.getpid(), 11)"
    )
    jobs.run(*python(source), returncode=-signal.SIGSEGV)

    assert jobs.root_cause("cause", "action") == ("crash", "unknown")


@pytest.mark.parametrize(
    "data",
    ["head -c 30000 /dev/zero | tr '\\0' '\\377'", "echo a | gzip", "echo '{\"cells\": []}'"],
)
def test_data_on_stdout_does_not_hide_an_error_on_stderr(jobs, data):
    job = shell(f"{data}; echo; sleep 0.2; echo 'CUDA error: out of memory' >&2; exit 1")
    command = jobs.command(*job)
    run("sh", "-c", '"$@" > data', "sh", *command, cwd=jobs.folder, returncode=1)

    assert jobs.root_cause("cause", "action") == ("gpu_error", "resize")
