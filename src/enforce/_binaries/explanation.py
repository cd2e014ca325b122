"""For an error: which card this is, and which loaded file holds no code for it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic

from enforce._base.printable import counted, inert
from enforce._binaries.cards import card_in_use
from enforce._binaries.files import read_file
from enforce._binaries.fit import Card, Fit, Judgement, dotted, judge
from enforce._binaries.loaded import loaded_files
from enforce._binaries.model import Binary
from enforce._binaries.vendors import is_vendors_library

TIME_LIMIT = 2.0
MOST_NAMED = 3

_read: dict[tuple[str, int], Binary] = {}


def explain(platform: str, device: int | None, lacking: tuple[Fit, ...]) -> str | None:
    """`lacking` are the ways of not fitting that give the error's status."""
    card = card_in_use(platform, device)
    if card is None:
        return None
    opening = f"This card is {card.arch.full_name}"
    if Fit.no_code not in lacking and card.driver:
        opening += f" with a driver for CUDA {dotted(card.driver)}"
    suspects = _suspects(card, lacking) if lacking else []
    clauses = [each.holds(inert(Path(each.binary.file).name), *lacking) for each in suspects]
    if len(clauses) > MOST_NAMED:
        clauses[MOST_NAMED:] = [f"so on for {counted(len(clauses) - MOST_NAMED, 'more file')}"]
    return f"{opening}, and {'; '.join(clauses)}." if clauses else f"{opening}."


def _suspects(card: Card, lacking: tuple[Fit, ...]) -> list[Judgement]:
    """The likeliest first. Code for other GPUs, beside code that runs, is no sign of a fault."""
    judged = [judge(binary, card) for binary in _loaded_binaries()]
    suspects = [
        each
        for each in judged
        if any(
            fit in each.units and (each.cannot_run or fit is not Fit.for_others) for fit in lacking
        )
    ]
    return sorted(
        suspects, key=lambda each: (list(each.units) == [Fit.for_others], not each.cannot_run)
    )


def _loaded_binaries() -> Iterator[Binary]:
    deadline = monotonic() + TIME_LIMIT
    for path in loaded_files():
        if is_vendors_library(path):
            continue
        with suppress(OSError, KeyError):
            key = path, Path(path).stat().st_mtime_ns
            if key not in _read and monotonic() < deadline:
                binary = read_file(path, deadline)
                if monotonic() < deadline:
                    _read[key] = binary
            yield _read[key]
