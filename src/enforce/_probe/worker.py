"""The probing process. It reports before each step, so a hang or a crash loses only that one."""

import json
import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

from attrs import asdict

from enforce._base.log import best_effort
from enforce._probe import ask_cuda, ask_hip
from enforce._probe.facts import Facts

TORCH_STEP = "importing PyTorch"


def main(platform: str, root: str, *extras: str) -> None:
    # Vendors' libraries print to stdout too.
    report = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    facts = Facts()
    for step in _steps(facts, platform, Path(root), "torch" in extras):
        facts.step = step
        print(json.dumps(asdict(facts)), file=report, flush=True)
    os._exit(0)  # unloading a driver can hang as well


def _steps(facts: Facts, platform: str, root: Path, with_torch: bool) -> Iterator[str | None]:
    with best_effort("asking PyTorch"):
        facts.torch_version = _toolkit_of_torch(platform)
    yield from (ask_cuda if platform == "cuda" else ask_hip).steps(facts, root)
    if with_torch and facts.torch_version and facts.devices:
        yield TORCH_STEP
        with best_effort("asking PyTorch"):
            import torch

            facts.torch_targets = torch._C._cuda_getArchFlags().split()
    yield None


def _toolkit_of_torch(platform: str) -> str | None:
    spec = find_spec("torch")
    version = spec and spec.origin and run_path(str(Path(spec.origin).with_name("version.py")))
    return ".".join(version[platform].split(".")[:2]) if version and version[platform] else None
