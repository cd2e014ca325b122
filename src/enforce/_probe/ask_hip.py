"""Asking AMD's runtime what it sees. It starts the runtime, so only a child may."""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from enforce._base.log import best_effort
from enforce._base.text import text_of
from enforce._catalog.registry import LIBRARIES
from enforce._probe import kfd
from enforce._probe.facts import Facts
from enforce._probe.system import ask_int, count_cards, installed, load_first, read_text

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
        version, (status, count), binding = _ask_runtime()
    except (OSError, AttributeError) as failure:
        facts.load_failure = str(failure)
        return
    facts.loaded, facts.status = True, int(status)
    if version[0] == 0:
        facts.runtime_version = f"{version[1] // 10_000_000}.{version[1] // 100_000 % 100}"
    if status == 0:
        yield "listing the devices"
        # The runtime has the last word on how many there are, and the topology fills in.
        known = facts.devices if len(facts.devices) == count else [{}] * count
        facts.devices = [_describe(binding, index) or known[index] for index in range(count)]


def _ask_runtime() -> tuple[tuple[int, int], tuple[int, int], Any]:
    with best_effort("asking HIP"):
        hip: Any = import_module("hip").hip
        return hip.hipRuntimeGetVersion(), hip.hipGetDeviceCount(), hip
    rocm = os.environ.get("ROCM_PATH") or "/opt/rocm"
    runtime = load_first(
        ["libamdhip64.so", *LIBRARIES["hip"].facts.sonames, f"{rocm}/lib/libamdhip64.so"]
    )
    return ask_int(runtime, "hipRuntimeGetVersion"), ask_int(runtime, "hipGetDeviceCount"), None


def _describe(binding: Any, index: int) -> dict[str, Any] | None:
    # The structure's layout changes between releases, so only a binding can read it.
    with best_effort("asking HIP"):
        status, properties = binding.hipGetDeviceProperties(index)
        if status == 0:
            return {
                "name": text_of(properties.name) or None,
                "arch": text_of(properties.gcnArchName).partition(":")[0] or None,
                "warp_size": int(properties.warpSize),
                "memory": int(properties.totalGlobalMem),
            }
    return None
