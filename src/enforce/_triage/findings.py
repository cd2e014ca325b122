"""Repeats of one failure, counted together."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from attrs import define

from enforce._classify.lines import Directness
from enforce._errors import Error
from enforce._triage.messages import Message

# Past this many, failures that differ only in their wording or an unknown number are merged.
MOST_FINDINGS = 200

_VALUES = re.compile(r"0x[\da-f]+|\d+", re.IGNORECASE)


class Sighting(NamedTuple):
    error: Error
    file: str
    line: int
    rank: int | None
    text: str


@define
class Finding:
    first: Sighting
    was_recovered: bool
    # 2 if the first is the failing rank's own word that it began there, 1 if another rank's.
    certainty: int
    count: int = 0
    rank_bits: int = 0

    @property
    def ranks(self) -> list[int]:
        return [rank for rank, bit in enumerate(f"{self.rank_bits:b}"[::-1]) if bit == "1"]


def group_of(message: Message, findings: dict[Hashable, Finding]) -> Hashable:
    error = message.report.error
    coarse = (error.library, error.kind, error.status_name, message.was_recovered)
    # Without a status, the words of a failed check are all that tells it from the next.
    has_own_words = message.report.directness is Directness.OWN_MESSAGE and error.code is None
    words = _VALUES.sub("0", error.summary) if has_own_words and not error.retryable else None
    fine = (*coarse, error.code, words)
    return fine if fine in findings or len(findings) < MOST_FINDINGS else coarse
