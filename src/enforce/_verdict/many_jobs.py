"""`triage --each`: which files are one job, and what many jobs have in common."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from enforce._base.printable import counted
from enforce._base.text import shorten
from enforce._diagnose.diagnosis import Diagnosis
from enforce._diagnose.evidence import Outcome
from enforce._diagnose.findings import Fate
from enforce._logs.paths import natural_order, why_skipped
from enforce._match.causes import Cause
from enforce._native import shape_of
from enforce._verdict.text import Block

# NAME.out goes with NAME.err, and PBS's NAME.o7 with NAME.e7.
_STREAM = re.compile(r"\.(?:(?:std)?(?:out|err)|[oe](?=\d+))(\d*)(?:\.(?:gz|bz2|xz|zst))?$", re.I)
_MOST_SHOWN = 10
_LONGEST_ERROR = 120


def jobs_in(paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths of each job, by its name."""
    streams: dict[str, list[str]] = {}
    for path in sorted({each for named in paths for each in _entries(named)}, key=natural_order):
        streams.setdefault(_STREAM.sub(r"/\1", path), []).append(path)
    return {
        files[0] if len(files) == 1 else _STREAM.sub(r".\1", files[0]).rstrip("."): files
        for files in streams.values()
    }


def _entries(path: str) -> list[str]:
    """A folder with nothing to list stands for itself, so that reading it names the reason."""
    with suppress(OSError, ValueError):
        names = [name for name in os.listdir(path) if not (name[0] == "." or why_skipped(name))]  # noqa: PTH208
        return [os.path.join(path, name) for name in names] or [path]  # noqa: PTH118
    return [path]


class Overview:
    def __init__(self) -> None:
        self._endings: Counter[str] = Counter()
        self._actions: dict[str, Counter[str]] = {}
        self._hosts: dict[str, Counter[str]] = {}
        self._errors: Counter[str] = Counter()
        self._examples: dict[str, tuple[str, str]] = {}

    def add(self, diagnosis: Diagnosis) -> None:
        root = diagnosis.root
        outcome = "no ending shown" if diagnosis.outcome is Outcome.unknown else diagnosis.outcome
        ending = str(root.cause if root else "unread" if diagnosis.unread else outcome)
        self._endings[ending] += 1
        # A card that failed counts against its host, even where a restart succeeded.
        own = [each for each in diagnosis.findings if each.finding.fate is not Fate.another_jobs]
        hosts = dict.fromkeys((host for each in own for host in each.hosts), str(Cause.hardware))
        if root:
            self._actions.setdefault(ending, Counter())[str(root.action)] += 1
            self._errors[shape := shape_of(root.headline)] += 1
            self._examples.setdefault(shape, (root.headline, root.finding.first.record.file))
            named = [root.host] if root.host else diagnosis.failed_hosts
            hosts = dict.fromkeys(named, ending) | hosts
        for host, cause in hosts.items():
            self._hosts.setdefault(host, Counter())[cause] += 1

    def blocks(self) -> Iterator[Block]:
        by_cause = [
            (count, ending, _spelled(self._actions.get(ending, Counter())))
            for ending, count in self._endings.most_common()
        ]
        yield _table(f"{counted(self._endings.total(), 'job')}, by cause:", by_cause)
        hosts = sorted(self._hosts.items(), key=lambda each: -each[1].total())
        again = [(n.total(), host, _spelled(n)) for host, n in hosts if n.total() > 1]
        if again:
            yield _table("Hosts that keep coming back:", again[:_MOST_SHOWN])
        errors = [(n, *self._examples[shape]) for shape, n in self._errors.most_common(_MOST_SHOWN)]
        if errors:
            lines = [
                f"{n:>6,}  {shorten(text, _LONGEST_ERROR)}\n        in {file}"
                for n, text, file in errors
            ]
            yield Block("\n".join(["The commonest errors:", *lines]))


def _spelled(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())


def _table(heading: str, rows: Sequence[tuple[int, str, str]]) -> Block:
    width = max((len(name) for _, name, _ in rows), default=0)
    lines = (f"{count:>6,}  {name:<{width}}  {more}".rstrip() for count, name, more in rows)
    return Block("\n".join([heading, *lines]))
