"""What a distributed guard adds to a step: on four real ranks, and on many simulated ones."""

import os
import resource
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count
from multiprocessing import get_context
from typing import Any

from figures import Figure

import enforce
from enforce._ranks import gate
from enforce._ranks.exchange import Exchange
from enforce._ranks.member import Member
from enforce._ranks.verdict import HEALTHY

STEPS = 200
SIMULATED_STEPS = {4: 400, 64: 30, 1024: 3}
REPEATS = 5
PATIENCE = 120.0
MOST_RATIO = {1024: 1.5}


def measure() -> Iterator[Figure]:
    ours, barrier = _figures_of("real")[0]
    yield Figure("distributed.guard, 4 ranks", ours, "ms", "gloo's barrier", barrier)
    for ranks, figures in zip(SIMULATED_STEPS, _figures_of("simulated"), strict=True):
        ours, our_load, barrier, its_load = figures
        what, peer = f"distributed.guard, {ranks:,} simulated ranks", "the store's barrier"
        yield Figure(what, ours, "ms", peer, barrier)
        what += ": the store's CPU"
        yield Figure(what, our_load, "ms", peer, its_load, MOST_RATIO.get(ranks))


def _figures_of(sort: str) -> list[list[float]]:
    env = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    env["RES_OPTIONS"] = "attempts:0"  # or the store asks DNS for the name of each connection
    env["TORCH_CPP_LOG_LEVEL"] = "ERROR"  # and would warn that it got none
    printed = subprocess.check_output([sys.executable, __file__, sort], env=env)
    return [list(map(float, line.split())) for line in printed.splitlines()]


def _host_a_store(ranks: int, play: Callable[..., None], *arguments: Any) -> None:
    """Serve a store from this process, while `ranks` others play on it."""
    import torch.distributed as dist

    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    fork = get_context("fork")
    players = [fork.Process(target=play, args=(port, rank, *arguments)) for rank in range(ranks)]
    for player in players:
        player.start()
    options = {"wait_for_workers": False, "master_listen_fd": listener.detach()}
    store = dist.TCPStore("127.0.0.1", port, is_master=True, **options)
    for player in players:
        player.join()
        if player.exitcode:
            sys.exit(player.exitcode)
    del store


def _be_a_real_rank(port: int, rank: int) -> None:
    import torch.distributed as dist

    def guarded() -> None:
        with enforce.distributed.guard("step"):
            pass

    dist.init_process_group("gloo", store=dist.TCPStore("127.0.0.1", port), rank=rank, world_size=4)
    best = dict.fromkeys([guarded, dist.barrier], float("inf"))
    for step in [*best] * REPEATS:
        start = time.perf_counter()
        for _ in range(STEPS):
            step()
        best[step] = min(best[step], (time.perf_counter() - start) / STEPS * 1000)
    if rank == 0:
        print(*best.values())
    dist.destroy_process_group()


def _simulate(port: int, _: int, ranks: int) -> None:
    """Each rank is a thread with a connection of its own. They share one interpreter lock."""
    import torch.distributed as dist

    stores = [dist.TCPStore("127.0.0.1", port) for _ in range(ranks)]
    everyone, steps = list(range(ranks)), SIMULATED_STEPS[ranks]
    # The guard gets a store as a process group has it. The peer gets the bare, quicker one.
    of_group = [dist.PrefixStore("0/", dist.PrefixStore("default_pg", each)) for each in stores]
    members = [Member(Exchange(of_group[rank], rank, everyone), dict) for rank in everyone]
    barriers = [count() for _ in everyone]

    def guarded(rank: int) -> None:
        members[rank].enter()
        assert members[rank].share(None, PATIENCE) == HEALTHY
        members[rank].exit()

    def barrier(rank: int) -> None:
        stores[rank].barrier(f"barrier/{next(barriers[rank])}", ranks)

    sorts = [guarded, barrier]
    order = sorts * REPEATS
    marks: list[tuple[float, float]] = []
    line = threading.Barrier(ranks, lambda: marks.append((time.perf_counter(), _hosts_cpu())))

    def be_a_rank(rank: int) -> None:
        try:
            for step in order:
                line.wait()
                for _ in range(steps):
                    step(rank)
            line.wait()
        except BaseException:
            line.abort()
            raise

    threads = [threading.Thread(target=be_a_rank, args=[rank]) for rank in everyone]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for sort in sorts:
        turns = [at for at, step in enumerate(order) if step is sort]
        for clock in (0, 1):
            spans = (marks[at + 1][clock] - marks[at][clock] for at in turns)
            print(min(spans) / steps * 1000, end=" ")
    print()
    gate.LONGEST_FAREWELL = 0.0  # no rank is left to ask


def _hosts_cpu() -> float:
    # Linux's id for the CPU clock of another process, as clock_getcpuclockid gives it.
    return time.clock_gettime(~os.getppid() << 3 | 2)


if __name__ == "__main__":
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    if sys.argv[1] == "real":
        _host_a_store(4, _be_a_real_rank)
    else:
        for size in SIMULATED_STEPS:
            _host_a_store(1, _simulate, size)
