"""Asking AMD's runtime what it sees. It starts the runtime, so only a child may."""

import ctypes
import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from enforce._base.log import best_effort
from enforce._binaries.cards import ask_int, hip_properties
from enforce._catalog.registry import LIBRARIES
from enforce._frameworks.loaded_libraries import copies
from enforce._probe import kfd
from enforce._probe.facts import Facts
from enforce._probe.system import (
    count_cards,
    installed,
    is_simulated,
    load_first,
    read_text,
)

_PCI_VENDOR = "0x1002"


def steps(facts: Facts, root: Path) -> Iterator[str]:
    facts.cards = count_cards(root, _PCI_VENDOR)
    facts.binding = installed("hip-python")
    yield "reading the kernel's topology"
    facts.driver_version = read_text(root / "sys/module/amdgpu/version")
    facts.kfd = kfd.access(root)
    nodes, facts.denied_nodes = kfd.gpu_nodes(root)
    facts.gpu_nodes, facts.devices = len(nodes), kfd.visible_devices(nodes)
    yield "starting the HIP runtime"
    try:
        runtime = _load_runtime()
        version_status, version = ask_int(runtime, "hipRuntimeGetVersion")
        status, count = ask_int(runtime, "hipGetDeviceCount")
    except (OSError, AttributeError) as failure:
        facts.load_failure = str(failure)
        return
    facts.loaded, facts.status, facts.simulated = True, status, is_simulated(runtime)
    if facts.simulated:
        facts.devices = []
    if version_status == 0:
        facts.runtime_version = f"{version // 10_000_000}.{version // 100_000 % 100}"
    if status == 0:
        yield "listing the devices"
        # The runtime has the last word on how many there are, and the topology fills in.
        known = facts.devices if len(facts.devices) == count else [{}] * count
        facts.devices = [_describe(runtime, index) or known[index] for index in range(count)]


def _load_runtime() -> ctypes.CDLL:
    # hip-python also looks in ROCm's wheels, and its copy is the one that a program would use.
    with best_effort("asking HIP"):
        import_module("hip").hip.hipRuntimeGetVersion()
    rocm = os.environ.get("ROCM_PATH") or "/opt/rocm"
    return next(copies("hip"), None) or load_first(
        ["libamdhip64.so", *LIBRARIES["hip"].facts.sonames, f"{rocm}/lib/libamdhip64.so"]
    )


def _describe(runtime: ctypes.CDLL, index: int) -> dict[str, Any] | None:
    found = hip_properties(runtime, index)
    if found is None:
        return None
    return {
        "name": found.name or None,
        "arch": found.target.partition(":")[0] or None,
        "target": found.target,
        "warp_size": found.warp_size,
        "memory": found.memory,
    }
