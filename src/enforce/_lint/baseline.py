"""The findings that a project has accepted. They are known by their code, not by their line."""

import json
import os
from collections import Counter, defaultdict
from pathlib import Path

from enforce._lint.files import reason
from enforce._lint.findings import Finding
from enforce._lint.source import UnreadableError
from enforce._lint.writing import write

FORMAT = 1
_KEYS = ("file", "rule", "code", "function")


def _entry(finding: Finding, baseline: Path) -> tuple[str, ...]:
    # From the baseline's own folder, so that it holds wherever the command is run.
    file = os.path.relpath(os.path.realpath(finding.file), os.path.realpath(baseline.parent))
    return file, finding.rule, finding.code, finding.function


def _key(file: str, rule: str, code: str) -> tuple[str, ...]:
    # Which `unchecked` rule a call falls under can change with other files, and with the release.
    return file, "unchecked" if rule.startswith("unchecked-") else rule, code


def write_baseline(path: Path, findings: list[Finding]) -> None:
    counts = Counter(_entry(each, path) for each in findings)
    records = [dict(zip(_KEYS, entry, strict=True), count=n) for entry, n in sorted(counts.items())]
    # One to a line, so that two branches' changes merge.
    lines = ",".join(f"\n  {json.dumps(each)}" for each in records)
    write(path, f'{{"format": {FORMAT}, "accepted": [{lines}\n]}}\n'.encode())


class Baseline:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._functions: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise UnreadableError(f"this release cannot read format {stored['format']!r}")
            for record in stored["accepted"]:
                *key, function = (record[each] for each in _KEYS)
                self._functions[_key(*key)][function] += record["count"]
        except OSError as error:
            raise UnreadableError(reason(error)) from None
        except ValueError as error:
            raise UnreadableError(f"it is not JSON: {error}") from None
        except (KeyError, TypeError, AttributeError, RecursionError):
            raise UnreadableError("it is not what --write-baseline writes") from None

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        """Among one file's. Equal calls are told apart by their function, if they can be."""
        left: dict[tuple[str, ...], Counter[str]] = {}
        moved = []
        for finding in findings:
            key = _key(*_entry(finding, self._path)[:-1])
            if key not in left:
                left[key] = self._functions[key].copy()
            if left[key][finding.function] > 0:
                left[key][finding.function] -= 1
            else:
                moved.append((key, finding))
        spare = {key: counts.total() for key, counts in left.items()}
        new = []
        for key, finding in moved:
            spare[key] -= 1
            if spare[key] < 0:
                new.append(finding)
        return new
