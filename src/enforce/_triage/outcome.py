"""How a job ended."""

from enum import StrEnum, auto


class Outcome(StrEnum):
    failed = auto()
    finished = auto()
    cut_off = auto()  # there is a sign that it did not end
    unknown = auto()
