"""What a file holds."""

import re
from collections.abc import Iterable
from typing import NamedTuple

Version = tuple[int, ...]

MOST_IMAGES = 200_000
MOST_IN_A_UNIT = 1000


class UnreadError(Exception):
    """Its text says why the file could not be read, as in "it is cut short"."""


class Code(NamedTuple):
    platform: str
    target: str  # such as sm_90a, compute_80 or gfx90a:xnack-
    ptx_version: Version | None = None


class Unit(NamedTuple):
    """The same kernels for several targets, usually one source file's. A card needs one of them."""

    codes: tuple[Code, ...]
    is_empty: bool = False  # it is known to have no kernels


class Binary(NamedTuple):
    file: str
    units: tuple[Unit, ...] = ()
    unread: str | None = None  # why, if it is
    is_bare: bool = False  # GPU code with no host code, which a program picks and loads itself
    runtime: int | None = None  # the major release of the libcudart that it is linked to

    @property
    def code(self) -> list[str]:
        """The targets that it has kernels for."""
        return targets_in(unit for unit in self.units if not unit.is_empty)


def collect(units: Iterable[Unit]) -> tuple[Unit, ...]:
    kept, images = [], 0
    for unit in units:
        kept.append(unit)
        images += len(unit.codes)
        if images > MOST_IMAGES:
            raise UnreadError(f"it holds over {MOST_IMAGES:,} pieces of GPU code")
    return tuple(kept)


def targets_in(units: Iterable[Unit]) -> list[str]:
    """Machine code before PTX, and each in the order of its number."""

    def order(target: str) -> tuple[bool, list[int], str]:
        numbers = [int(digits) for digits in re.findall(r"\d+", target)]
        return not target.startswith(("sm_", "gfx")), numbers, target

    return sorted({code.target for unit in units for code in unit.codes}, key=order)
