"""What must never change a verdict, and that no input crashes a reader. All are seeded."""

import gzip
import io
import json
import lzma
import pickle
import random
import tarfile
import zipfile

import pytest

from enforce._catalog.registry import LIBRARIES, table
from enforce._diagnose.diagnosis import diagnose
from enforce._diagnose.logs import Logs
from enforce._verdict import verdict_on
from enforce._verdict.text import as_text
from support import logs
from support.compilers import in_full
from support.logs import KEY_ERROR, LOST_PEER, OOM, traceback, watchdog, worker_ended

JOBS = {
    "bug": [*traceback(LOST_PEER, 0), *traceback(KEY_ERROR, 1), worker_ended(1)],
    "memory": [watchdog(0), *traceback(OOM, 2), watchdog(1), worker_ended(-6)],
    "assert": [*traceback(logs.CUBLAS, 1), f"[rank1]: {logs.ASSERT}"],
    "segfault": [*traceback(LOST_PEER, 0), worker_ended(-11, 1)],
    "hang": [watchdog(0), watchdog(1), watchdog(3), worker_ended(-6)],
    "mismatch": [watchdog(0), watchdog(1, "BROADCAST"), watchdog(2)],
    "preempted": [logs.slurm_cancelled("DUE TO PREEMPTION "), *traceback(LOST_PEER, 0)],
    "handled": ["caught CUDA out of memory", *traceback(KEY_ERROR)],
    "setup": traceback("ImportError: libcudnn.so.9: cannot open shared object file", 4),
    "healthy": ["CUDA out of memory, retrying", *logs.steps(12)],
}
NOISE = [
    "",
    "n7:311:402 [4] NCCL INFO Channel 00/0 : 4[4] -> 5[5] via P2P/CUMEM",
    "[rank5]: INFO loaded shard 17 on cuda:5",
    "INFO gpu hang detection enabled, NCCL timeout set to 600 seconds",
    "/job/data.py:7: UserWarning: this function is deprecated",
    "  warnings.warn(",
    "wandb: Syncing run brave-sun-7",
    "Config: error_rate=0.1, on_error=skip",
    '{"event": "heartbeat", "errors": 0}',
    "读取数据 ✓",
]
PREFIXES = [
    "2026-01-05T10:11:12.123456789Z ",
    "2026-01-05T10:11:12.123456789Z stdout F ",
    "train-1  | ",
    "[pod/train-0/main] ",
    "Jan 05 10:11:12 n7 python[41]: ",
    "704.7s\t1385\t",
    "\x1b[36m(TaskRunner pid=41)\x1b[0m ",
]


@pytest.fixture
def seeds(pytestconfig):
    return range(12 if pytestconfig.getoption("--all") else 3)


@pytest.fixture(scope="module")
def reader():
    return Logs()


