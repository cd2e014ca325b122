"""A folder holds more than this job's logs."""

import os
import time

import pytest

from support.logs import KEY_ERROR, OOM, prefixed, steps, traceback

ECC = traceback("RuntimeError: CUDA error: uncorrectable ECC error encountered")


def aside(report):
    return {each["file"].rpartition("/job/")[2]: each["reason"] for each in report["set_aside"]}


@pytest.mark.parametrize(
    ("files", "name", "reason"),
    [
        ({"NOTES.md": ECC, "job.log": traceback(KEY_ERROR)}, "NOTES.md", "a document"),
        ({"slurm-99.out": ECC, "slurm-100.out": traceback(KEY_ERROR)}, "slurm-99.out", "job 99"),
        (
            {
                "old.log": prefixed("2026-01-05 10:11:12 ", ECC),
                "new.log": prefixed("2026-02-05 10:11:12 ", traceback(KEY_ERROR)),
            },
            "old.log",
            "31 days before",
        ),
        ({".earlier/a/output.log": ECC, "job.log": traceback(KEY_ERROR)}, ".earlier", "attempts"),
    ],
)
def test_what_is_not_this_jobs_is_set_aside_and_named(
    triage_folder, command, tmp_path, files, name, reason
):
    report = triage_folder(files)
    assert report["root_cause"]["summary"] == KEY_ERROR
    assert reason in aside(report)[name]
    assert f"{name}: " in command("triage", tmp_path / "job", code=1)


def test_a_log_with_no_times_is_dated_by_its_file(triage_folder, tmp_path):
    triage_folder({"old.log": ECC, "new.log": steps(9)})
    last_month = time.time() - 30 * 86_400
    os.utime(tmp_path / "job/old.log", (last_month, last_month))
    report = triage_folder({}, code=0)
    assert list(aside(report)) == ["old.log"]


def test_a_file_that_the_user_names_is_always_read(triage, tmp_path):
    (tmp_path / "NOTES.md").write_text(f"{OOM}\n")
    assert triage(["start"], tmp_path / "NOTES.md")["root_cause"]["kind"] == "out_of_memory"


def test_the_logs_of_ranks_may_end_days_apart(triage_folder):
    files = {
        "rank1.log": prefixed("2026-01-09 10:11:12 ", steps(9)),
        "rank0.log": prefixed("2026-01-05 10:11:12 ", traceback(KEY_ERROR)),
    }
    assert triage_folder(files)["root_cause"]["rank"] == 0


def test_a_users_own_run_json_hides_no_folder(triage_folder):
    report = triage_folder({"run.json": b'{"lr": 0.1}', ".logs/job.log": traceback(KEY_ERROR)})
    assert (report["root_cause"]["summary"], report["set_aside"]) == (KEY_ERROR, [])
