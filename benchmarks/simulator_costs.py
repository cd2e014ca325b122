"""On the simulator: a start, the host memory of a GPT-2 step, and an error's evidence."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

SIMULATE = (str(Path(sys.executable).with_name("enforce")), "simulate", "--memory=16GiB", "--")
PYTHON_WITH_CUDA_TORCH = Path(sys.prefix) / "torch-cuda/bin/python"
STARTS = 20

# The model is made on the host and moved, as a user's is, so its weights are really copied.
GPT2_STEP = r"""
import re, torch
from transformers import GPT2Config, GPT2LMHeadModel

model = GPT2LMHeadModel(GPT2Config()).cuda()
optimizer = torch.optim.AdamW(model.parameters())
tokens = torch.randint(model.config.vocab_size, (4, model.config.n_positions)).cuda()
for _ in range(2):
    model(tokens, labels=tokens).loss.backward()
    optimizer.step()
    optimizer.zero_grad()
torch.cuda.synchronize()
peak_kib = re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]
print(int(peak_kib) * 1024, torch.cuda.max_memory_reserved())
"""

# With as many tensors as are read. The first error also starts NVML.
OUT_OF_MEMORY = r"""
import time, torch, enforce
from cuda.bindings import driver

def fail(code):
    start = time.perf_counter()
    try:
        enforce.check(driver.CUresult(code))
    except enforce.GpuError as error:
        print(time.perf_counter() - start)
        return error.memory

held = [torch.empty(1024, device="cuda") for _ in range(2000)]
fail(1)
assert fail(2).pools
held.clear()
torch.cuda.memory._record_memory_history(stacks="python")
held = [torch.empty(1024, device="cuda") for _ in range(2000)]
assert fail(2).lines and fail(2).lines
"""


def _seconds(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def measure() -> Iterator[Figure]:
    start = (sys.executable, "-c", "pass")
    pairs = [(_seconds(*SIMULATE, *start), _seconds(*start)) for _ in range(STARTS)]
    ours, alone = map(min, zip(*pairs, strict=True))
    yield Figure("simulate, starting Python", ours, "s", "Python alone", alone, most=alone + 0.2)

    printed = subprocess.check_output([*SIMULATE, PYTHON_WITH_CUDA_TORCH, "-c", GPT2_STEP])
    host, card = (int(count) / 2**30 for count in printed.split())
    yield Figure("simulate, host memory of a GPT-2 step", host, "GiB", "the card's", card, most=1.5)

    printed = subprocess.check_output([*SIMULATE, PYTHON_WITH_CUDA_TORCH, "-c", OUT_OF_MEMORY])
    _, plain, first, later = (float(seconds) * 1000 for seconds in printed.split())
    yield Figure("out of memory, the first error", plain, "ms", most=20)
    yield Figure("out of memory, the first with PyTorch's history", first, "ms", most=20)
    yield Figure("out of memory, a later one with it", later, "ms", most=20)
