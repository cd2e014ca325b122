"""The scenarios of test_nccl_guard.py. Each is what one rank of a job does."""

import gc
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import torch
import torch.distributed as dist
from modes import job, log_of, main, meet, seconds

import enforce
from enforce._ranks import channels, member, nccl
from enforce._ranks.graphs import graphs
from enforce._ranks.groups import member_of
from enforce._ranks.member import Block
from enforce._ranks.verdict import Verdict
from enforce.distributed import guard


def on_gpu(value):
    return torch.tensor([value]).cuda()


def run_out_of_memory_if(condition):
    if condition:
        torch.empty(1 << 40, device="cuda")


def total_of(value, group=None):
    total = on_gpu(value)
    dist.all_reduce(total, group=group)
    return total.item()


def sizes_tried(block, timeout=600):
    sizes = []

    @enforce.shrink_on_oom("size")
    def step(size):
        sizes.append(size)
        with guard("step", timeout=timeout):
            block(size)

    step(8)
    return sizes


@contextmanager
def staying():
    """A peer is freed by enforce, and not by another's exit. The GPU is then left with no work."""
    try:
        yield
    finally:
        torch.cuda.synchronize()
        meet("ended")


def save():
    print("a checkpoint was saved")


def reduce_and_save(rank, failing=1, group=None):
    with staying(), guard("step", timeout=600):
        run_out_of_memory_if(rank == failing)
        with suppress(Exception):
            total_of(1, group)
        save()


# A failed rank, and a peer that waits for it.


@job(2, is_watched=True, exits=True)
def peer_in_an_all_reduce(rank):
    reduce_and_save(rank)


@job(2, is_watched=True)
def peer_on_a_thread(rank):
    with ThreadPoolExecutor(initializer=torch.cuda.set_device, initargs=[rank]) as pool:
        pool.submit(reduce_and_save, rank).result()


@job(2, is_watched=True)
def peer_whose_wait_ends_the_block(rank):
    total = on_gpu(0)
    with staying(), guard("step", timeout=600):
        run_out_of_memory_if(rank == 1)
        dist.all_reduce(total)
        if total:  # it is no call, so Python looks for an interruption only in __exit__
            save()


@job(3, is_watched=True)
def peer_in_an_inner_guard(rank):
    pair = dist.new_group([0, 2])
    with staying(), guard("world", timeout=600):
        run_out_of_memory_if(rank == 1)
        with suppress(Exception), guard("pair", group=pair, timeout=600):
            total_of(1)
        save()


@job(2)
def peer_that_only_queued(rank):
    def block(size):
        total_of(1)
        run_out_of_memory_if(rank == 1)
        dist.all_reduce(on_gpu(1))

    with staying():
        sizes_tried(block)


@job(2, is_watched=True)
def peer_in_a_first_collective(rank):
    reduce_and_save(rank, group=dist.new_group())


@job(2, is_watched=True)
def peer_in_a_first_collective_that_does_not_block(rank):
    os.environ["TORCH_NCCL_USE_COMM_NONBLOCKING"] = "1"
    if rank == 0:  # it gets no answer until the other helps
        nccl._LONGEST_ANSWER = seconds(nccl._LONGEST_ANSWER)
    reduce_and_save(rank, group=dist.new_group())


@job(3, is_watched=True)
def peers_in_first_collectives_of_two_groups(rank):
    # Rank 0 waits for the id that rank 1 would have sent, and rank 2 waits for rank 0.
    first = dist.new_group([1, 0], sort_ranks=False)
    second = dist.new_group([0, 2])
    reduce_and_save(rank, group=second if rank == 2 else first)


@job(2, is_watched=True)
def peer_in_a_receive(rank):
    message = on_gpu(0)
    (dist.send if rank else dist.recv)(message, 1 - rank)
    with staying(), guard("step", timeout=600):
        run_out_of_memory_if(rank == 1)
        dist.recv(message, 1)
        message.item()
        save()


@job(2, is_watched=True)
def kernel_fault(rank):
    total = on_gpu(1.0)
    with guard("step", timeout=600):
        if rank == 1:
            total.sigmoid_()
        dist.all_reduce(total)
        while rank == 1 and "watchdog thread terminated" not in log_of(1):
            time.sleep(0.05)
        time.sleep(1)  # a rank that was aborted would be gone by now
        total.item()
        save()


