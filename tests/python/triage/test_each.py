"""Many jobs at once."""

import json
import random

import pytest

from support.logs import KEY_ERROR, OOM, steps, traceback

ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"


def on(host):
    return f"srun: error: {host}: task 0: Exited with exit code 1"


@pytest.fixture
def jobs(tmp_path):
    files = {
        "slurm-1.out": steps(3),
        "slurm-1.err": [*traceback(ECC), on("n7")],
        "slurm-2.out": [*traceback(ECC), on("n7")],
        "slurm-10.out": [*traceback(OOM), on("n9")],
        "sweep.o11": steps(3),
        "sweep.e11": traceback(KEY_ERROR),
        "healthy/rank0.log": steps(3),
        "README.md": [ECC],
    }
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    (tmp_path / "broken.log").write_bytes(random.Random(0).randbytes(5000))
    return tmp_path


def test_json_gives_a_line_for_each_job_and_an_unreadable_one_stops_nothing(command, jobs):
    lines = command("triage", "--each", "--json", jobs, code=1).splitlines()
    found = {
        each["job"].removeprefix(f"{jobs}/"): each["root_cause"] and each["root_cause"]["action"]
        for each in map(json.loads, lines)
    }
    assert found == {
        "broken.log": None,
        "healthy": None,
        "slurm-1": "replace_node",
        "slurm-2.out": "replace_node",
        "slurm-10.out": "resize",
        "sweep.11": "fix",
    }
    assert "cannot read" in command.err


def test_the_table_has_causes_the_hosts_that_come_back_and_the_commonest_errors(command, jobs):
    causes, hosts, errors = command("triage", "--each", jobs, code=1).split("\n\n")
    assert causes.splitlines()[0] == "6 jobs, by cause:"
    assert causes.splitlines()[1].split() == ["2", "hardware", "replace_node", "2"]
    assert ["1", "unread"] in map(str.split, causes.splitlines())
    assert [line.split() for line in hosts.splitlines()[1:]] == [["2", "n7", "hardware", "2"]]
    assert "cudaErrorECCUncorrectable" in errors.splitlines()[1]
    assert errors.splitlines()[2].strip() == f"in {jobs}/slurm-1.err"


def test_the_exit_code_is_that_of_the_worst_job(command, jobs):
    command("triage", "--each", jobs / "healthy", code=0)
    command("triage", "--each", jobs / "slurm-2.out", jobs / "absent", code=2)
    assert "No such file" in command.err
    command("triage", "--each", code=2)
    assert "needs a folder" in command.err
