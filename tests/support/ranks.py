"""Jobs of real processes, on gloo over loopback, or on NCCL over simulated GPUs.

A program marks its scenarios with `@job` and calls `main()`. It imports torch once, and forks the
ranks of each job from there. A test calls `play`, and reads how each rank ended.
"""

import gc
import json
import os
import signal
import socket
import sys
import tempfile
import time
import traceback
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path

import pytest

import enforce
from support.processes import ROOT, run
from support.simulator import python_with_cuda_torch, simulate

ENVIRONMENT = {
    "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "tests", ROOT / "examples"])),
    "GLOO_SOCKET_IFNAME": "lo",
    "RES_OPTIONS": "attempts:0",  # or a store asks DNS for the name of each connection
    "OMP_NUM_THREADS": 1,
    "HF_HUB_OFFLINE": 1,
}

_JOBS_AT_ONCE = 4
_LONGEST_JOB = 540  # enough for a busy machine, and less than the ranks' own time-outs

_jobs = {}


def play(program, *packages):
    """For each scenario, each rank's ending: its result or error, its stderr and its exit code."""
    for name in ("torch", *packages):
        if find_spec(name) is None:
            pytest.skip(f"{name} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(run(sys.executable, program, env=ENVIRONMENT, cwd=folder).stdout)


def play_on_nccl(program, *options):
    """As `play`, under `enforce simulate` with these options."""
    with tempfile.TemporaryDirectory() as folder:
        # The first is as torchrun sets it.
        env = {"TORCH_NCCL_ASYNC_ERROR_HANDLING": 1, "XDG_CACHE_HOME": folder} | ENVIRONMENT
        done = simulate(
            python_with_cuda_torch(), program, options=options, env=env, cwd=folder, timeout=None
        )
        return json.loads(done.stdout)


def fields(endings, *names):
    return [tuple(ending.get(name) for name in names) for ending in endings]


def loopback_store(**options):
    """A TCPStore's host. Left to itself, one listens on every address."""
    from torch.distributed import TCPStore

    listener = options.pop("listener", None) or socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    options |= {"wait_for_workers": False, "master_listen_fd": listener.detach()}
    return TCPStore("127.0.0.1", port, is_master=True, **options)


def job(ranks, *, use_libuv=True, env=()):
    """Mark a function of the rank's number as a scenario."""

    def register(scenario):
        _jobs[scenario.__name__] = (scenario, ranks, use_libuv, env)
        return scenario

    return register


def main(backend="gloo"):
    """Play the scenarios that the command line names, or all of them, in the current folder."""
    names, owners, codes = sys.argv[1:] or list(_jobs), {}, {}
    pending = list(names)
    gc.freeze()  # or each rank would copy and sweep all of torch's objects as it exits
    while pending or owners:
        if pending and len({name for name, _ in owners.values()}) < _JOBS_AT_ONCE:
            owners |= _start(pending.pop(0), backend)
        else:
            pid, status = os.wait()
            codes[owners.pop(pid)] = os.waitstatus_to_exitcode(status)
    endings = {
        name: [_read(name, rank) | {"exit": codes[name, rank]} for rank in range(_jobs[name][1])]
        for name in names
    }
    print(json.dumps(endings))


def _start(name, backend):
    owners = {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for rank in range(_jobs[name][1]):
            if not (pid := os.fork()):
                sys.exit(_be_rank(name, rank, listener, backend))
            owners[pid] = (name, rank)
    return owners


def _be_rank(name, rank, listener, backend):
    import torch
    import torch.distributed as dist

    scenario, ranks, use_libuv, env = _jobs[name]
    os.environ.update(env)
    signal.alarm(_LONGEST_JOB)
    with Path(f"{name}.{rank}.log").open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    options = {"timeout": timedelta(seconds=600), "use_libuv": use_libuv}
    port = listener.getsockname()[1]
    if rank == 0:
        store = loopback_store(listener=listener, **options)
    else:
        listener.close()
        store = dist.TCPStore("127.0.0.1", port, **options)
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), MASTER_ADDR="127.0.0.1")
    os.environ.update(WORLD_SIZE=str(ranks), LOCAL_WORLD_SIZE=str(ranks), MASTER_PORT=str(port))
    if backend == "nccl":
        torch.cuda.set_device(rank)
    dist.init_process_group(backend, store=store, rank=rank, world_size=ranks)
    dist.barrier()
    start = time.monotonic()
    try:
        ending = {"result": scenario(rank)}
    except Exception as error:
        ending = _describe(error)
    ending["seconds"] = time.monotonic() - start
    ending["own_pid"] = os.getpid()
    ending["has_first_fatal"] = enforce.first_fatal() is not None
    Path(f"{name}.{rank}.json").write_text(json.dumps(ending))


def _describe(error):
    ending = error.to_dict() if isinstance(error, enforce.Error) else {}
    classes = [f"{cls.__module__.split('.')[0]}.{cls.__name__}" for cls in type(error).__mro__]
    return ending | {
        "classes": classes,
        "text": "\n".join([str(error), *getattr(error, "__notes__", [])]),
        "traceback": "".join(traceback.format_exception(error)),
    }


def _read(name, rank):
    ending = Path(f"{name}.{rank}.json")
    log = Path(f"{name}.{rank}.log").read_text()
    return (json.loads(ending.read_text()) if ending.exists() else {}) | {"log": log}
