"""The names of GPU architectures, and which targets' code runs on which."""

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

# There is room for major versions up to 29. Past that, a name is a slip such as sm_800.
_NVIDIA = re.compile(r"(?:sm|compute)?_?([2-9]|[12]\d)\.?(\d)([af]?)")
_AMD = re.compile(r"gfx([6-9]|[12]\d)([0-9a-f])([0-9a-f])(?::[\w+:-]*)?")
_FIRST_WITH_SUFFIX = {"": 0, "a": 9, "f": 10}
# NVIDIA supports no cubin of another GPU's on a Jetson, nor a Jetson's on another GPU.
_JETSONS = frozenset({(3, 2), (5, 3), (6, 2), (7, 2), (8, 7), (10, 1)})
_THOR_AND_ITS_LATER_NAME = (10, 1), (11, 0)
# Yet an Orin runs these from CUDA 13.2 on, and reports on earlier releases disagree.
_MAY_RUN_ON_ORIN = frozenset({((8, 0), (8, 7)), ((8, 6), (8, 7))})
# From LLVM's table of generic processors.
_GENERIC = {
    "gfx9-generic": re.compile("gfx90[02469c]"),
    "gfx9-4-generic": re.compile("gfx9[45]."),
    "gfx10-1-generic": re.compile("gfx101."),
    "gfx10-3-generic": re.compile("gfx103."),
    "gfx11-generic": re.compile("gfx11[05]."),
    "gfx12-generic": re.compile("gfx120."),
    "gfx12-5-generic": re.compile("gfx125."),
}
_PORTABLE = "amdgcnspirv"
FEATURES = ("sramecc", "xnack")


class Arch(NamedTuple):
    platform: str
    version: tuple[int, ...]
    name: str
    suffix: str = ""  # NVIDIA's "a", for this very GPU, or "f", for its family
    features: tuple[str, ...] = ()  # AMD's, such as "xnack-"

    @property
    def full_name(self) -> str:
        return ":".join([self.name, *self.features])


def parse_arch(text: str) -> Arch | None:
    """Takes sm_90, 9.0, gfx90a or gfx90a:xnack-, in any letter case."""
    text = text.strip().lower()
    if match := _NVIDIA.fullmatch(text):
        major, minor, suffix = match.groups()
        if int(major) < _FIRST_WITH_SUFFIX[suffix]:
            return None
        return Arch("cuda", (int(major), int(minor)), f"sm_{major}{minor}{suffix}", suffix)
    if match := _AMD.fullmatch(text):
        version = (int(match[1]), int(match[2], 16), int(match[3], 16))
        name, *features = text.split(":")
        return Arch("hip", version, name, features=tuple(filter(None, features)))
    return None


def any_runs(targets: Iterable[str], card: Arch) -> bool | None:
    """Whether the card runs code for one of these. None if that cannot be told."""
    if card.platform == "cuda":
        return _any([_runs_on_nvidia(target, card) for target in targets])
    # A feature that the card's name leaves open may be either on or off.
    choices = [
        [each for each in card.features if each[:-1] == name] or [f"{name}+", f"{name}-"]
        for name in FEATURES
    ]
    targets = list(targets)
    answers = {
        _any([_runs_on_amd(target, card, features) for target in targets])
        for features in product(*choices)
    }
    return answers.pop() if len(answers) == 1 else None


def _any(answers: list[bool | None]) -> bool | None:
    return True if any(answers) else None if None in answers else False


def _runs_on_nvidia(target: str, card: Arch) -> bool | None:
    built = parse_arch(target)
    if built is None:
        return None
    if target.startswith("compute") and not built.suffix:
        return card.version >= built.version
    return None if (built.version, card.version) in _MAY_RUN_ON_ORIN else runs_binary(card, built)


def runs_binary(card: Arch, built: Arch) -> bool:
    versions = built.version, card.version
    if built.version == card.version or versions == _THOR_AND_ITS_LATER_NAME:
        return True
    if built.platform == "hip" or built.suffix == "a" or not _JETSONS.isdisjoint(versions):
        return False
    return built.version[0] == card.version[0] and built.version < card.version


def _runs_on_amd(target: str, card: Arch, features: tuple[str, ...]) -> bool | None:
    name, *needed = target.split(":")
    if name in _GENERIC:
        is_for_it = bool(_GENERIC[name].fullmatch(card.name))
    elif name == _PORTABLE or parse_arch(name):
        is_for_it = name in (_PORTABLE, card.name)
    else:
        return None
    if is_for_it and any(each[:-1] not in FEATURES for each in needed):
        return None
    return is_for_it and set(needed) <= set(features)
