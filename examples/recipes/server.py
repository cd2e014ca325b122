"""A FastAPI server whose model runs in a pool of processes, with a health check that can fail."""

import asyncio
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from time import monotonic

from fastapi import FastAPI
from fastapi.responses import JSONResponse

import enforce


class LostContextError(Exception):
    """A worker's own finding that it is beyond use. It holds the fault's kind and text."""


def check_worker():
    try:
        enforce.check_health()
    except enforce.GpuError as fault:
        raise LostContextError(fault.kind, str(fault)) from fault


def work(model, inputs):
    """Runs in a worker."""
    check_worker()
    try:
        with enforce.guard("predict"):
            batches = enforce.map_batches(model, inputs, size=64)
            return [output for batch in batches for output in batch]
    except Exception:
        check_worker()  # an error's text is no proof: it may quote the request
        raise


class Backlog:
    """A pool's unfinished tasks. It starts them in order, so the oldest is one that is running."""

    def __init__(self):
        self._tasks, self._oldest, self._since = [], None, 0.0

    def add(self, task):
        self._tasks.append(task)
        self.seconds_stuck()

    def seconds_stuck(self):
        """For how long one task has been the oldest. Its time in the queue does not count."""
        self._tasks = [task for task in self._tasks if not task.done()]
        if not self._tasks:
            return 0.0
        if self._tasks[0] is not self._oldest:
            self._oldest, self._since = self._tasks[0], monotonic()
        return monotonic() - self._since


def make_app(model, pool, patience=0.5, longest_request=60):
    """`model` maps a list to a list. `pool` is a ProcessPoolExecutor that spawns its workers.

    A probe waits `patience` seconds for a worker. One that spends `longest_request` seconds on one
    task has hung.
    """
    app, backlog = FastAPI(), Backlog()
    app.state.fault = None

    async def in_a_worker(function, *arguments):
        try:
            backlog.add(task := pool.submit(function, *arguments))
            return await asyncio.wrap_future(task)
        except (LostContextError, BrokenExecutor) as error:
            # A worker's fault is not this process's, and the next probe may go to another worker.
            app.state.fault = app.state.fault or error.args[-1]
            raise

    @app.post("/predict")
    async def predict(inputs: list[float]):
        return await in_a_worker(work, model, inputs)

    @app.get("/health")
    async def health():
        # Busy workers are not sick ones, and each checks itself before a request.
        with suppress(TimeoutError, LostContextError, BrokenExecutor):
            await asyncio.wait_for(in_a_worker(check_worker), patience)
        has_hung = backlog.seconds_stuck() > longest_request
        fault = app.state.fault or ("A worker has hung." if has_hung else None)
        return JSONResponse({"fault": fault}, 503 if fault else 200)

    @app.exception_handler(enforce.GpuError)
    async def refuse(request, error):
        return JSONResponse({"kind": error.kind}, 503 if error.retryable else 500)

    @app.exception_handler(LostContextError)
    async def send_to_another_replica(request, error):
        return JSONResponse({"kind": error.args[0]}, 503)

    @app.exception_handler(BrokenExecutor)
    async def report_a_dead_worker(request, error):
        return JSONResponse({"kind": "worker_died"}, 503)

    return app
