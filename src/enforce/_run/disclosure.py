"""Keeping, of an exception, only the words that the job itself has printed.

A job may mask its errors, or send them elsewhere, and our report must not undo that.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from enforce._base.log import best_effort
from enforce._base.secrets import COLOUR_CODE, Masker

if TYPE_CHECKING:
    from enforce._diagnose.logs import Logs

_FRAME = re.compile(r'  File "[^"]*", line \d+, in \S+')


class Disclosure:
    """Make one for each look at the log."""

    def __init__(self, log: Path, masker: Masker, rule_files: Sequence[str]) -> None:
        self._log, self._masker, self._rule_files = log, masker, rule_files
        self._printed: dict[str, bool] = {}
        self._meanings: dict[tuple[str, str], dict[str, Any]] = {}

    @cached_property
    def _output(self) -> str:
        with best_effort("reading the job's output"):
            return COLOUR_CODE.sub("", self._log.read_text(errors="replace"))
        return ""

    def of(self, exception: dict[str, str]) -> dict[str, Any]:
        name = exception["type"]
        message, traceback = (
            self._masker.in_text(exception[key]).splitlines() for key in ("message", "traceback")
        )
        if all(map(self._was_printed, message)):
            kept = [each for each in traceback if _FRAME.fullmatch(each) or self._was_printed(each)]
            # A hook of the job's own may have printed the message in another form.
            is_whole = any(each.startswith(name) for each in kept)
            text = "\n".join(kept) if is_whole else None
            return {"type": name, "message": "\n".join(message), "traceback": text}
        frames = "\n".join(filter(_FRAME.fullmatch, traceback))
        return {
            "type": name,
            "message": "",
            "traceback": frames,
            "withheld": self.meaning_of(exception),
        }

    def _was_printed(self, line: str) -> bool:
        line = COLOUR_CODE.sub("", line).strip()
        if line not in self._printed:
            # A long text has lost its middle, which three dots stand for.
            self._printed[line] = line == "..." or self._output.rfind(line) >= 0
        return self._printed[line]

    def meaning_of(self, exception: dict[str, str]) -> dict[str, Any]:
        key = exception["type"], exception["message"]
        if key not in self._meanings:
            self._meanings[key] = {}
            with best_effort("learning what an exception means"):
                self._meanings[key] = self._logs.meaning_of(exception)
        return self._meanings[key]

    @cached_property
    def _logs(self) -> "Logs":
        from enforce._diagnose.logs import Logs

        return Logs(self._rule_files)
