"""The training recipes, on the real packages. What each rank does is in training_program.py."""

from pathlib import Path

import pytest

from support.ranks import fields, play


@pytest.fixture(scope="module")
def job():
    return play(Path(__file__).with_name("training_program.py"), "lightning", "transformers")


@pytest.mark.parametrize(
    "scenario",
    [
        "ddp_shrinks",
        "fsdp_shrinks",
        "fsdp_shrinks_in_mixed_precision",
        "lightning_shrinks",
        "trainer_shrinks",
    ],
)
def test_both_ranks_shrink_and_learn_what_they_would_have_with_no_fault(job, scenario):
    for ending in job[scenario]:
        assert "result" in ending, ending.get("traceback", ending["log"])
        assert ending["result"]["size"] == 4
        assert "shrinking size from 16 to 8" in ending["log"]
        assert ending["result"]["weights"] == pytest.approx(ending["result"]["wanted"], abs=1e-6)


def test_a_failure_where_the_trainer_reduces_ends_the_job_with_its_cause(job):
    endings = job["trainer_fails_where_it_reduces"]
    wanted = ("out_of_memory", 1, "new_communicator")
    assert fields(endings, "kind", "rank", "recovery") == [wanted] * 2
    assert all(each["seconds"] < 30 for each in endings)
