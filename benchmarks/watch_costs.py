"""What the watcher adds to a call, a launch, an allocation and a step of PyTorch."""

import os
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from figures import Figure
from simulator_costs import PYTHON_WITH_CUDA_TORCH, SIMULATE

from enforce._watch.environment import watched_environment
from enforce._watch.plan import write_plan

SOURCE = Path(__file__).with_name("watched_calls.cpp")
CALLS = 100_000
PAIRS, TURNS = 7, 150

# It takes a step when it is asked to, so that two processes can take turns on a noisy machine.
STEPS = """
import os, sys, time

os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])  # cores differ
import torch
from torch import nn

layer = nn.TransformerEncoderLayer(64, 4, 256, batch_first=True)
model = nn.TransformerEncoder(layer, 4).cuda()
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.empty(2, 8, 64, device="cuda")
for _ in sys.stdin:
    start = time.perf_counter()
    model(batch).sum().backward()
    optimizer.step()
    optimizer.zero_grad()
    torch.cuda.synchronize()
    print(time.perf_counter() - start, flush=True)
"""


def _build(folder: Path) -> Path:
    compiler = ["c++", "-std=c++17", "-O2", str(SOURCE)]
    vendor, program = folder / "vendor.so", folder / "calls"
    subprocess.run([*compiler, "-DVENDOR", "-shared", "-fPIC", "-o", vendor], check=True)
    subprocess.run([*compiler, vendor, "-o", program], check=True)
    return program


def _instructions(program: Path, case: str, environment: Mapping[str, str]) -> float:
    def count(calls: int) -> int:
        tool = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
        command = [*tool, str(program), case, "1", str(calls)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return int(re.findall(r"Collected : (\d+)", done.stderr)[0])

    return round((count(2 * CALLS) - count(CALLS)) / CALLS)


def _microseconds(program: Path, case: str, environment: Mapping[str, str]) -> float:
    return float(subprocess.check_output([program, case, "200", "2000"], env=environment)) / 1000


def _steps(environments: list[Mapping[str, str]]) -> list[float]:
    """The milliseconds of a step in each, by the lowest quartile, which others disturb least."""
    jobs = [
        subprocess.Popen(
            [*SIMULATE, PYTHON_WITH_CUDA_TORCH, "-c", STEPS],
            env=each,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        for each in environments
    ]

    def step(job: "subprocess.Popen[bytes]") -> float:
        assert job.stdin
        assert job.stdout
        job.stdin.write(b"\n")
        return 1000 * float(job.stdout.readline())

    turns = [list(map(step, jobs)) for _ in range(TURNS)]
    for job in jobs:
        job.communicate()
    return [statistics.quantiles(each)[0] for each in zip(*turns, strict=True)]


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program = _build(folder)
        write_plan(folder, [])
        both: list[Mapping[str, str]] = [watched_environment(folder, os.environ), os.environ]

        for case, what in (("call", "a call"), ("long call", "a call with 19 arguments")):
            ours, alone = (_instructions(program, case, each) for each in both)
            yield Figure(f"watch, added to {what}", ours - alone, "instructions", most=60)
        for case, what, most in (("launch", "a launch", 0.2), ("allocation", "an allocation", 3)):
            ours, alone = (_microseconds(program, case, each) for each in both)
            yield Figure(f"watch, added to {what}", ours - alone, "µs", most=most)
        # Two processes differ by a percent or so in how their memory happens to lie.
        ours, alone = sorted(
            (_steps(both) for _ in range(PAIRS)), key=lambda pair: pair[0] / pair[1]
        )[PAIRS // 2]
        yield Figure("watch, a step of PyTorch", ours, "ms", "unwatched", alone, most_ratio=1.03)
