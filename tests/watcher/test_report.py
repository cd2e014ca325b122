"""What a watched job's report holds, and what is said of it."""

import json
import shutil
import signal
import stat

import pytest

from enforce._base.message import PINNED_HINT
from enforce._verdict.call_hints import hint_for_call
from enforce._watch.functions import LIST, call_name
from enforce._watch.plan import read_injections
from enforce._watch.stored import MOST_ENTRIES
from support.command import Command
from support.jobs import Jobs, shell
from support.processes import ROOT, run
from support.watching import Watched

pytestmark = pytest.mark.usefixtures("on_simulator")

NO_MEMORY = "cudaErrorMemoryAllocation"


def test_a_job_that_does_nothing_wrong_leaves_a_verdict_that_says_so(cases, tmp_path):
    job = Watched(tmp_path, cases, "does_nothing_wrong")

    assert [job.verdict[key] for key in ("failed_calls", "launches", "allocations")] == [[]] * 3
    assert "No GPU call failed.\n  watched:  cuda\n" in job.said
    (record,) = job.jobs.report.glob("*/watch.json")
    assert record.read_text().startswith('{"format": 1, "record": "enforce watch"')
    assert stat.S_IMODE(record.stat().st_mode) == 0o600
    assert list(job.jobs.report.glob("*/.working")) == []


def test_nothing_is_watched_unless_asked(cases, tmp_path):
    jobs = Jobs(tmp_path)
    done = jobs.run(*shell('echo "$LD_PRELOAD"; exit 1'), returncode=1)

    assert "watcher" not in done.stdout
    assert "failed_calls" not in jobs.verdict


def test_an_exit_code_for_an_action_is_not_given_to_a_job_that_succeeds(cases, tmp_path):
    Jobs(tmp_path).run(cases, "does_nothing_wrong", options=["--watch", "--exit", "unknown=9"])


def test_routine_answers_are_kept_out_of_the_way(cases, tmp_path):
    job = Watched(tmp_path, cases, "answers_routinely")

    assert job.routine == {
        ("cudaMalloc", "retried"),
        ("cudaGetLastError", "last_error"),
        ("cudaStreamQuery", "not_ready"),
    }
    assert "No GPU call failed." in job.said
    assert "cudaMalloc" not in job.said


def test_another_allocation_of_the_same_size_is_no_retry(cases, tmp_path):
    job = Watched(tmp_path, cases, "takes_two_of_a_size", inject=["CUDAMALLOC=OutOfMemoryError"])
    assert job.failures == [("cudaMalloc", NO_MEMORY, 1)]


def test_what_was_recorded_survives_sigkill(cases, tmp_path):
    job = Watched(tmp_path, cases, "is_killed", returncode=-signal.SIGKILL)
    assert job.failures == [("cudaMalloc", NO_MEMORY, 1)]


def test_each_rank_is_watched_and_counts_its_own_calls(cases, tmp_path):
    ranks = shell(f"for r in 0 1 2; do RANK=$r {cases} takes_two_of_a_size; done")
    job = Watched(tmp_path, *ranks, inject=["cudaMalloc:2=2", "cudaMalloc:3=2"])

    assert [each["rank"] for each in job.failed] == [0, 1, 2]
    assert job.said.count("cudaMalloc was made to fail") == 1
    assert "ranks:    0, 1, 2\n" in job.said
    assert f"cudaMalloc:2={NO_MEMORY} fired in 3 processes" in job.said
    assert f"cudaMalloc:3={NO_MEMORY} never fired" in job.said


def test_the_verdict_has_the_calls_of_every_node(cases, tmp_path):
    options = ["--job-id=pair", f"--inject=cudaMalloc={NO_MEMORY}"]
    with Jobs(tmp_path) as jobs:
        job = shell(f"echo; read line; {cases} takes_two_of_a_size")
        last = jobs.start(*job, options=options, env={"RANK": 1})
        last.stdout.readline()
        first = jobs.start(*job, options=options, env={"RANK": 0})
        first.stdout.readline()
        for wrapper in (first, last):
            wrapper.stdin.close()
        assert (first.wait(), last.wait()) == (0, 0)

    # A wrapper does not wait for ever, but the later one finds the other's record.
    verdicts = [json.loads(path.read_text()) for path in jobs.report.glob("*/verdict.json")]
    assert [0, 1] in [sorted(each["rank"] for each in v["failed_calls"]) for v in verdicts]


def test_triage_gives_the_folder_the_same_verdict(cases, tmp_path, capsys):
    job = Watched(
        tmp_path, cases, "takes_two_of_a_size", inject=["cudaMalloc=700"], returncode=None
    )
    again = Command(capsys).json("triage", job.jobs.report, code=None)
    assert (again, job.failures != []) == (job.verdict, True)


@pytest.mark.parametrize("damage", [('"count": 1', '"count": "1"'), ('"cuda"', '"x"'), ("]}", "")])
def test_a_damaged_record_is_named_and_the_rest_is_read(damage, tmp_path, capsys):
    shutil.copytree(ROOT / "tests/promises/watch_report_1", tmp_path / "report")
    (record,) = tmp_path.glob("report/*/watch.json")
    record.write_text(record.read_text().replace(*damage))

    verdict = Command(capsys).json("triage", tmp_path / "report", code=None)
    assert ([each["file"] for each in verdict["unread"]], verdict["outcome"]) == (
        [str(record)],
        "failed",
    )


