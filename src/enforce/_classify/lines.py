"""The engine under its former names, until `_triage` has moved to `reader.py`."""

from typing import NamedTuple

from enforce._classify.reader import Reader
from enforce._classify.reports import Directness
from enforce._classify.rule_files import our_rules
from enforce._classify.terminal import as_plain
from enforce._errors import Error

__all__ = ["FILTER", "Directness", "Report", "as_plain", "may_turn_on_a_number", "read_line"]

_READER = Reader(our_rules())


class _Filter:
    def select(self, block: bytes) -> list[tuple[int, int, int]]:
        return [line[:3] for line in _READER.select(block)]


FILTER = _Filter()


class Report(NamedTuple):
    error: Error
    directness: Directness
    heft: tuple[int, int, bool, int]

    def weight(self) -> tuple[int, int, bool, int]:
        return self.heft


def read_line(line: str) -> Report | None:
    report = _READER.read(line)
    error = report and report.error()
    return Report(error, report.directness, report.weight()) if report and error else None


def may_turn_on_a_number(line: str, report: Report | None) -> bool:
    return True
