"""How `enforce triage` keeps up with grep on a large log, and what floods, ranks and jobs cost."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

LINES = [
    "[rank{r}]: 2026-01-05 10:{m}:07,{n} INFO step {n} loss 2.{n} lr 3e-4 tokens/s {n} mem 71.2GB",
    "[rank{r}]: 2026-01-05 10:{m}:09,{n} DEBUG loader: shard part-{n}.parquet opened on cuda:{r}",
    "node{r}:{n}:{n} [{r}] NCCL INFO Channel 0{r}/0 : {r}[{r}] -> 1[1] via P2P/CUMEM",
    "Epoch 3: {m}%|#####     | {n}/99999 [00:{m}<01:00, 3.2it/s, loss=2.1, error_rate=0.{n}]",
    "[rank{r}]: 2026-01-05 10:{m}:11,{n} WARNING fetch of sample {n} failed with a timeout",
]
ENDING = "[rank3]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"
FLOODS = {
    "a named error": "[rank{r}]: step {n} failed: cudaErrorIllegalAddress at 0x7f{n:x}",
    "a numbered error": "[rank{r}]: step {n}: CUDA error 700 at kernel.cu:{m}",
    "an exception": "[rank{r}]: torch.OutOfMemoryError: CUDA out of memory. Tried {n} MiB",
    "NCCL's InfiniBand warning": (
        "node{r}:{n}:{n} [{r}] net_ib.cc:1615 NCCL WARN NET/IB : Got completion from peer "
        "10.0.0.{m}<{n}> with status=12 opcode={m} len={n} vendor err 129 (Recv)"
    ),
}
FLOOD_LINES = 200_000
RANKS = 16_384
JOBS = 500
LINES_OF_A_JOB = 200
EACH_RANKS_END = [
    "[E105 10:11:12.715298746 ProcessGroupNCCL.cpp:607] [Rank {r}] Watchdog caught collective "
    "operation timeout: WorkNCCL(SeqNum=7753, OpType=ALLREDUCE, NumelIn=8, Timeout(ms)=600000)",
    " Traceback (most recent call last):",
    '   File "/job/train.py", line 90, in <module>',
    "     main()",
    '   File "/env/torch/distributed/distributed_c10d.py", line 2501, in all_reduce',
    "     work.wait()",
    " torch.distributed.DistBackendError: NCCL communicator was aborted on rank {r}.",
]
TRIAGE = (sys.executable, "-m", "enforce", "triage")


def filled(lines: list[str]) -> str:
    pick = random.Random(0)
    return "\n".join(
        line.format(r=pick.randrange(8), m=pick.randrange(10, 60), n=pick.randrange(100, 99999))
        for line in lines
    )


def write_log(path: Path, megabytes: int) -> None:
    lines = random.Random(0).choices(LINES, [50, 20, 15, 14, 1], k=120_000)
    block = filled(lines)[: 10**7 - 1] + "\n"
    with path.open("w") as file:
        file.writelines([*[block] * (megabytes // 10), ENDING])


def cost(*command: str | Path, code: int) -> tuple[float, float]:
    """Seconds, and the most memory in MB."""
    # A child's peak starts at its parent's size, so a small process starts it.
    measured = (
        "import os, subprocess, sys, time\n"
        "start = time.perf_counter()\n"
        # A pipe, since grep stops at its first match when it writes to /dev/null.
        "process = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)\n"
        "_, status, usage = os.wait4(process.pid, 0)\n"
        "print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss)"
    )
    actual, seconds, peak = subprocess.check_output(
        [sys.executable, "-c", measured, *command]
    ).split()
    if int(actual) != code:
        raise RuntimeError(f"{command} did not find the failure")
    return float(seconds), int(peak) / 1000


def large_logs(log: Path) -> Iterator[Figure]:
    seconds = {}
    for megabytes in (100, 1000):
        write_log(log, megabytes)
        rounds = [
            (
                *cost(*TRIAGE, log, code=1),
                cost("grep", "-ciE", "error|fail|fault|timeout", log, code=0)[0],
            )
            for _ in range(3)
        ]
        seconds[megabytes], memory, of_grep = map(min, zip(*rounds, strict=True))
    yield Figure("triage of 1 GB", seconds[1000], "s", "grep -ciE", of_grep, 1.5)
    yield Figure("triage of 1 GB", seconds[1000], "s", "of 100 MB", seconds[100], 10.5)
    yield Figure("triage of 1 GB: memory", memory, "MB", most=150)


def floods(log: Path) -> Iterator[Figure]:
    for name, line in FLOODS.items():
        seconds = []
        for count in (1, FLOOD_LINES + 1):
            log.write_text(filled([line] * count))
            seconds.append(min(cost(*TRIAGE, log, code=1)[0] for _ in range(2)))
        each = (seconds[1] - seconds[0]) / FLOOD_LINES * 1e6
        yield Figure(f"triage, a line of a flood: {name}", each, "µs", most=20)


def many_ranks(log: Path) -> Iterator[Figure]:
    with log.open("w") as file:
        for line in EACH_RANKS_END:
            file.writelines(f"[rank{rank}]:{line.format(r=rank)}\n" for rank in range(RANKS))
    yield Figure(
        f"triage of {RANKS:,} ranks: memory", cost(*TRIAGE, log, code=1)[1], "MB", most=150
    )


def many_jobs(log: Path) -> Iterator[Figure]:
    folder = log.with_name("jobs")
    folder.mkdir()
    for job in range(JOBS):
        lines = random.Random(job).choices(LINES, k=LINES_OF_A_JOB)
        (folder / f"slurm-{job}.out").write_text(f"{filled(lines)}\n{ENDING}")
    one = min(cost(*TRIAGE, folder / "slurm-0.out", code=1)[0] for _ in range(5))
    each = min(cost(*TRIAGE, "--each", folder, code=1)[0] for _ in range(3))
    yield Figure(f"triage --each of {JOBS} jobs", each, "s", "of one", one, 25)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for section in (large_logs, floods, many_ranks, many_jobs):
            yield from section(Path(folder) / "job.log")
