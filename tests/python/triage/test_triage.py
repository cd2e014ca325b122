import gzip
import json
import random
import subprocess
import sys

import pytest

from enforce._triage import files, findings
from support.processes import run

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
TIMEOUT = "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=7) ran for 600013 ms"
ASSERT = "Loss.cu:250: nll_loss: block: [0,0,0], thread: [4,0,0] Assertion `t < n` failed."
CUBLAS = "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm`"

JOB = """
import datetime, os, torch, torch.distributed as dist, enforce
from contextlib import nullcontext

dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=60))
fault = enforce.testing.inject("cudaErrorMemoryAllocation", at="forward", after=2)
with fault if dist.get_rank() == 2 else nullcontext():
    for step in range(5):
        print("step", step, flush=True)
        with enforce.distributed.guard("step"), enforce.guard("forward"):
            loss = torch.ones(1)
        dist.all_reduce(loss)
"""


@pytest.fixture
def triage(command, tmp_path):
    def on_content(content, *options, code=1):
        text = "\n".join(content) + "\n" if isinstance(content, list) else content
        (tmp_path / "job.log").write_bytes(text.encode() if isinstance(text, str) else text)
        return command.json("triage", tmp_path / "job.log", *options, code=code)

    return on_content


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A real job's folder of logs, and its launcher's output."""
    pytest.importorskip("torch")
    folder = tmp_path_factory.mktemp("job")
    (folder / "job.py").write_text(JOB)
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=4"]
    # The launcher looks seldom, so that every rank prints its error before it is stopped.
    options = ["--local-addr=127.0.0.1", "--tee=3", "--monitor-interval=15", "--log-dir=logs"]
    done = run(
        *launcher, *options, "job.py", cwd=folder, env={"GLOO_SOCKET_IFNAME": "lo"}, returncode=1
    )
    return folder / "logs", done.stderr


def test_a_real_jobs_folder_gives_the_rank_that_failed(command, job):
    report = command.json("triage", job[0], code=1)
    root = report["root_cause"]
    assert (report["format"], root["code"], root["rank"]) == (1, 2, 2)
    assert root["file"].endswith("/2/stderr.log")
    assert (root["ranks"], root["location"]["file"][-6:]) == ([0, 1, 2, 3], "job.py")


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "colour": each_line(lambda line: "\x1b[1;31m" + line.replace("Error", "\x1b[0mError")),
    "timestamps": each_line(lambda line: "2026-01-05T10:11:12.123456Z " + line),
    "progress bars": each_line(lambda line: " 10%|#  | 1/10\r 20%|## | 2/10\r" + line),
    "json lines": each_line(lambda line: json.dumps({"log": f"\x1b[31m{line}\n", "time": 1.5})),
    "stray bytes": lambda text: b"\xff\x00\x00\x00\xc3" + text.encode().replace(b"\n", b"\n\x80"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_variants_of_a_log_give_the_same_result(triage, job, variant):
    clean, changed = triage(job[1]), triage(VARIANTS[variant](job[1]))
    assert clean["root_cause"]["rank"] == 2
    for report in (clean, changed):
        for finding in (report["root_cause"], *report["findings"]):
            del finding["text"]
    assert changed == clean


def test_one_ranks_out_of_memory_outranks_63_time_outs(triage, command, tmp_path):
    lines = [f"[rank{rank}]: {TIMEOUT}" for rank in range(64) if rank != 17]
    report = triage([*lines[:5], f"[rank17]: {OOM}", *lines[5:]])
    root, timeouts = report["findings"]
    assert (root["kind"], root["rank"], root["line"]) == ("out_of_memory", 17, 6)
    assert (timeouts["count"], len(timeouts["ranks"])) == (63, 63)
    assert "time-outs" in report["reason"]
    assert "63 lines from 63 ranks (0-16, 18-63)" in command("triage", tmp_path, code=1)
    assert "No failure came from rank 17" in triage(lines)["reason"]


@pytest.mark.parametrize("lines", [[ASSERT, CUBLAS], [CUBLAS, ASSERT], [OOM, CUBLAS, ASSERT]])
def test_the_device_assert_outranks_what_it_set_off(triage, lines):
    assert triage(lines)["root_cause"]["status_name"] == "cudaErrorAssert"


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
        "node7:311:402 [12] alloc.h:20 NCCL WARN ",
        "[E105 ProcessGroupNCCL.cpp:616] [PG ID 0 Rank 12] ",
    ],
)
def test_launchers_prefixes_give_the_rank(triage, prefix):
    assert triage([prefix + OOM])["root_cause"]["rank"] == 12


def test_a_json_record_gives_its_rank_and_a_time_of_day_does_not(triage):
    record = json.dumps({"rank": 5, "error": {"message": f"Traceback:\n{OOM}"}})
    assert triage([record])["root_cause"]["rank"] == 5
    assert triage([f"10:11:12: {OOM}"])["root_cause"]["rank"] is None


def test_lines_that_differ_only_in_their_code_are_told_apart(triage):
    lines = [f"CUDA error: {code}" for code in (555, 209, 700)]
    assert [each["code"] for each in triage(lines)["findings"]] == [700, 209]


def test_a_failure_that_was_recovered_from_is_no_root_cause(triage):
    retried = "step: attempt 1 failed, shrinking size from 8 to 4: out_of_memory (enforce): Full."
    report = triage([retried, "done"], code=0)
    assert (report["root_cause"], report["findings"][0]["recovered"]) == (None, True)
    assert triage([retried, TIMEOUT])["root_cause"]["kind"] == "timed_out"


@pytest.mark.parametrize("content", ["", "loss 0.5 on cuda:0, 0 errors\n"])
def test_a_clean_log_exits_0(triage, content):
    assert triage(content, code=0)["findings"] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (OOM.encode("utf-16"), "--encoding utf-16"),
        (OOM.encode("utf-16-be"), "--encoding utf-16-be"),
        (OOM.encode("utf-32"), "--encoding utf-32"),
        (random.Random(0).randbytes(5000), "binary"),
        (bytes(5000), "binary"),
    ],
    ids=["utf-16", "utf-16-be", "utf-32", "random", "zeros"],
)
def test_what_is_not_text_is_named_and_never_called_clean(command, tmp_path, content, cause):
    (tmp_path / "job.log").write_bytes(content)
    for path in (tmp_path, tmp_path / "job.log"):
        assert "No GPU failure" not in command("triage", path, code=2)
        assert cause in command.err


def test_encoding_reads_other_text_and_a_bad_one_is_refused(triage, command):
    assert triage(OOM.encode("utf-16"), "--encoding", "UTF-16")["root_cause"]["line"] == 1
    command("triage", "job.log", "--encoding", "hex", code=2)
    assert "'hex' is not a text encoding" in command.err


def test_a_gzip_that_is_cut_short_loses_nothing_before_the_cut(triage):
    report = triage(gzip.compress(f"{OOM}\n{list(range(9999))}".encode())[:-100], code=2)
    assert report["root_cause"]["kind"] == "out_of_memory"
    assert "ended before" in report["unread"][0]["reason"]


def test_a_missing_path_and_an_empty_folder_exit_2(command, tmp_path):
    command("triage", tmp_path / "absent", tmp_path, code=2)
    assert "No such file" in command.err
    assert "holds no files" in command.err


def test_a_checkpoint_beside_the_logs_does_not_hide_the_result(command, tmp_path):
    (tmp_path / "weights.pt").write_bytes(random.Random(0).randbytes(5000))
    (tmp_path / "rank_3.log").write_text(OOM)
    assert command.json("triage", tmp_path, code=1)["root_cause"]["rank"] == 3


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input_is_read(arguments):
    done = run(sys.executable, "-m", "enforce", "triage", *arguments, input=OOM, returncode=1)
    assert "standard input:1" in done.stdout


@pytest.mark.parametrize("shift", [-40, -10, 0, 700_000])
def test_a_failure_is_found_once_wherever_a_giant_line_is_cut(triage, shift):
    filler = "x" * (2 * files.BLOCK_SIZE + shift)
    root = triage(f"start\n{filler} {OOM} {filler}\n")["root_cause"]
    assert (root["line"], root["count"]) == (2, 1)
    assert len(root["text"]) < 500


def test_a_giant_line_and_countless_distinct_errors_stay_within_the_limits(tmp_path):
    words = random.Random(0)
    with (tmp_path / "job.log").open("w") as log:
        log.writelines(["y" * 2**20] * 200)
        log.writelines(
            f"\nprecondition (enforce): Expected {''.join(words.choices('klmnopq', k=20))}"
            for _ in range(20_000)
        )
    measured = "from enforce.cli._main import main; main(); print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", measured, "triage", "--json", tmp_path]
    report, status = subprocess.check_output(command, text=True).split("\nName:")
    found = json.loads(report)["findings"]
    assert (len(found), sum(each["count"] for each in found)) == (
        findings.MOST_FINDINGS + 1,
        20_000,
    )
    assert int(status.partition("VmHWM:")[2].split()[0]) < 150_000