def slow_down_aborts():
    """Gives the events of an abort's beginning and of its end."""
    abort, has_begun, has_ended = nccl.Nccl.abort, threading.Event(), threading.Event()

    def slow_abort(*arguments):
        has_begun.set()
        abort(*arguments)
        time.sleep(4 * seconds(0.25))
        has_ended.set()

    nccl.Nccl.abort, channels._LONGEST_ABORT = slow_abort, 600
    return has_begun, has_ended


@job(2, is_watched=True)
def slow_abort_of_a_stuck_rank(rank):
    _, has_ended = slow_down_aborts()
    with suppress(enforce.OutOfMemoryError), guard("step", timeout=600):
        run_out_of_memory_if(rank == 1)
        total_of(1)
    return has_ended.is_set()


@job(1)
def slow_abort_that_the_verdict_does_not_know_of(rank):
    has_begun, has_ended = slow_down_aborts()
    ours = member_of(None)
    with guard("step"):
        late = Block(0, {}), ours._nccl_channels().keys(), Verdict()
        threading.Thread(target=ours.abort, args=late).start()
        has_begun.wait()
    return has_ended.is_set()


# Whether the block is run again.


@job(2)
def shrinking(rank):
    (dist.recv if rank else dist.send)(on_gpu(0), 1 - rank)

    def block(size):
        dist.all_reduce(on_gpu(1))
        run_out_of_memory_if(rank == 1 and size > 2)

    return [sizes_tried(block), total_of(rank + 1)]


def with_a_message(rank, send):
    message = on_gpu(0)

    def block(size):
        if rank == 0:
            send(dist.isend, on_gpu(size), 1)
        else:
            run_out_of_memory_if(size == 8)
            send(dist.irecv, message, 0)

    send(dist.irecv if rank else dist.isend, message, 1 - rank)
    with staying():
        return [sizes_tried(block), message.item()]


@job(2)
def send_left_queued(rank):
    return with_a_message(rank, lambda how, *arguments: how(*arguments))


@job(2)
def batch_left_queued(rank):
    return with_a_message(rank, lambda *arguments: dist.batch_isend_irecv([dist.P2POp(*arguments)]))


# Graphs.


def captured(operation, seen=True):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        operation()
    if not seen:  # as if it had been captured before enforce was imported
        del graphs._captures[graph]
        graphs.uncounted.clear()
        graphs._watch_replays()
    return graph


def with_a_replay(rank, fails_first, operation=dist.all_reduce, seen=True):
    total = on_gpu(1)
    graph = captured(lambda: operation(total), seen)

    def block(size):
        run_out_of_memory_if(rank == 1 and size == 8 and fails_first)
        graph.replay()
        run_out_of_memory_if(rank == 1 and size == 8)

    with staying():
        return [sizes_tried(block), total.item()]


def broadcast(tensor):
    dist.broadcast(tensor, 0)


def send_or_receive(tensor):
    (dist.recv if dist.get_rank() else dist.send)(tensor, 1 - dist.get_rank())


def send_or_receive_in_a_batch(tensor):
    how = dist.irecv if dist.get_rank() else dist.isend
    for work in dist.batch_isend_irecv([dist.P2POp(how, tensor, 1 - dist.get_rank())]):
        work.wait()


def compute(tensor):
    tensor.copy_(tensor.clone())


@job(2)
def replay_left_queued(rank):
    return with_a_replay(rank, fails_first=True)


@job(2)
def unseen_replay_left_queued(rank):
    nccl._LONGEST_DRAIN = 600 if rank else seconds(1)
    return with_a_replay(rank, fails_first=True, seen=False)


@job(2)
def replay_on_every_rank(rank):
    return with_a_replay(rank, fails_first=False)


@job(2)
def replayed_broadcast_that_finishes_alone(rank):
    # As on a card, where a small one does not wait for its receiver.
    member.does_device_drain = lambda timeout: True
    return with_a_replay(rank, fails_first=True, operation=broadcast)


@job(2, is_watched=True)
def peer_that_waits_for_a_replay(rank):
    total = on_gpu(1)
    graph = captured(lambda: dist.all_reduce(total))
    with staying(), guard("step", timeout=600):
        run_out_of_memory_if(rank == 1)
        graph.replay()
        total.item()
        save()


