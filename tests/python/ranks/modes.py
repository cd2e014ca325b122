"""The modes in which a program plays its scenarios. The variable RANKS_MODE chooses one.

real:  with enforce's own intervals, and each rank exits as a program does.
quick: with short intervals, and no tearing down of PyTorch, which is most of what a rank costs.
gates: as quick, and the ranks take the way that large groups do.
"""

import atexit
import fcntl
import functools
import os
import threading
from pathlib import Path

import torch
import torch.distributed as dist

import enforce
from enforce._ranks import exchange, gate, watcher
from support import ranks

_MODE = os.environ.get("RANKS_MODE", "real")
_MOMENT = 0.05
_NEVER = 600

_scenario = None


def job(size, *, is_watched=False, exits=False, **options):
    """Mark a function of the rank's number as a scenario.

    Unless the mode is real, the watcher looks only if `is_watched`, and then often. A rank then
    waits for the others and vanishes, unless it `exits`.
    """

    def register(scenario):
        @ranks.job(size, **options)
        @functools.wraps(scenario)
        def play(rank):
            _prepare(scenario.__name__, is_watched, exits)
            return scenario(rank)

        return play

    return register


def main(backend="gloo"):
    # Once, and not in each rank: the first failure reads the rules.
    enforce.classify(torch.OutOfMemoryError("CUDA out of memory."))
    ranks.main(backend)


def seconds(in_earnest):
    return in_earnest if _MODE == "real" else _MOMENT


def log_of(rank):
    return Path(f"{_scenario}.{rank}.log").read_text()


def meet(name, size=None):
    """A barrier that is no collective."""
    dist.distributed_c10d._get_default_store().barrier(name, size or dist.get_world_size())


def time_out_only_after(reports):
    """However busy the machine is, this many ranks are in time."""
    wait = exchange.Round.wait

    def wait_together(round, timeout):
        meet("reported", reports)
        return wait(round, timeout)

    exchange.Round.wait = wait_together


def outlast_the_watcher():
    """Return when this rank's watcher has had more looks than it needs to be sure."""
    looks, look = threading.Semaphore(0), watcher._Vigil.look

    def counted(vigil, member):
        look(vigil, member)
        looks.release()

    watcher._Vigil.look = counted
    for _ in range(watcher._LOOKS_TO_BE_SURE + 2):
        looks.acquire()


def use_gates():
    gate.FEWEST_RANKS, watcher._LARGE_GROUPS_START = 1, seconds(watcher._LARGE_GROUPS_START)


def _prepare(scenario, is_watched, exits):
    global _scenario
    _scenario = scenario
    if _MODE != "real":
        watcher._INTERVAL = _MOMENT if is_watched else _NEVER
        if not exits:
            _vanish_with_the_others()
    if _MODE == "gates":
        use_gates()


def _vanish_with_the_others():
    # A rank that is killed lets go of its lock too.
    lock = os.open(f"{_scenario}.lock", os.O_CREAT)
    fcntl.flock(lock, fcntl.LOCK_SH)
    meet("locked")

    @atexit.register
    def vanish():
        fcntl.flock(lock, fcntl.LOCK_UN)
        fcntl.flock(lock, fcntl.LOCK_EX)
        os._exit(0)