@pytest.fixture
def verdict(tmp_path, reader):
    def of_files(*contents):
        paths = [tmp_path / f"part{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())
        found = diagnose(list(map(str, paths)), reader)
        assert as_text(verdict_on(found))
        root = json.loads(json.dumps(verdict_on(found).to_dict()))["root_cause"]
        return root and [root[key] for key in ("cause", "action", "kind", "rank", "suspects")]

    return of_files


def with_noise(lines, pick):
    return [each for line in lines for each in (*pick.choices(NOISE, k=pick.randrange(4)), line)]


@pytest.mark.parametrize("job", JOBS)
def test_noise_prefixes_line_ends_and_splits_change_no_verdict(verdict, seeds, job):
    wanted = verdict(JOBS[job])
    assert (wanted is None) == (job == "healthy")
    for seed in seeds:
        pick = random.Random(seed)
        lines = with_noise(JOBS[job], pick)
        assert verdict(lines) == wanted, lines
        lines = logs.prefixed(pick.choice(PREFIXES), lines)
        assert verdict(lines) == wanted, lines
        assert verdict(pick.choice(["\r\n", "\r", "\r\r\n"]).join(lines).encode()) == wanted, lines
        lines = JOBS[job]
        first, second = sorted(pick.choices(range(len(lines)), k=2))
        parts = lines[:first], lines[first:second], lines[second:]
        assert verdict(*parts) == wanted, parts


ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"
SRUN = "srun: error: n7: task 0: Exited with exit code 1"
FAILED = {name: [*logs.steps(5), *lines] for name, lines in JOBS.items() if name != "healthy"} | {
    "a bug alone": traceback(KEY_ERROR),
    "a bad card": [*traceback(ECC), SRUN],
    "a printed error": ["cudaMalloc failed: cudaErrorMemoryAllocation", SRUN],
    "only an exit code": [SRUN],
    "killed": ["job.sh: line 9:  4100 Killed                  python train.py"],
}
MENTIONS = [
    "sample 3: my run said {} yesterday",
    "config: {{'alert_on': ['{}']}}",
    "INFO registered a handler for {}",
    "2026-01-05 10:11:12,000 DEBUG known codes: {}",
    "tests/test_gpu.py::test_raises[{}] PASSED",
    "retry_on: {}",
    '{{"prompt": "what does {} mean?"}}',
    "If you see {}, ask for help.",
    "+ grep -c '{}' out.log",
]
WORDS = [
    "GPU has fallen off the bus",
    "uncorrectable ECC error encountered",
    "CUDA out of memory",
    "an illegal memory access was encountered",
    "No space left on device",
    "Segmentation fault",
    "Connection closed by peer",
    "Watchdog caught collective operation timeout",
]
ORDINARY = [
    "step {0} loss 2.{0}",
    "{{'loss': 0.{0}, 'epoch': 1.{0}}}",
    'INFO:     127.0.0.1:5{0} - "GET /predict HTTP/1.1" 200 OK',
    " 4{0}%|####      | {0}/99 [00:09<00:11,  1.00it/s]",
    "100%|##########| {0}/{0} [00:09<00:00,  1.00it/s]",
    "test error {0}.5%, 0 failures",
    "   {0}   -6.7733   0.{0}   1.44",
    "第 {0} 轮完成",
    "[rank{0}]: saved shard {0}",
]


def mixed(lines, extra, pick):
    lines = list(lines)
    for line in extra:
        lines.insert(pick.randrange(len(lines) + 1), line)
    return lines


@pytest.mark.parametrize("job", FAILED)
def test_a_line_that_merely_mentions_a_status_changes_no_cause_or_action(verdict, seeds, job):
    wanted, pick = verdict(FAILED[job]), random.Random(job)
    statuses = [cls.status_name for library in LIBRARIES for cls in table(library).classes]
    for words in [*WORDS * (len(seeds) // 2), *pick.sample(statuses, 7 * len(seeds))]:
        lines = mixed(FAILED[job], [pick.choice(MENTIONS).format(words)], pick)
        assert verdict(lines)[:2] == wanted[:2], lines


@pytest.mark.parametrize("job", FAILED)
def test_ordinary_output_in_any_form_changes_no_cause_or_action(verdict, job):
    """Of a job that is known to have failed: without that, it shows that the job went on."""
    failed, pick = [*FAILED[job], SRUN], random.Random(job)
    wanted = verdict(failed)
    for form in ORDINARY:
        output = [form.format(number) for number in range(pick.choice([1, 3, 40, 150]))]
        for lines in ([*output, *failed], [*failed[:-1], *output, SRUN], [*failed, *output]):
            assert verdict(lines)[:2] == wanted[:2], lines


def seeds_of_every_sort():
    text = "\n".join(line for lines in JOBS.values() for line in lines).encode()
    in_zip, in_tar, member = io.BytesIO(), io.BytesIO(), tarfile.TarInfo("a.log")
    with zipfile.ZipFile(in_zip, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.log"), OOM)
    member.size = len(OOM)
    with tarfile.open(fileobj=in_tar, mode="w") as archive:
        archive.addfile(member, io.BytesIO(OOM.encode()))
    entry = {"process_group": ("0", ""), "collective_seq_id": 7, "profiling_name": "all_reduce"}
    process = {"rank": 1, "time": 1.7e9, "exception": {"type": "KeyError", "message": "1"}}
    run = {"format": 1, "record": "enforce run", "exit_code": 1, "processes": [process]}
    output = {"output_type": "error", "ename": "KeyError", "evalue": "1"}
    return {
        "text": text,
        "gzip": gzip.compress(text, mtime=0),
        "xz": lzma.compress(text),
        "zip": in_zip.getvalue(),
        "tar": in_tar.getvalue()[:1100],
        "flight record": pickle.dumps(
            {"entries": [entry], "pg_config": {"0": {"ranks": "[0]"}}}, 2
        ),
        "run record": json.dumps(run).encode(),
        "notebook": json.dumps({"cells": [{"outputs": [output]}]}).encode(),
        "journal": json.dumps({"MESSAGE": list(OOM.encode()), "rank": 1, "time": 1.7e9}).encode(),
    }


SORTS = seeds_of_every_sort()
INSERTS = [b"9" * 5000, b"-", b"null", b"[]", b"1e999", b"\\ud800", b"\r", b"\0", "²".encode()]


@pytest.mark.parametrize("sort", SORTS)
def test_no_damage_crashes_a_reader(verdict, seeds, sort):
    pick = random.Random(0)
    for _ in seeds:
        damaged = [bytearray(SORTS[sort]) for _ in range(12)]
        for content in damaged:
            for _ in range(pick.randrange(1, 4 + len(content) // 200)):
                at = pick.randrange(len(content))
                if pick.random() < 0.6:
                    content[at] = pick.randrange(256)
                else:
                    content[at : at + pick.randrange(3)] = pick.choice(INSERTS)
        root = verdict(*map(bytes, damaged))
        assert root is None or root[0]


PIECES = ["1", "[", "a.", "Error: ", '  File "', "[rank1]:", '{"', "\\n", "\r", "│ ", "#0 "]
PIECES += ["cuda error ", "nccl warn ", "\x1b[", "a (b): ", "rank ", "exited with ", "  at: "]


@pytest.mark.parametrize("piece", [" ", *map(in_full, PIECES)])
def test_repetitive_text_is_read_in_linear_time(verdict, piece):
    """At this size a quadratic pattern would meet the suite's time limit."""
    giant = piece * (2**18 // len(piece))
    assert verdict([*traceback(KEY_ERROR)[:2], giant + " KeyError: 1", OOM])
