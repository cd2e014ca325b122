"""A FastAPI server whose model runs in a pool of processes, with a health check that can fail."""

import asyncio
from concurrent.futures import BrokenExecutor
from contextlib import suppress

from fastapi import FastAPI
from fastapi.responses import JSONResponse

import enforce


def work(model, inputs):
    """Runs in a worker."""
    with enforce.guard("predict"):
        enforce.check_health()
        return [output for batch in enforce.map_batches(model, inputs, size=64) for output in batch]


def make_app(model, pool, patience=0.5):
    """`model` maps a list to a list. `pool` is a ProcessPoolExecutor that spawns its workers."""
    app = FastAPI()
    app.state.fault = None

    async def in_a_worker(function, *arguments):
        try:
            return await asyncio.wrap_future(pool.submit(function, *arguments))
        except (enforce.GpuError, BrokenExecutor) as error:
            # A worker's fault is not this process's, and the next probe may go to another worker.
            if isinstance(error, BrokenExecutor) or error.fatal:
                app.state.fault = app.state.fault or str(error)
            raise

    @app.post("/predict")
    async def predict(inputs: list[float]):
        return await in_a_worker(work, model, inputs)

    @app.get("/health")
    async def health():
        # Busy workers are not sick ones, and each checks itself before a request.
        with suppress(TimeoutError, enforce.GpuError, BrokenExecutor):
            await asyncio.wait_for(in_a_worker(enforce.check_health), patience)
        return JSONResponse({"fault": app.state.fault}, 503 if app.state.fault else 200)

    @app.exception_handler(enforce.GpuError)
    async def refuse(request, error):
        is_worth_repeating = error.retryable or error.fatal  # later, or on another replica
        return JSONResponse({"kind": error.kind}, 503 if is_worth_repeating else 500)

    @app.exception_handler(BrokenExecutor)
    async def report_a_dead_worker(request, error):
        return JSONResponse({"kind": "worker_died"}, 503)

    return app