def test_a_stale_error_that_was_cleared_is_not_blamed_for_a_real_one(cases, tmp_path):
    job = Watched(tmp_path, cases, "clears_an_error_and_then_runs_out", returncode=1)

    assert len(job.details["stale_errors"]) == 1
    assert job.jobs.root_cause("status_name", "action") == (NO_MEMORY, "resize")
    assert "Another process may hold the card" in job.said


@pytest.mark.parametrize(
    ("inject", "hint"),
    [([], PINNED_HINT), (["cudaMallocHost=oom"], "--inject made cudaMallocHost fail")],
    ids=["host memory", "injected"],
)
def test_no_other_process_is_blamed_for_what_the_card_had_no_part_in(inject, hint, cases, tmp_path):
    job = Watched(tmp_path, cases, "says_that_pinning_failed", inject=inject, returncode=1)

    assert job.failures == [("cudaMallocHost", NO_MEMORY, 1)]
    assert job.jobs.root_cause("hint")[0].startswith(hint)
    assert job.said.count(hint) == (1 if inject else 2)
    assert "nother process" not in job.said + json.dumps(job.verdict)


def test_each_call_that_pins_the_hosts_memory_is_known_for_one():
    calls = {
        (library, call_name(symbol))
        for library, _, *symbols in map(str.split, LIST.read_text().splitlines()[1:])
        if library in ("cuda", "cuda_driver", "hip")
        for symbol in symbols
    }
    pinning = {
        call
        for library, call in calls
        if hint_for_call({"call": call, "library": library, "code": 2, "injected": False})
        == PINNED_HINT
    }
    assert pinning == {
        *("cudaHostAlloc", "cudaHostRegister", "cudaMallocHost"),
        *("cuMemAllocHost", "cuMemHostAlloc", "cuMemHostRegister"),
        *("hipHostAlloc", "hipHostMalloc", "hipHostRegister", "hipMallocHost", "hipMemAllocHost"),
    }


def test_the_report_is_bounded_and_says_what_it_dropped(cases, tmp_path):
    job = Watched(tmp_path, cases, "fails_everywhere")

    assert 10 < len(job.failed) <= MOST_ENTRIES
    assert sum(each["count"] for each in job.failed) == 1023
    assert "failed at too many places" in job.said
    assert job.said.count("cudaRuntimeGetVersion failed") == 10


def test_a_secret_in_a_stack_is_masked(cases, tmp_path):
    secret = "hunter2hunter2hunter2"
    run("cp", cases, tmp_path / f"app-{secret}")
    run("strip", "--strip-debug", tmp_path / f"app-{secret}")
    job = Watched(tmp_path, f"./app-{secret}", "works_at_exit", env={"DATABASE_PASSWORD": secret})

    assert job.failed[0]["stack"][0].startswith("app-")
    assert job.failed[0]["stack"][0].endswith(" in allocate")
    assert secret not in job.jobs.stored + job.said


@pytest.mark.parametrize(
    ("injection", "words"),
    [
        ("cudaMaloc=cudaErrorUnknown", "did you mean cudaMalloc?"),
        ("cudaMalloc=cudaErrorMemoryAlocation", f"did you mean {NO_MEMORY}"),
        ("cuMemAlloc_v2=cudaErrorUnknown", "is a status of cuda, and the call gives cuda_driver's"),
        ("cudaMalloc=cudaSuccess", "is a success"),
        ("cudaMalloc=123456", "cuda has no status 123456"),
        ("ncclSend=OutOfMemoryError", "no status of nccl is a"),
        ("cudaMalloc:0=2", "counts from 1"),
        ("cudaMalloc:two=2", "counts from 1"),
        ("cudaMalloc", "give CALL[:N]=STATUS"),
        ("cuGetExportTable=2", "no call that enforce watches"),
    ],
)
def test_a_bad_injection_is_refused_before_the_job_starts(injection, words, capsys):
    enforce = Command(capsys)
    enforce("run", "--inject", injection, "--", "false", code=2)
    assert words in enforce.err


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cudamalloc=oom", "cudaMalloc:1=cudaErrorMemoryAllocation"),
        ("cudaMalloc=OutOfMemory", "cudaMalloc:1=cudaErrorMemoryAllocation"),
        ("cudaFree:2=illegaladdress", "cudaFree:2=cudaErrorIllegalAddress"),
        ("cuMemFree = invalid_value", "cuMemFree:1=CUDA_ERROR_INVALID_VALUE"),
        ("cublasCreate=alloc_failed", "cublasCreate:1=CUBLAS_STATUS_ALLOC_FAILED"),
    ],
)
def test_a_status_may_be_typed_without_its_prefix(typed, meant):
    assert list(map(str, read_injections([typed]))) == [meant]


def test_a_threads_stack_holds_only_the_programs_lines(cases, tmp_path):
    (failure,) = Watched(tmp_path, cases, "uses_threads").failed
    assert [each.rpartition("/")[2].partition(":")[0] for each in failure["stack"]] == [
        "cases.cpp"
    ] * 2
    assert not failure["stack"][1].endswith("operator")
