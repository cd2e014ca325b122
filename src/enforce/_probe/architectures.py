"""Reading and comparing the names of GPU architectures."""

import re
from typing import NamedTuple

_NVIDIA = re.compile(r"(?:sm|compute)?_?(\d{1,2})\.?(\d)([af]?)")
_AMD = re.compile(r"gfx(\d{1,2})([0-9a-f])([0-9a-f])(?::[\w+:-]*)?")
# A Jetson runs no cubin of another GPU's, and no other GPU runs its cubins.
_JETSONS = frozenset({(3, 2), (5, 3), (6, 2), (7, 2), (8, 7), (10, 1)})
_THOR_AND_ITS_LATER_NAME = (10, 1), (11, 0)


class Arch(NamedTuple):
    platform: str
    version: tuple[int, ...]
    name: str
    suffix: str = ""  # NVIDIA's "a", for this very GPU, or "f", for its family


def parse_arch(text: str) -> Arch | None:
    """Takes sm_90, 9.0, gfx90a or gfx90a:xnack-, in any letter case."""
    text = text.strip().lower()
    if match := _NVIDIA.fullmatch(text):
        major, minor, suffix = match.groups()
        return Arch("cuda", (int(major), int(minor)), f"sm_{major}{minor}{suffix}", suffix)
    if match := _AMD.fullmatch(text):
        version = (int(match[1]), int(match[2], 16), int(match[3], 16))
        return Arch("hip", version, text.partition(":")[0])
    return None


def given_arch(what: str, text: object) -> Arch:
    arch = parse_arch(text) if isinstance(text, str) else None
    if arch is None:
        raise ValueError(f"{what}={text!r} is not an architecture such as 'sm_90' or 'gfx90a'")
    return arch


def gfx_name(major: int, minor: int, step: int) -> str:
    return f"gfx{major}{minor:x}{step:x}"


def reaches(device: Arch, least: Arch) -> bool:
    """Whether the device has every feature that `least` stands for."""
    if _is_cdna(least) and not _is_cdna(device):
        return False
    return _runs_binary(device, least) if least.suffix else device.version >= least.version


def _is_cdna(arch: Arch) -> bool:
    """AMD's Instinct line, whose matrix instructions its higher-numbered Radeons lack."""
    return arch.name in ("gfx908", "gfx90a") or arch.name.startswith(("gfx94", "gfx95"))


def lacks_code(targets: list[str], device: Arch) -> bool:
    """Whether it is certain that a build for these targets cannot run on the device."""
    for target in targets:
        built = parse_arch(target)
        runs = reaches if target.startswith("compute") else _runs_binary
        if built is None or runs(device, built):
            return False
    return bool(targets)


def _runs_binary(device: Arch, built: Arch) -> bool:
    versions = built.version, device.version
    if built.version == device.version or versions == _THOR_AND_ITS_LATER_NAME:
        return True
    if built.platform == "hip" or built.suffix == "a" or not _JETSONS.isdisjoint(versions):
        return False
    return built.version[0] == device.version[0] and built.version < device.version
