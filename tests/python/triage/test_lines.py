"""Tracebacks, prefixes and envelopes."""

import csv
import io
import json
import sys

import pytest

import enforce
from support.logs import KEY_ERROR, LOST_PEER, OOM, prefixed, traceback
from support.processes import run


@pytest.mark.parametrize(
    "prefix",
    [
        "[rank12]: ",
        "[default4]:[rank12]: ",
        " 12: ",
        "2026-01-05 10:11:12 12: ",
        "12:  45%|####  | 9/20\r",
        "[1,12]<stderr>:",
        "[12] ",
        "[E105 ProcessGroupNCCL.cpp:616] [PG ID 0 Rank 12] ",
        "[rank3]: step 7[rank12]: ",
    ],
)
def test_launchers_prefixes_give_the_rank(triage, prefix):
    assert triage([prefix + OOM])["root_cause"]["rank"] == 12


def test_nccls_prefix_gives_the_host_and_the_device_and_no_rank(triage):
    root = triage(["n7:311:402 [4] alloc.h:20 NCCL WARN Cuda failure 'out of memory'"])[
        "root_cause"
    ]
    assert (root["host"], root["device"], root["rank"]) == ("n7", 4, None)


def test_a_json_record_gives_its_rank_and_a_time_of_day_does_not(triage):
    record = json.dumps({"rank": 5, "error": {"message": f"Traceback:\n{OOM}"}})
    assert triage([record])["root_cause"]["rank"] == 5
    assert triage([f"10:11:12: {OOM}"])["root_cause"]["rank"] is None


@pytest.mark.parametrize("indent", [None, 2])
def test_a_log_that_is_one_json_array_gives_its_rank_even_as_a_float(triage, indent):
    records = [{"rank": 0, "message": "start"}, {"rank": 1.0, "message": OOM}]
    assert triage(json.dumps(records, indent=indent))["root_cause"]["rank"] == 1
    assert triage([json.dumps(each) for each in records])["root_cause"]["rank"] == 1


def test_an_error_is_found_on_its_line_deep_in_a_long_log(triage):
    before = 2**20
    root = triage("step 1 done\n" * before + f"{OOM}\n" + "step 2 done\n" * 2**18)["root_cause"]
    assert root["line"] == before + 1


def test_a_line_that_only_starts_as_an_array_is_read_as_text(triage):
    assert triage(['["a.csv", "b.csv"] are the shards', OOM])["root_cause"]["line"] == 2


def as_csv(text):
    row = io.StringIO()
    csv.writer(row).writerow(["2026-01-05", "ERROR", text])
    return row.getvalue()


def as_json(text):
    return json.dumps({"level": "ERROR", "message": text})


ONE_LINE = {
    "json": as_json,
    "kubernetes": lambda text: f"2026-01-05T10:11:12.1Z stderr F {as_json(text)}",
    "docker": lambda text: json.dumps({"log": as_json(text) + "\n", "stream": "stderr"}),
    "compose": lambda text: f"train-1  | {as_json(text)}",
    "srun": lambda text: f"3: {as_json(text)}",
    "torchrun": lambda text: f"[default3]:{as_json(text)}",
    "journalctl": lambda text: f"Jan 05 10:11:12 n7 python[41]: {as_json(text)}",
    "csv": as_csv,
    "csv, escaped": lambda text: as_csv(text.replace("\n", "\\n")),
    "flattened": lambda text: text.replace("\n", " "),
    "repr": lambda text: f"ERROR step failed: {RuntimeError(text)!r}",
    "rsyslog": lambda text: "Jan  5 10:11:12 n7 train: " + text.replace("\n", "#012"),
}


@pytest.mark.parametrize("form", ONE_LINE)
def test_our_own_error_is_read_from_one_line(triage, form):
    with pytest.raises(enforce.GpuError) as caught:
        enforce.check(2, library="cuda")
    root = triage([ONE_LINE[form](str(caught.value))])["root_cause"]
    assert (root["code"], root["summary"]) == (2, caught.value.summary)
    assert root["location"]["line"] == caught.value.location.line


def printed_by(program):
    return run(sys.executable, "-c", program, returncode=1).stderr


