"""Rounds on PyTorch's real stores, with one process playing every rank."""

import json

import pytest

import enforce
from enforce._ranks import blame
from enforce._ranks.exchange import Exchange
from enforce._ranks.verdict import HEALTHY, Report
from support.ranks import loopback_store

dist = pytest.importorskip("torch.distributed")


@pytest.fixture(params=["libuv", "older", "file", "hash"])
def store(request, tmp_path):
    if request.param == "file":
        return dist.FileStore(str(tmp_path / "store"))
    if request.param == "hash":
        return dist.HashStore()
    return loopback_store(use_libuv=request.param == "libuv")


def rounds(store, count):
    ranks = list(range(count))
    return [Exchange(store, rank, ranks).round(1) for rank in ranks]


def keys_of_rounds(store):
    return [key for key in store.list_keys() if "enforce" in key and not key.endswith("joined")]


def failure(rank, error=None):
    return blame.describe(error or enforce.OutOfMemoryError("x" * 5000), rank)


def play(store, count, failures):
    """The verdict that each rank reads."""
    everyone = rounds(store, count)
    for rank, round in enumerate(everyone):
        stopped_at = {"world": 0} if rank in failures else None
        if stopped_at:
            round.post(failures[rank], stopped_at)
        round.report(Report(rank, 1, {}, stopped_at))
    verdicts = [round.wait(60) for round in everyone]
    for round in everyone:
        round.leave()
    return verdicts


def test_a_healthy_round_leaves_no_key(store):
    assert play(store, 3, {}) == [HEALTHY] * 3
    assert not keys_of_rounds(store)


def test_the_root_is_the_heaviest_failure_and_the_first_of_equals(store):
    failures = {0: failure(0), 1: failure(1, KeyError(1)), 2: failure(2, KeyError(2))}
    assert [each.root.record["rank"] for each in play(store, 4, failures)] == [1] * 4
    assert not keys_of_rounds(store)


def test_a_verdict_does_not_grow_when_thousands_of_ranks_fail_together():
    store, long_failure = loopback_store(), failure(0)
    few, many = (
        play(dist.PrefixStore(str(count), store), count, dict.fromkeys(range(count), long_failure))
        for count in (2, 2500)
    )
    assert json.dumps(many[-1]) == json.dumps(few[-1])


def test_a_verdict_names_only_the_first_of_many_silent_ranks():
    first = rounds(dist.HashStore(), 1000)[0]
    first.report(Report(0, 1, {}))
    error = blame.agreed_error(first.wait(0.001), None)
    assert (error.rank, error.kind) == (1, "communication")
    assert ", 15, 16 and 983 more within" in error.summary


def test_a_late_rank_reads_the_verdict_that_the_others_had(store):
    early, late = rounds(store, 2)
    early.report(Report(0, 1, {}))
    verdict = early.wait(0.001)
    assert verdict.silent == (1,)
    assert late.report(Report(1, 1, {})) == verdict
