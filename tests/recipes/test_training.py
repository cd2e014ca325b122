"""The training recipes, on the real packages. What each rank does is in training_program.py."""

from pathlib import Path

import pytest

from support.ranks import fields, play

pytestmark = pytest.mark.full

# Micro-batches round differently from a whole batch.
TOLERANCES = {"bfloat16": 5e-3, "float16": 5e-4}

OF_ANY_MODULE = ["scheduler", "clipping", "bfloat16", "float16", "dropout", "split batch norm"]
RIGHT = {
    "ddp": [
        *OF_ANY_MODULE,
        *["frozen batch norm", "communication hook", "unused weight", "bucket views", "compiled"],
    ],
    "lightning": [*OF_ANY_MODULE, "accumulation"],
    "trainer": [
        *["scheduler", "accumulation", "label smoothing", "checkpointing", "bfloat16"],
        *["experts", "summed classifier", "dropout", "split batch norm"],
    ],
}
REFUSED = [
    *((recipe, "batch norm", "takes statistics over the batch") for recipe in RIGHT),
    *((recipe, case, "a sum") for recipe in RIGHT for case in ("mean", "auxiliary loss")),
    *((recipe, "auxiliary loss in bfloat16", "a sum") for recipe in RIGHT),
    ("ddp", "static graph", "static_graph=True"),
    ("ddp", "sharded", "waits for other ranks"),
    ("lightning", "static graph", "static_graph=True"),
    ("lightning", "own training step", "do not override training_step"),
    ("trainer", "classifier", "compute_loss_func"),
]


@pytest.fixture(scope="module")
def job():
    return play(Path(__file__).with_name("training_program.py"), "lightning", "transformers")


def on_each_rank(job, recipe, case):
    for ending in job[f"with_{recipe}"]:
        assert "result" in ending, ending.get("traceback", ending["log"])
        yield ending["result"][case]


def assert_matches(run, size, tolerance=1e-5):
    assert run["size"] == size
    assert run["got"] == pytest.approx(run["wanted"], abs=tolerance)


@pytest.mark.parametrize(("recipe", "case"), [(r, case) for r in RIGHT for case in RIGHT[r]])
def test_a_recipe_learns_what_a_plain_run_does_with_and_without_a_fault(job, recipe, case):
    for runs in on_each_rank(job, recipe, case):
        assert "refusal" not in runs, runs["traceback"]
        assert_matches(runs["no fault"], 16, TOLERANCES.get(case, 1e-5))
        assert_matches(runs["fault"], 4, TOLERANCES.get(case, 1e-5))


@pytest.mark.parametrize(("recipe", "case", "reason"), REFUSED)
def test_what_micro_batches_would_change_is_refused_before_any_fault(job, recipe, case, reason):
    for run in on_each_rank(job, recipe, case):
        assert reason in run.get("refusal", "it was not refused")


@pytest.mark.parametrize("recipe", ["ddp", "lightning"])
def test_a_long_sample_in_the_last_micro_batch_only_shrinks_it(job, recipe):
    for run in on_each_rank(job, recipe, "long last sample"):
        assert_matches(run, 4)


def test_if_one_sample_does_not_fit_the_job_ends_with_that_cause_on_every_rank(job):
    assert fields(job["nothing_fits"], "kind", "rank", "attempts") == [("out_of_memory", 1, 5)] * 2
