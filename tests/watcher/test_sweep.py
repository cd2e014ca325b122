"""`enforce sweep`."""

import json
import signal
import subprocess

import pytest

from support.command import Command
from support.jobs import ENFORCE, is_alive, shell, wait_until
from support.processes import ROOT, run, run_python
from support.watching import line_of, lines_in

pytestmark = pytest.mark.usefixtures("on_simulator")

SOURCE = ROOT / "tests/watcher/cases.cpp"
PATIENT = "--timeout=300"


@pytest.fixture
def sweep(enforce_command):
    return lambda *arguments, **options: run(*enforce_command, "sweep", *arguments, **options)


@pytest.fixture
def sites_of(sweep):
    def of_command(*command, options=(), **more):
        printed = json.loads(sweep("--json", PATIENT, *options, "--", *command, **more).stdout)
        assert printed["format"] == 1
        return printed["sites"]

    return of_command


def test_each_allocation_is_failed_in_turn(sites_of, cases, tmp_path):
    sites = sites_of(cases, "handles_failure_in_every_way", cwd=tmp_path, returncode=1)

    assert [(lines_in(e)[1], e["outcome"], e["ending"], e["leaked_bytes"]) for e in sites] == [
        (line_of(SOURCE, "reports"), "reported", "exit 1", 0),
        (line_of(SOURCE, "does without"), "went_on", "exit 0", 0),
        (line_of(SOURCE, "crashes"), "crashed", "SIGABRT", 0),
        # The plain run leaves 20 bytes too.
        (line_of(SOURCE, "leaks"), "went_on", "exit 0", 1000),
    ]


@pytest.mark.usefixtures("real_command")
def test_it_shows_progress_and_a_table_and_sees_a_crash_behind_a_shell(sweep, cases, tmp_path):
    job = shell(f"{cases} handles_failure_in_every_way || exit $?")
    done = sweep(PATIENT, "--", *job, cwd=tmp_path, returncode=1)

    assert "failing cudaMalloc, at place 4 of 4" in done.stderr
    assert "went_on   exit 0   1000 bytes  cudaMalloc  /" in done.stdout
    assert done.stdout.endswith("4 places: 1 reported, 2 went on, 1 crashed, 1 leaked.\n")


@pytest.mark.parametrize("code", [0, 1])
def test_a_crash_is_found_though_a_launcher_hides_it(sites_of, code, cases, tmp_path):
    job = shell(f"{cases} handles_failure_in_every_way 2>/dev/null || exit {code}")
    sites = sites_of(*job, cwd=tmp_path, returncode=1)
    assert [each["ending"] for each in sites if each["outcome"] == "crashed"] == ["SIGABRT"]


def test_cuda_malloc_host_covers_what_the_header_turns_it_into(sites_of, cases):
    (site,) = sites_of(cases, "pins_a_typed_pointer", options=["--call=cudaMallocHost"])
    assert (site["call"], site["outcome"]) == ("cudaHostAlloc", "reported")


def test_a_reset_frees_everything_so_nothing_is_found(sites_of, cases):
    sites = sites_of(cases, "resets_the_device")
    assert [(each["outcome"], each["leaked_bytes"]) for each in sites] == [("went_on", 0)] * 2


def test_other_calls_are_failed_with_another_status(sites_of, cases):
    options = ["--call=cudafree", "--status=KernelFaultError"]
    (site,) = sites_of(cases, "does_nothing_wrong", options=options)
    assert (site["call"], site["status_name"]) == ("cudaFree", "cudaErrorIllegalAddress")
    assert (site["outcome"], site["ending"]) == ("reported", f"exit {700 % 256}")


def test_an_allocators_next_tries_fail_too(sites_of, cases):
    sites = sites_of(cases, "gives_up_after_three_tries")
    assert [each["outcome"] for each in sites] == ["reported"]


def test_a_place_that_a_run_does_not_reach_is_not_said_to_be_sound(sites_of, cases, tmp_path):
    (site,) = sites_of(cases, "allocates_only_once", cwd=tmp_path)
    assert site["outcome"] == "not_reached"


def test_a_command_that_fails_by_itself_is_swept_but_does_not_pass(sites_of, cases):
    job = shell(f"{cases} takes_two_of_a_size; echo wrong result; exit 1")
    assert [each["outcome"] for each in sites_of(*job, returncode=2)] == ["went_on"] * 2


def test_a_run_that_hangs_is_ended(cases, tmp_path):
    # Time stands still until the program says that it is stuck, however slow the machine is.
    patched = """
        import os, types
        from enforce._watch import sweep
        from enforce.cli._main import main
        sweep.time = types.SimpleNamespace(monotonic=lambda: 1e9 * os.path.exists("stuck"))
        raise SystemExit(main())
    """
    command = ("sweep", "--json", "--", cases, "waits_for_memory_for_ever")
    done = run_python(patched, *command, cwd=tmp_path, returncode=1)

    assert [each["outcome"] for each in json.loads(done.stdout)["sites"]] == ["hung"]


def test_ending_the_sweep_as_a_run_starts_ends_that_run():
    patched = """
        import os, signal, subprocess
        from enforce.cli._main import main

        class Interrupted(subprocess.Popen):
            def __init__(self, *arguments, **options):
                super().__init__(*arguments, **options)
                print(self.pid, flush=True)
                os.kill(os.getpid(), signal.SIGTERM)

        subprocess.Popen = Interrupted
        raise SystemExit(main())
    """
    done = run_python(patched, "sweep", "--", "sleep", "600", returncode=128 + signal.SIGTERM)
    assert not is_alive(int(done.stdout))


def test_ending_the_sweep_ends_its_run(tmp_path):
    job = shell("echo $$ > draft; mv draft pid; exec sleep 600")
    with subprocess.Popen([*ENFORCE, "sweep", "--", *job], cwd=tmp_path) as sweeper:
        wait_until((tmp_path / "pid").exists)
        sweeper.terminate()
    assert sweeper.returncode == 128 + signal.SIGTERM
    assert not is_alive(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--call=cudaMaloc", "--", "true"], "did you mean cudaMalloc?"),
        (["--status=cudaErrorUnknwn", "--", "true"], "did you mean cudaErrorUnknown"),
        (["--call=ncclSend", "--", "true"], "--status: no status of nccl"),
        (["--timeout=0", "--", "true"], "--timeout 0: give a number of seconds"),
        ([], "name a command"),
    ],
)
def test_bad_usage(arguments, words, capsys):
    enforce = Command(capsys)
    enforce("sweep", *arguments, code=2)
    assert words in enforce.err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["true"], "there is nothing to sweep"),
        (["./missing"], "cannot run ./missing"),
        (shell("echo no data; kill $$"), "fails by itself (SIGTERM). It last printed: no data"),
    ],
)
def test_a_command_that_cannot_be_swept_is_no_success(sweep, command, words):
    assert words in sweep("--", *command, returncode=2).stderr
