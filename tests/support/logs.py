"""Pieces of failed jobs' logs."""

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
TIMEOUT = "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=7) ran for 600013 ms"
ASSERT = "Loss.cu:250: nll_loss: block: [0,0,0], thread: [4,0,0] Assertion `t < n` failed."
CUBLAS = "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm`"
LOST_PEER = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [::1]:3317"
KEY_ERROR = "KeyError: 'label'"
XID_79 = "NVRM: Xid (PCI:0000:3b:00): 79, pid=41, GPU has fallen off the bus."


def prefixed(prefix, lines):
    return [prefix + line for line in lines]


def traceback(exception, rank=None, *, top="<module>"):
    """`top` is its outermost function: any but the module's means that something caught it."""
    lines = [
        "Traceback (most recent call last):",
        f'  File "/job/train.py", line 90, in {top}',
        "    step(batch)",
        '  File "/job/train.py", line 41, in step',
        "    loss = model(batch)",
        "           ^^^^^^^^^^^^",
        *exception.split("\n"),
    ]
    return prefixed("" if rank is None else f"[rank{rank}]: ", lines)


def steps(count):
    return [f"step {step} loss 2.31" for step in range(count)]


def watchdog(rank, operation="ALLREDUCE", number=7, time="10:11:12"):
    return (
        f"[rank{rank}]:[E105 {time}.000000 ProcessGroupNCCL.cpp:616] [Rank {rank}] Watchdog caught "
        f"collective operation timeout: WorkNCCL(SeqNum={number}, OpType={operation}, NumelIn=8, "
        "NumelOut=8, Timeout(ms)=600000) ran for 600013 milliseconds before timing out."
    )


def worker_ended(code, local_rank=0):
    return (
        "E0105 10:11:13.000000 40 torch/distributed/elastic/multiprocessing/api.py:869] failed "
        f"(exitcode: {code}) local_rank: {local_rank} (pid: 5{local_rank}) of binary: /bin/python"
    )


def slurm_cancelled(reason=""):
    return f"slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-05T10:11:12 {reason}***"