@job(2)
def capture_on_the_failed_rank_against_a_replay(rank):
    total = on_gpu(1)
    kept = [captured(lambda: broadcast(total))]
    member.does_device_drain = lambda timeout: True

    def block(size):
        if rank == 1:
            kept.append(captured(lambda: broadcast(total)))
        run_out_of_memory_if(rank == 1)
        kept[0].replay()

    with staying():
        sizes_tried(block)


def with_a_replayed_message(rank, operation, **options):
    operation(on_gpu(0))
    return with_a_replay(rank, fails_first=False, operation=operation, **options)


@job(2)
def replayed_send(rank):
    return with_a_replayed_message(rank, send_or_receive)


@job(2)
def replayed_batch(rank):
    return with_a_replayed_message(rank, send_or_receive_in_a_batch)


@job(2)
def unseen_send(rank):
    return with_a_replayed_message(rank, send_or_receive, seen=False)


@job(2)
def unseen_broadcast(rank):
    return with_a_replay(rank, fails_first=False, operation=broadcast, seen=False)


@job(2)
def unseen_graph_that_only_computes(rank):
    return with_a_replay(rank, fails_first=True, operation=compute, seen=False)


@job(2)
def graphs_with_messages_that_the_block_does_not_replay(rank):
    message = on_gpu(0)
    send_or_receive(message)
    for graph in [captured(lambda: send_or_receive(message), seen) for seen in (True, False)]:
        graph.replay()
    return with_a_replay(rank, fails_first=True, operation=compute)


@job(2)
def broadcast_on_a_pytorch_without_hooks(rank):
    gc.unfreeze()
    graphs._hooks, graphs.watch = None, lambda: None
    graphs._watches_replays = True
    return with_a_replay(rank, fails_first=False, operation=broadcast, seen=False)


@job(2)
def no_graph_on_a_pytorch_without_hooks(rank):
    gc.unfreeze()
    graphs._hooks, graphs.watch = None, lambda: None
    send_or_receive(on_gpu(0))
    return sizes_tried(lambda size: run_out_of_memory_if(rank == 1 and size == 8))


# A flight recorder that is off, or small.


@job(2, env={"TORCH_FR_BUFFER_SIZE": "0"})
def send_with_the_recorder_off(rank):
    def block(size):
        send_or_receive(on_gpu(size))
        run_out_of_memory_if(rank == 1 and size == 8)

    return sizes_tried(block)


@job(2, env={"TORCH_FR_BUFFER_SIZE": "2"})
def block_that_overflows_the_recorder(rank):
    def block(size):
        for _ in range(3):
            total_of(1)
        run_out_of_memory_if(rank == 1 and size == 8)

    return sizes_tried(block)


@job(2, env={"TORCH_FR_BUFFER_SIZE": "2"})
def replay_after_the_recorder_has_overflowed(rank):
    for _ in range(3):
        total_of(1)
    return with_a_replay(rank, fails_first=False)


# Flight records.


def flight_record():
    meet("queued")
    record = torch._C._distributed_c10d._dump_nccl_trace(True, False, False)
    meet("dumped")
    dist.distributed_c10d._abort_process_group()
    return record.hex()


@job(3)
def pipeline_that_waits_for_its_last_stage(rank):
    total_of(1)
    if rank < 2:
        dist.batch_isend_irecv([dist.P2POp(dist.irecv, on_gpu(0), rank + 1)])
    return flight_record()


def gather_unevenly(rank):
    """PyTorch makes it of a broadcast from each rank, in one batch."""
    parts = [torch.empty(size, device="cuda") for size in (1, 2)]
    dist.all_gather(parts, torch.empty(rank + 1, device="cuda"), async_op=True)


@job(2)
def healthy_batches(rank):
    gather_unevenly(rank)
    dist.batch_isend_irecv([dist.P2POp(dist.irecv if rank else dist.isend, on_gpu(0), 1 - rank)])
    torch.cuda.synchronize()
    total_of(1)
    return flight_record()


@job(2)
def batch_that_one_rank_left_out(rank):
    gather_unevenly(rank)
    torch.cuda.synchronize()
    if rank == 0:
        gather_unevenly(rank)
    return flight_record()


main("nccl")
