"""AMD GPUs as the kernel's driver lists them in sysfs, with no ROCm library."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from enforce._probe.architectures import gfx_name
from enforce._probe.system import read_text

_PROPERTY = re.compile(r"^(\w+) (\d{1,20})\s*$", re.MULTILINE | re.ASCII)
_VERSION = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{1,2})", re.ASCII)
_VIDEO_MEMORY_HEAPS = (1, 2)


class Node(NamedTuple):
    uuid: str  # empty if the card has none
    device: dict[str, Any]


def access(root: Path) -> str:
    try:
        os.close(os.open(root / "dev/kfd", os.O_RDWR))
    except PermissionError:
        return "denied"
    except OSError:
        return "missing"
    return "open"


def gpu_nodes(root: Path) -> tuple[list[Node], int]:
    """The GPUs, and how many nodes could not be read."""
    folders = root.glob("sys/class/kfd/kfd/topology/nodes/[0-9]*")
    nodes, denied = [], 0
    for folder in sorted(folders, key=lambda folder: (len(folder.name), folder.name)):
        properties = _properties(folder)
        denied += not properties
        if properties.get("simd_count"):
            unique_id = properties.get("unique_id")
            uuid = f"GPU-{unique_id:016x}" if unique_id else ""
            nodes.append(Node(uuid, _describe(root, folder, properties)))
    return nodes, denied


def _properties(folder: Path) -> dict[str, int]:
    text = read_text(folder / "properties") or ""
    return {name: int(value) for name, value in _PROPERTY.findall(text)}


def _describe(root: Path, folder: Path, properties: dict[str, int]) -> dict[str, Any]:
    card = root / f"sys/class/drm/renderD{properties.get('drm_render_minor')}/device"
    banks = [_properties(bank) for bank in folder.glob("mem_banks/*")]
    sizes = [b.get("size_in_bytes", 0) for b in banks if b.get("heap_type") in _VIDEO_MEMORY_HEAPS]
    target = properties.get("gfx_target_version")
    arch = gfx_name(target // 10000, target // 100 % 100, target % 100) if target else None
    if pretended := _VERSION.fullmatch(os.environ.get("HSA_OVERRIDE_GFX_VERSION", "").strip()):
        arch = gfx_name(*map(int, pretended.groups()))
    return {
        "name": read_text(card / "product_name"),
        "arch": arch,
        "warp_size": properties.get("wave_front_size") or None,
        "memory": sum(sizes) or None,
    }


def visibility() -> dict[str, str]:
    """The variables that choose devices, in the order that they apply."""
    of_hip = (
        "HIP_VISIBLE_DEVICES" if "HIP_VISIBLE_DEVICES" in os.environ else "CUDA_VISIBLE_DEVICES"
    )
    names = ("ROCR_VISIBLE_DEVICES", of_hip)
    return {name: os.environ[name] for name in names if name in os.environ}


def visible_devices(nodes: list[Node]) -> list[dict[str, Any]]:
    for name, value in visibility().items():
        choose = _chosen_by_rocr if name == "ROCR_VISIBLE_DEVICES" else _chosen_by_hip
        nodes = [nodes[index] for index in dict.fromkeys(choose(value.split(","), nodes))]
    return [node.device for node in nodes]


def _chosen_by_rocr(words: list[str], nodes: list[Node]) -> Iterator[int]:
    """It forgives case and spaces. A repeat, or a prefix that two cards have, ends its list."""
    seen = []
    for word in words:
        found = _named(word.strip().lower().replace("gpu-", "GPU-"), nodes)
        if len(found) != 1 or found in seen or word.strip().upper() == "GPU-":
            return
        seen.append(found)
        yield found[0]


def _chosen_by_hip(words: list[str], nodes: list[Node]) -> Iterator[int]:
    for word in words:
        if not (found := _named(word, nodes)):
            return
        yield found[0]


def _named(word: str, nodes: list[Node]) -> list[int]:
    """The nodes that have this index, or whose UUID starts so."""
    return [
        index
        for index, node in enumerate(nodes)
        if word == str(index) or (word.startswith("GPU-") and node.uuid.startswith(word))
    ]