CHAINS = {
    "try:\n raise RuntimeError('CUDA out of memory')\nexcept Exception:\n {}['a']": "CUDA out of",
    "try:\n {}['a']\nexcept Exception as e:\n raise ValueError('bad') from e": "KeyError",
    "try:\n {}['a']\nexcept Exception:\n raise ValueError('no such key')": "no such key",
    "raise ExceptionGroup('many', [KeyError('a')])": "KeyError",
    "class Diverged(Exception): ...\nraise Diverged": "Diverged",
    "raise RuntimeError('The step failed:\\nCUDA out of memory')": "CUDA out of",
    "size = 1 / 0 if True else 'CUDA error: out of memory'": "ZeroDivisionError",
}


@pytest.mark.parametrize("program", CHAINS)
@pytest.mark.parametrize("prefix", ["", "(Worker pid=41) ERROR 01-05 10:11:12 [core.py:7] "])
def test_a_real_traceback_is_one_failure_told_by_its_most_telling_part(triage, program, prefix):
    report = triage(prefixed(prefix, printed_by(program).splitlines()))
    assert CHAINS[program] in report["root_cause"]["text"]
    assert len([each for each in report["findings"] if each["cause"] != "unknown"]) == 1


def test_a_traceback_that_rich_drew_is_read_without_its_source(triage, tmp_path):
    (tmp_path / "a.py").write_text(
        "import rich.traceback; rich.traceback.install(width=200)\n"
        "told = 'RuntimeError: CUDA error: out of memory'\n"
        "{}['label']\n"
    )
    report = triage(
        run(sys.executable, tmp_path / "a.py", env={"COLUMNS": "200"}, returncode=1).stderr
    )
    assert [(each["summary"], each["location"]["line"]) for each in report["findings"]] == [
        (KEY_ERROR, 3)
    ]


@pytest.mark.parametrize("ranks", [(0, 1), (None, None)])
def test_interleaved_tracebacks_are_told_apart(triage, ranks):
    pairs = zip(traceback(LOST_PEER, ranks[0]), traceback(KEY_ERROR, ranks[1]), strict=True)
    root = triage([line for pair in pairs for line in pair])["root_cause"]
    assert (root["summary"], root["rank"]) == (KEY_ERROR, ranks[1])


def test_another_processs_line_is_not_taken_for_the_exception(triage):
    lines = traceback(KEY_ERROR)
    report = triage([*lines[:4], "Saving: epoch 3", *lines[4:]])
    assert [each["summary"] for each in report["findings"]] == [KEY_ERROR]


FAULTS = {
    "core dump": [
        "[06:43:15.209195] coredump: Detected an exception of type "
        "CUDBG_EXCEPTION_WARP_ILLEGAL_ADDRESS (14)",
        "[06:43:15.209200] coredump:   - Device: 3",
        "[06:43:15.209300] coredump: Stack trace (lane masks):",
        "[06:43:15.209400] coredump:   #0\t0x7f2a9b5d8a30\t_Z4loadPKf",
        "[06:43:15.209500] coredump:   #1\t0x7f2a9b5d8b40\t_Z6gatherPfi",
    ],
    "rocm": [
        ":0:rocdevice.cpp :3905: Memory Fault Error [host: n1, GPU index: 3, faulting addr: "
        "0x7f00, kernel: _Z6gatherPfi]"
    ],
    "sanitizer": [
        "========= Invalid __global__ write of size 4 bytes",
        "=========     at gather(float*, int)+0x70 in gather.cu:7",
        "=========     by thread (31,0,0) in block (0,0,0)",
    ],
    "older sanitizer": [
        "========= Invalid __global__ write of size 4 bytes",
        "=========     at 0x90 in gather(float*, int)",
    ],
}


@pytest.mark.parametrize("name", FAULTS)
def test_the_kernel_is_named_and_demangled(triage, name):
    root = triage([*FAULTS[name], "Aborted (core dumped)"])["root_cause"]
    assert (root["kind"], root["kernel"]) == ("kernel_fault", "gather(float*, int)")
    assert root["device"] == (None if "sanitizer" in name else 3)
