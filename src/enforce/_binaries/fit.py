"""Whether a binary can run on a card under its driver, and the words for why not."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from enforce._binaries.model import Binary, Code, Unit, Version, targets_in
from enforce._binaries.targets import Arch, any_runs

# PTX n.m came with CUDA (n + 4).m, but for these.
_LATER_RELEASES: dict[Version, Version] = {(8, 6): (12, 7), (8, 7): (12, 8), (8, 8): (12, 9)}
_FIRST_PTX_IN_STEP = (7, 0)


class Card(NamedTuple):
    arch: Arch
    driver: Version | None = None  # the CUDA release that its driver supports


class Fit(Enum):
    runs = auto()
    unknown = auto()
    for_others = auto()  # only code for single GPUs or families, which a program picks by the card
    no_code = auto()
    new_ptx = auto()


class Judgement(NamedTuple):
    binary: Binary
    card: Card
    units: dict[Fit, list[Unit]]  # those that have kernels for the card's platform

    @property
    def cannot_run(self) -> bool:
        """Whether it is certain that none of its kernels can."""
        return bool(self.units) and not self.units.keys() & {Fit.runs, Fit.unknown}

    @property
    def needs_newer_driver(self) -> bool:
        runtime, driver = self.binary.runtime, self.card.driver
        return bool(self.units and runtime and driver and runtime > driver[0])

    def holds(self, file: str, *fits: Fit) -> str:
        """As in "libfoo.so holds sm_80 and no PTX", of the units that fit so."""
        units = [unit for fit in fits for unit in self.units.get(fit, ())]
        total = sum(map(len, self.units.values()))
        subject = f"{file} holds"
        if len(units) < total:
            verb = "holds" if len(units) == 1 else "hold"
            subject = f"{len(units):,} of the {total:,} units in {file} {verb}"
        if fits == (Fit.new_ptx,):
            version = max(code.ptx_version or () for unit in units for code in unit.codes)
            return (
                f"{subject} only PTX {dotted(version)} for {self.card.arch.name}, "
                f"which needs a driver for CUDA {dotted(release_of_ptx(version))}"
            )
        targets = targets_in(units)
        has_ptx = any(target.startswith("compute_") for target in targets)
        if self.card.arch.platform == "cuda" and not has_ptx:
            return f"{subject} {', '.join(targets)} and no PTX"
        return f"{subject} only {', '.join(targets)}"


def dotted(version: Iterable[int]) -> str:
    return ".".join(map(str, version))


def release_of_ptx(version: Version) -> Version:
    """The first CUDA release whose driver compiles it."""
    if version < _FIRST_PTX_IN_STEP:
        return (0, 0)
    return _LATER_RELEASES.get(version, (version[0] + 4, version[1]))


def judge(binary: Binary, card: Card) -> Judgement:
    units: dict[Fit, list[Unit]] = {}
    for unit, count in Counter(binary.units).items():
        if not unit.is_empty and unit.codes[0].platform == card.arch.platform:
            units.setdefault(_fit(unit, card), []).extend([unit] * count)
    return Judgement(binary, card, units)


def _fit(unit: Unit, card: Card) -> Fit:
    # Code for link-time optimization is only a linker's input.
    codes = [code for code in unit.codes if not code.target.startswith("lto_")] or unit.codes
    runs = any_runs((code.target for code in codes if not _is_too_new(code, card)), card.arch)
    if runs is not False:
        return Fit.runs if runs else Fit.unknown
    if any_runs((code.target for code in codes), card.arch):
        return Fit.new_ptx
    is_specific = card.arch.platform == "cuda" and all(code.target[-1] in "af" for code in codes)
    return Fit.for_others if is_specific else Fit.no_code


def _is_too_new(code: Code, card: Card) -> bool:
    return bool(code.ptx_version and card.driver and release_of_ptx(code.ptx_version) > card.driver)
