"""The scenarios of test_distributed.py. Each is what one rank of a job does."""

import gc
import os
import signal
import threading
import time
import weakref
from contextlib import nullcontext, suppress
from datetime import timedelta

import torch
import torch._dynamo  # which DDP would otherwise import on every rank
import torch.distributed as dist
from modes import (
    job,
    log_of,
    main,
    meet,
    outlast_the_watcher,
    seconds,
    time_out_only_after,
    use_gates,
)
from torch.nn.parallel import DistributedDataParallel

import enforce
from enforce._ranks import gate, member
from enforce._ranks.groups import member_of
from enforce.distributed import guard

REPEATS = 20
PAUSE = 0.01


def fail_if(condition, code=2):
    enforce.check(code if condition else 0, library="cuda")


def run_out_of_memory_if(condition, words="Tried to allocate 1.00 GiB"):
    if condition:
        raise torch.OutOfMemoryError(f"CUDA out of memory. {words}")


def wait_until_logged(rank):
    while "failed, and waits" not in log_of(rank):
        time.sleep(PAUSE)


def wait_until_posted():
    ours = member_of(None)
    while not ours.exchange.round(ours.block.number).posted_root():
        time.sleep(PAUSE)


def wait_until_the_store_goes():
    with suppress(RuntimeError):
        dist.distributed_c10d._get_default_store().wait(["never"])


def count_keys():
    dist.barrier()
    count = dist.distributed_c10d._get_default_store().num_keys()
    dist.barrier()
    return count


def sizes_tried(block, size=8):
    sizes = []

    @enforce.shrink_on_oom("size")
    def step(size):
        sizes.append(size)
        with guard("step", timeout=600):
            block(size)

    step(size)
    return sizes


def ranks_blamed(block):
    blamed = []
    for _ in range(REPEATS):
        try:
            block()
        except Exception as error:
            blamed.append(enforce.classify(error).rank)
    return blamed


# A failed rank and a peer in a collective.


@job(2, is_watched=True, exits=True)
def ddp_peer_in_the_all_reduce(rank):
    model = DistributedDataParallel(torch.nn.Linear(4, 1))
    model.module.register_forward_hook(lambda *_: run_out_of_memory_if(rank == 1))
    try:
        sizes_tried(lambda size: model(torch.ones(size, 4)).sum().backward())
    finally:
        # The peer is freed by enforce, and not by this process's exit.
        meet("ended")


@job(2, is_watched=True)
def ddp_peer_that_is_only_slow(rank):
    model = DistributedDataParallel(torch.nn.Linear(4, 1))

    def block(size):
        # A collective that both finish is no reason to give up.
        model(torch.ones(size, 4)).sum().backward()
        run_out_of_memory_if(rank == 1 and size == 8)
        if size == 8:
            wait_until_posted()
            outlast_the_watcher()

    return sizes_tried(block)


@job(3, is_watched=True, exits=True)
def the_stores_host_fails_and_exits(rank):
    gate.LONGEST_FAREWELL = seconds(gate.LONGEST_FAREWELL)
    with guard("step", timeout=600):
        if rank == 0:
            raise KeyError("no such sample")
        if rank == 2:
            wait_until_the_store_goes()
        dist.all_reduce(torch.ones(1))


@job(3, is_watched=True)
def peer_waits_for_a_peer_that_waits(rank):
    first, second = dist.new_group([0, 1]), dist.new_group([0, 2])
    try:
        with guard("step", timeout=600):
            fail_if(rank == 1)
            dist.all_reduce(torch.ones(1), group=first if rank == 0 else second)
    finally:
        meet("ended")


@job(2)
def collective_that_is_only_queued(rank):
    def block(size):
        fail_if(rank == 1)
        dist.all_reduce(torch.ones(1), async_op=True)

    sizes_tried(block)


@job(3, is_watched=True)
def peer_in_another_groups_guard(rank):
    gate.LONGEST_FAREWELL = seconds(gate.LONGEST_FAREWELL)
    pair = dist.new_group([0, 1])
    with guard("world", timeout=600):
        fail_if(rank == 1)
        with guard("pair", group=pair, timeout=600) if rank < 2 else nullcontext():
            pass


@job(3, is_watched=True)
def slow_peer_that_sent_more(rank):
    def block(size):
        for peer in (1, 2) if rank == 0 else ():
            dist.send(torch.ones(1), peer)
        if rank:
            dist.recv(torch.ones(1), 0)
        fail_if(rank == 1 and size == 8)
        if rank == 0 and size == 8:
            wait_until_posted()
            outlast_the_watcher()

    return sizes_tried(block)


@job(2)
def message_left_from_the_failed_attempt(rank):
    sends = []

    def block(size):
        if rank == 0:
            sends.append(dist.isend(torch.tensor([size]), 1))
        with guard("inner"):
            dist.all_reduce(torch.ones(1))
        if rank == 1:
            fail_if(size == 8)
            dist.recv(torch.tensor([0]), 0)

    return sizes_tried(block)


@job(2)
def message_before_the_block(rank):
    (dist.recv if rank else dist.send)(torch.ones(1), 1 - rank)

    def block(size):
        dist.all_reduce(torch.ones(1))
        fail_if(rank == 1 and size == 8)

    return sizes_tried(block)


@job(3, is_watched=True)
def rank_killed_in_a_collective(rank):
    member._LONGEST_INQUEST = seconds(member._LONGEST_INQUEST)
    time_out_only_after(reports=2)
    with guard("step", timeout=600):
        if rank == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        dist.all_reduce(torch.ones(1))


