"""A model for test_server.py's workers, in which an input asks for a fault."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import enforce

FAULT, SWALLOWED_FAULT, BAD_CALL, CRASH, HANG, QUOTED_FAULT = range(-1, -7, -1)


def double(batch):
    if len(batch) > 2:
        with enforce.testing.inject("cudaErrorMemoryAllocation"), enforce.guard("allocate"):
            pass
    if FAULT in batch:
        enforce.check(700, library="cuda")
    if QUOTED_FAULT in batch:
        raise RuntimeError("CUDA error: an illegal memory access was encountered")
    if SWALLOWED_FAULT in batch:
        with suppress(enforce.GpuError):
            enforce.check(700, library="cuda")
    if BAD_CALL in batch:
        enforce.check(1, library="cuda")
    if CRASH in batch:
        os.kill(os.getpid(), signal.SIGKILL)
    if HANG in batch:
        Path("hung").touch()
        nap(until=Path("woken"))
    return [2 * each for each in batch]


def nap(until):
    while not until.exists():
        time.sleep(0.02)
