"""The FastAPI recipe, with real worker processes."""

from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import pytest

import enforce
from support.processes import ROOT

testclient = pytest.importorskip("fastapi.testclient")


@pytest.fixture
def model(monkeypatch):
    # The workers import both by name.
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return import_module("serving_model")


@pytest.fixture
def serve(model):
    def start(workers=1, patience=120):
        pool = stack.enter_context(ProcessPoolExecutor(workers, get_context("spawn")))
        app = import_module("recipes.server").make_app(model.double, pool, patience)
        return stack.enter_context(testclient.TestClient(app)), pool

    with ExitStack() as stack:
        yield start


def test_the_server_stays_healthy_through_errors_that_leave_the_context_whole(serve, model):
    client, _ = serve()
    assert client.post("/predict", json=[1, 2, 3, 4, 5]).json() == [2, 4, 6, 8, 10]
    refusal = client.post("/predict", json=[model.BAD_CALL])
    assert (refusal.status_code, refusal.json()) == (500, {"kind": "invalid_call"})
    assert client.post("/predict", json=[model.QUOTED_FAULT]).status_code == 500
    assert client.get("/health").status_code == 200


def test_one_workers_dead_context_fails_every_later_probe(serve, model):
    client, _ = serve(workers=2)
    refusal = client.post("/predict", json=[model.FAULT])
    assert (refusal.status_code, refusal.json()) == (503, {"kind": "kernel_fault"})
    probes = [client.get("/health") for _ in range(4)]
    assert [each.status_code for each in probes] == [503] * 4
    assert "cudaErrorIllegalAddress" in probes[-1].json()["fault"]
    assert enforce.first_fatal() is None


def test_the_probe_finds_a_fault_that_the_model_swallowed(serve, model):
    client, _ = serve()
    assert client.post("/predict", json=[model.SWALLOWED_FAULT]).status_code == 200
    probe = client.get("/health")
    assert probe.status_code == 503
    assert "cudaErrorIllegalAddress" in probe.json()["fault"]


def test_a_killed_worker_fails_the_probe(serve, model):
    client, _ = serve()
    assert client.post("/predict", json=[model.CRASH]).status_code == 503
    assert client.get("/health").status_code == 503


def test_a_busy_worker_passes_the_probe(serve, model, tmp_path):
    client, pool = serve(patience=0.05)
    pool.submit(model.nap, until=tmp_path / "woken")
    try:
        assert client.get("/health").status_code == 200
    finally:
        (tmp_path / "woken").touch()


@pytest.fixture
def clock(model, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(import_module("recipes.server"), "monotonic", lambda: now[0], raising=False)
    return now


@pytest.mark.parametrize("workers", [1, 2])
def test_a_hung_worker_fails_the_probe_until_it_answers(
    serve, model, clock, tmp_path, monkeypatch, workers
):
    monkeypatch.chdir(tmp_path)
    client, _ = serve(workers, patience=0.05)
    with ThreadPoolExecutor(1) as threads:
        request = threads.submit(client.post, "/predict", json=[model.HANG])
        try:
            model.nap(until=tmp_path / "hung")
            assert client.get("/health").status_code == 200
            clock[0] += 61
            assert client.get("/health").status_code == 503
        finally:
            (tmp_path / "woken").touch()
        assert request.result().status_code == 200
    assert client.get("/health").status_code == 200


def test_a_long_queue_that_moves_is_no_hang(clock):
    backlog, tasks = import_module("recipes.server").Backlog(), [Future() for _ in range(5)]
    for task in tasks:
        backlog.add(task)
    for task in tasks:
        clock[0] += 40
        assert backlog.seconds_stuck() == 40
        task.set_result(None)
        assert backlog.seconds_stuck() == 0
