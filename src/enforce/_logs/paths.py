"""The files that a list of paths stands for."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

STANDARD_INPUT = "-"

_OUR_WORKING_FILES = re.compile(r"^\.working$|^\.enforce-|\.nvcudmp$")
_SKIPPED = {
    r"^\.earlier$": "it holds earlier attempts",
    r"^(?:\.git|\.venv|\.ipynb_checkpoints|__pycache__)$": "a tool keeps its own files there",
    r"(?i)^(?:readme|notes|todo|changelog)(?:\.txt)?$|\.(?:md|rst|tex|html|diff|patch)$": (
        "it is a document, and not a log"
    ),
    r"\.(?:py|sh|sbatch|c|cc|cpp|cu|cuh|h|hpp|toml)$": "it is source code, and not a log",
}


class Input(NamedTuple):
    path: str
    is_named: bool  # by the user, and not found in a folder or an archive


class UnreadableError(Exception):
    """Why an input could not be read, or read to its end."""


OnProblem = Callable[[Input, str], None]


def find_inputs(paths: Iterable[str], on_problem: OnProblem, on_skipped: OnProblem) -> list[Input]:
    inputs: dict[str, Input] = {}
    for path in paths:
        found = [Input(path, is_named=True)]
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
            walked = _walk(path, on_problem, on_skipped)
            found = sorted(walked, key=lambda each: natural_order(each.path))
            if not found:
                on_problem(Input(path, is_named=True), "this folder holds no files to read")
        for each in found:
            inputs.setdefault(os.path.realpath(each.path), each)
    return list(inputs.values())


def size_of(source: Input) -> int:
    try:
        return os.stat(0 if source.path == STANDARD_INPUT else source.path).st_size  # noqa: PTH116
    except OSError:
        return 0


def natural_order(path: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)


def why_skipped(name: str) -> str | None:
    """Why something that was found in a folder or an archive is not read."""
    return next((why for pattern, why in _SKIPPED.items() if re.search(pattern, name)), None)


def _walk(top: str, on_problem: OnProblem, on_skipped: OnProblem) -> Iterator[Input]:
    folders, seen = [top], set()
    while folders:
        folder = folders.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            for entry in sorted(os.scandir(folder), key=lambda each: each.name, reverse=True):
                found = Input(entry.path, is_named=False)
                if _OUR_WORKING_FILES.search(entry.name):
                    continue
                if why := why_skipped(entry.name):
                    on_skipped(found, why)
                elif os.path.isdir(entry):  # noqa: PTH112
                    folders.append(entry.path)
                elif os.path.isfile(entry):  # noqa: PTH113
                    yield found
                else:  # a pipe would never end
                    on_problem(found, "this is a broken link, or not a regular file")
        except OSError as failure:
            on_problem(Input(folder, is_named=False), str(failure.strerror))
