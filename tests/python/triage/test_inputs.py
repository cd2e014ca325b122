"""Logs as people have them, and what cannot be read."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import subprocess
import sys
import tarfile
import zipfile

import pytest

from enforce._diagnose import findings
from enforce._logs import text, unpacking
from support.compilers import in_full
from support.logs import OOM
from support.processes import run

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LOG = f"start\n{OOM}\n".encode()


def zipped(content, name="rank_3.log"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def tarred(content, name="rank_3.log"):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


PACKINGS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd.compress,
    "zip": zipped,
    "tar": tarred,
}


@pytest.mark.parametrize("outer", PACKINGS)
@pytest.mark.parametrize("inner", PACKINGS)
def test_one_packing_in_another_is_read(triage, outer, inner):
    root = triage(PACKINGS[outer](PACKINGS[inner](LOG)))["root_cause"]
    assert (root["kind"], root["line"]) == ("out_of_memory", 2)
    assert root["rank"] == (3 if {outer, inner} & {"zip", "tar"} else None)


def test_an_archive_three_deep_is_refused_by_name(triage):
    [unread] = triage(zipped(tarred(zipped(LOG), "b.zip"), "a.tar"), code=2)["unread"]
    assert unread["file"].endswith("job.log/a.tar/b.zip")
    assert "packed too many times" in unread["reason"]


@pytest.mark.parametrize("packing", ["gz", "xz", "zip"])
def test_what_unpacks_too_far_is_refused(triage, monkeypatch, packing):
    monkeypatch.setattr(unpacking, "FREELY_UNPACKED", 2**16)
    report = triage(PACKINGS[packing](b"a\n" * 2**22), code=2)
    assert "times its size" in report["unread"][0]["reason"]


def test_a_small_file_that_unpacks_to_millions_of_errors_is_refused_early(triage, monkeypatch):
    monkeypatch.setattr(unpacking, "FREELY_UNPACKED", 2**22)
    count = 2**22 // len(OOM) - 1000  # so that its size alone is within the limit
    report = triage(zstd.compress(f"{OOM}\n".encode() * count), code=2)
    assert "each error line" in report["unread"][0]["reason"]
    assert report["root_cause"]["count"] < count / 4


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packing_that_is_cut_short_is_named(triage, packing):
    packed = PACKINGS[packing](str(list(range(9999))).encode())
    assert triage(packed[: len(packed) // 2], code=2)["unread"]


def test_a_gzip_that_is_cut_short_loses_nothing_before_the_cut(triage):
    report = triage(gzip.compress(f"{OOM}\n{list(range(9999))}".encode())[:-100], code=2)
    assert report["root_cause"]["kind"] == "out_of_memory"
    assert "ended before" in report["unread"][0]["reason"]


def test_a_linked_folder_is_read_once_and_a_broken_link_is_named(command, tmp_path):
    for name in ("job", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere/a.log").write_bytes(LOG)
    for link, target in {"job/logs": "elsewhere", "elsewhere/up": "job", "job/gone": "x"}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    os.mkfifo(tmp_path / "job/pipe")
    report = command.json("triage", tmp_path / "job", code=1)
    assert report["root_cause"]["count"] == 1
    assert sorted(each["file"][-4:] for each in report["unread"]) == ["gone", "pipe"]


def notebook(*outputs):
    cell = {"cell_type": "code", "source": [f"# after {OOM}\n"], "outputs": outputs}
    return json.dumps({"cells": [cell], "nbformat": 4}, indent=1)


def test_only_a_notebooks_outputs_are_read(triage):
    assert triage(notebook(), code=0)["findings"] == []
    printed = {"output_type": "stream", "text": ["start\n", OOM]}
    assert triage(notebook(printed))["root_cause"]["kind"] == "out_of_memory"
    raised = {"output_type": "error", "ename": "KeyError", "evalue": "'a'", "traceback": [OOM]}
    assert triage(notebook(raised))["root_cause"]["summary"] == "KeyError: 'a'"
    assert "damaged" in triage(notebook()[:-9], code=2)["unread"][0]["reason"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (OOM.encode("utf-16"), "--encoding utf-16"),
        (OOM.encode("utf-16-be"), "--encoding"),
        (OOM.encode("utf-32"), "--encoding"),
        (random.Random(0).randbytes(5000), "binary"),
        (bytes(5000), "no text"),
        (b"\n", "no text"),
        (zipped(b"", "model/data.pkl"), "binary"),
        (b'{\n  "format": 1,\n  "root_cause": null}', "a verdict"),
    ],
    ids=["utf-16", "utf-16-be", "utf-32", "random", "zeros", "blank", "checkpoint", "verdict"],
)
def test_what_is_not_a_log_is_named_and_never_called_clean(command, tmp_path, content, cause):
    (tmp_path / "job.log").write_bytes(content)
    for path in (tmp_path, tmp_path / "job.log"):
        assert command("triage", path, code=2).startswith("Not conclusive")
        assert cause in command.err


def test_an_error_that_was_appended_in_utf_16_is_found(triage):
    assert triage(b"start\n" * 999 + f"{OOM}\n".encode("utf-16-le"))["root_cause"]["line"] == 1000


def test_an_empty_file_beside_a_log_is_no_bad_input(triage, tmp_path):
    (tmp_path / "job.err").touch()
    assert triage(["start"], tmp_path / "job.err", code=0)["unread"] == []


def test_encoding_reads_other_text_and_a_bad_one_is_refused(triage, command):
    assert triage(OOM.encode("utf-16"), "--encoding", "UTF-16")["root_cause"]["line"] == 1
    command("triage", "job.log", "--encoding", "hex", code=2)
    assert "'hex' is not a text encoding" in command.err


def test_a_missing_path_and_an_empty_folder_exit_2(command, tmp_path):
    command("triage", tmp_path / "absent", tmp_path, code=2)
    assert "No such file" in command.err
    assert "holds no files" in command.err


def test_a_checkpoint_beside_the_logs_does_not_hide_the_result(triage_folder):
    files = {"weights.pt": random.Random(0).randbytes(5000), "rank_3.log": LOG}
    assert triage_folder(files)["root_cause"]["rank"] == 3


@pytest.mark.parametrize(("arguments", "content"), [([], LOG), (["-"], zipped(LOG))])
def test_standard_input_is_read(arguments, content):
    command = [sys.executable, "-m", "enforce", "triage", "--json", *arguments]
    done = subprocess.run(command, input=content, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["root_cause"]["line"]) == (1, 2)


def test_closed_standard_input_is_bad_usage():
    done = run("sh", "-c", '"$0" -m enforce triage <&-', sys.executable, returncode=2)
    assert done.stderr == "enforce: standard input is closed: name a log or a folder\n"


@pytest.mark.parametrize("shift", [-40, *map(in_full, [-100, -10, 0, 700_000])])
def test_a_failure_is_found_once_wherever_a_giant_line_is_cut(triage, shift):
    filler = "x" * (text.LONGEST_LINE + unpacking.CHUNK_SIZE + shift)
    root = triage(f"start\n{filler} step failed: {OOM} {filler}\n")["root_cause"]
    assert (root["line"], root["count"]) == (2, 1)
    assert "OutOfMemoryError" in root["text"]
    assert len(root["text"]) < 500


@pytest.mark.full
def test_a_giant_line_and_countless_distinct_errors_stay_within_the_limits(tmp_path):
    words = random.Random(0)
    with (tmp_path / "job.log").open("w") as log:
        log.writelines(["y" * 2**20] * 200)
        log.writelines(
            f"\nprecondition (enforce): Expected {''.join(words.choices('klmnopq', k=20))}"
            for _ in range(5_000)
        )
    measured = "from enforce.cli._main import main; main(); print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", measured, "triage", "--json", tmp_path]
    report, status = subprocess.check_output(command, text=True).split("\nName:")
    found = json.loads(report)["findings"]
    assert (len(found), sum(each["count"] for each in found)) == (findings.MOST_FINDINGS + 1, 5_000)
    assert int(status.partition("VmHWM:")[2].split()[0]) < 150_000