@job(2)
def collective_timed_out(rank):
    group = dist.new_group()
    group.set_timeout(timedelta(seconds=0.2))

    @enforce.retry(on=Exception)
    def step():
        with guard("step"):
            if rank == 1:
                wait_until_logged(0)
                fail_if(True)
            dist.all_reduce(torch.ones(1), group=group)

    step()


# Which error is raised.


@job(3)
def shrinking(rank):
    sizes = sizes_tried(lambda size: run_out_of_memory_if(rank == 2 and size > 4), 16)
    total = torch.ones(1)
    dist.all_reduce(total)
    return {"sizes": sizes, "total": total.item()}


@job(3)
def large_group(rank):
    use_gates()
    sizes = [
        sizes_tried(lambda size, step=step: run_out_of_memory_if(rank == step == 1 and size == 8))
        for step in range(3)
    ]
    return {"sizes": sizes, "has_gates": member_of(None).exchange.has_gates}


@job(3)
def foreign_out_of_memory(rank):
    with guard("forward"):
        if rank == 1:
            wait_until_posted()
        run_out_of_memory_if(rank > 0, f"Rank {rank} wanted 1.00 GiB")


@job(3)
def ordinary_exception(rank):
    def block(size):
        with guard("inner"):
            fail_if(rank == 0)
            if rank == 2:
                raise KeyError("no such sample")

    sizes_tried(block)


@job(2)
def injected_on_entry(rank):
    with enforce.testing.inject("busy", at="load") if rank == 1 else nullcontext(), guard("load"):
        pass


@job(2)
def fatal(rank):
    @enforce.retry(on=Exception)
    def step():
        with guard("step"):
            fail_if(rank == 1, 700)

    step()


@job(2)
def seen_by_hooks(rank):
    seen = []
    with enforce.on_error(seen.append), suppress(enforce.Error), guard("outer"), guard("inner"):
        fail_if(rank == 1, 700)
    return [[error.code, error.pid] for error in seen]


@job(2)
def groups_of_exceptions(rank):
    def block(size, *others):
        if rank == 1 and size == 8:
            raise ExceptionGroup("tasks", [torch.OutOfMemoryError("CUDA out of memory."), *others])

    sizes = sizes_tried(block)
    try:
        sizes_tried(lambda size: block(size, KeyError("no such sample")))
    except Exception as error:
        return [sizes, type(error).__name__]


@job(3)
def killed(rank):
    time_out_only_after(reports=2)
    with guard("step", timeout=timedelta(seconds=seconds(3))):
        if rank == 2:
            os.kill(os.getpid(), signal.SIGKILL)


@job(2)
def host_killed(rank):
    store = dist.distributed_c10d._get_default_store()
    with guard("step", timeout=seconds(3)):
        if rank == 1:
            store.set("inside", "")
        else:
            store.wait(["inside"])  # or the other rank may still need the store to set up
            os.kill(os.getpid(), signal.SIGKILL)


# Guards inside guards.


@job(2)
def different_guards(rank):
    with guard("outer"):
        fail_if(rank == 1)
        with guard("inner"):
            pass


@job(3)
def subgroup(rank):
    pair = dist.new_group([1, 2])
    if rank:
        with guard(group=pair):
            fail_if(rank == 2)


@job(3)
def subgroup_inside_the_world(rank):
    pair = dist.new_group([0, 1])

    def block():
        with guard("world"), guard("pair", group=pair) if rank < 2 else nullcontext():
            fail_if(rank == 1)

    return ranks_blamed(block)


@job(3)
def wrapped_between_guards(rank):
    def block(wrappers):
        with guard("outer"):
            try:
                with guard("inner"):
                    fail_if(rank == 1)
            except enforce.Error as error:
                if rank in wrappers:
                    raise RuntimeError("the step failed") from error
                raise

    return [ranks_blamed(lambda each=each: block(each)) for each in ([0, 1, 2], [0], [1])]


@job(3)
def replaced_between_guards(rank):
    firsts = []
    for _ in range(REPEATS):
        try:
            with guard("outer"):
                try:
                    with guard("inner"):
                        fail_if(rank == 1)
                except enforce.Error:
                    raise ValueError("the step failed") from None
        except (ValueError, enforce.InternalError) as error:
            firsts.append(getattr(error, "rank", rank))
    return firsts


# What is left behind.


def keys_left(rank):
    def items():
        with guard("items"):
            yield from range(3)

    def steps(count):
        for step in range(count):
            with suppress(enforce.OutOfMemoryError), guard(timeout=30):
                fail_if(rank == step % 4)
            for _ in items():
                break
        return count_keys()

    return [steps(1), steps(40)]


@job(3)
def libuv_store(rank):
    return keys_left(rank)


@job(3, use_libuv=False)
def older_store(rank):
    return keys_left(rank)


@job(2, is_watched=True)
def destroyed_group(rank):
    gate.LONGEST_FAREWELL = seconds(gate.LONGEST_FAREWELL)
    group = dist.new_group()
    with guard(group=group):
        pass
    dist.destroy_process_group(group)
    gc.disable()
    group = weakref.ref(group)
    for thread in threading.enumerate():
        if thread.name == "enforce-watcher":
            thread.join(60)
    return {"is_freed": group() is None, "threads": threading.active_count()}


main()
