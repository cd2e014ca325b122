"""Masking passwords and tokens in text that people keep and paste."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

MASK = "***"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class Masker:
    """It knows the secrets in this process's environment, and in the arguments that it is given."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        self._arguments = arguments

    @cached_property
    def _known(self) -> list[re.Pattern[str]]:
        from enforce._base.secrets.known import known_secrets

        return known_secrets(self._arguments, os.environ)

    def in_text(self, text: str) -> str:
        parts, place = [], 0
        for start, end in sorted(self._spans_past_colours(text)):
            if start >= place:
                parts += [text[place:start], MASK]
            place = max(place, end)
        return "".join([*parts, text[place:]])

    def in_bytes(self, data: bytes) -> bytes:
        text = os.fsdecode(data)
        masked = self.in_text(text)
        return data if masked == text else os.fsencode(masked)

    def _spans_past_colours(self, text: str) -> Iterator[tuple[int, int]]:
        """A colour may begin or end anywhere, such as between a name and its value."""
        places, removed = [0], [0]
        for code in COLOUR_CODE.finditer(text):
            places.append(code.start() - removed[-1])
            removed.append(removed[-1] + len(code[0]))
        for start, end in self._spans(COLOUR_CODE.sub("", text)):
            first, last = (removed[bisect_right(places, each) - 1] for each in (start, end - 1))
            yield start + first, end + last

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        # Their patterns take a while to compile.
        from enforce._base.secrets import forms, names

        for pattern in self._known:
            yield from (found.span() for found in pattern.finditer(text))
        lower = forms.lowered(text)
        yield from forms.find(text, lower)
        yield from names.find(text, lower)
