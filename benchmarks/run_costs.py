"""What `enforce run` costs a job."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from figures import Figure

WRAPPER = (str(Path(sys.executable).with_name("enforce")), "run", "--")
GIGABYTES = 10

# Each step computes for a millisecond by the clock, so all else that it takes is the printing.
PRINTING_JOB = """
import sys, time
start = time.perf_counter()
for step in range(3000):
    end = time.perf_counter() + 0.001
    while time.perf_counter() < end:
        pass
    print(f"step {step} loss 2.3456 lr 3e-4 tokens/s 123456 mem 71.2GB", flush=True)
print(time.perf_counter() - start, file=sys.stderr)
"""
STARTING_JOB = """
import subprocess, sys, time
def start():
    begin = time.perf_counter()
    subprocess.run([sys.executable, "-c", "pass"], check=True)
    return time.perf_counter() - begin
print(min(start() for _ in range(20)), file=sys.stderr)
"""


def reported(*command: str) -> float:
    """The seconds that a job gives for itself. Its output goes to a pipe, as a launcher's does."""
    return float(subprocess.run(command, capture_output=True, check=True).stderr)


def taken(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def with_and_without(job: str, rounds: int) -> tuple[float, float]:
    command = (sys.executable, "-c", job)
    pairs = [(reported(*WRAPPER, *command), reported(*command)) for _ in range(rounds)]
    ours, alone = map(min, zip(*pairs, strict=True))
    return ours, alone


def memory_of(pid: int) -> int:
    """In kB, with each page that processes share divided among them."""
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return 0


def flood(*through: str) -> tuple[float, float]:
    """Seconds for each 100 MB of lines into a pipe, and the most memory in MB."""
    line = "step 12345 loss 2.3456 lr 3e-4 tokens/s 123456 mem 71.2GB"
    job = f"yes '{line}' | head -c {GIGABYTES}000000000"
    start = time.perf_counter()
    process = subprocess.Popen([*through, "sh", "-c", job], stdout=subprocess.PIPE)
    reader = subprocess.Popen(["cat"], stdin=process.stdout, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        peak = max(peak, sum(map(memory_of, [process.pid, *map(int, children)])))
        time.sleep(0.05)
    if process.returncode or reader.wait():
        raise RuntimeError(f"{process.args!r} failed")
    return (time.perf_counter() - start) / (10 * GIGABYTES), peak / 1000


def measure() -> Iterator[Figure]:
    ours, alone = with_and_without(PRINTING_JOB, rounds=5)
    yield Figure("run: a job that prints 1,000 lines a second", ours, "s", "alone", alone, 1.01)
    ours, alone = with_and_without(STARTING_JOB, rounds=3)
    yield Figure("run: a Python start", 1000 * ours, "ms", "alone", 1000 * alone)
    yield Figure("run: added to a Python start", 1000 * (ours - alone), "ms", most=10)
    once = min(taken(*WRAPPER, "true") for _ in range(5))
    yield Figure("run: its own start and end, once a job", 1000 * once, "ms")
    seconds, memory = flood(*WRAPPER)
    yield Figure("run: 100 MB of output", seconds, "s", "alone", flood()[0], most=1)
    yield Figure(f"run: memory over {GIGABYTES} GB of output", memory, "MB", most=80)
