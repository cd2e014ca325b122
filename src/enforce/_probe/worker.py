"""The probing process. It reports before each step, so a hang or a crash loses only that one."""

import json
import os
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from attrs import asdict

from enforce._base.log import best_effort
from enforce._probe import ask_cuda, ask_hip, ask_torch
from enforce._probe.facts import Facts

TORCH = "torch"  # in place of a platform, asks which libraries PyTorch loads


def main(platform: str, root: str, *extras: str) -> None:
    # Vendors' libraries print to stdout too.
    report = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    facts = Facts()
    steps = _steps(facts, platform, Path(root), TORCH in extras)
    for step in chain(ask_torch.steps(facts) if platform == TORCH else steps, [None]):
        facts.step = step
        print(json.dumps(asdict(facts)), file=report, flush=True)
    os._exit(0)  # unloading a driver can hang as well


def _steps(facts: Facts, platform: str, root: Path, with_torch: bool) -> Iterator[str]:
    facts.torch_version = ask_torch.toolkit(platform)
    yield from (ask_cuda if platform == "cuda" else ask_hip).steps(facts, root)
    if with_torch and facts.torch_version and facts.devices:
        yield ask_torch.STEP
        with best_effort("asking PyTorch"):
            import torch

            facts.torch_targets = torch._C._cuda_getArchFlags().split()
