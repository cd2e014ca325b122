"""The files that a list of paths stands for."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

STANDARD_INPUT = "-"


class Input(NamedTuple):
    path: str
    is_named: bool  # by the user, and not found in a folder or an archive


class UnreadableError(Exception):
    """Why an input could not be read, or read to its end."""


OnProblem = Callable[[Input, str], None]


def find_inputs(paths: Iterable[str], on_problem: OnProblem) -> list[Input]:
    inputs: dict[str, Input] = {}
    for path in paths:
        found = [Input(path, is_named=True)]
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
            found = sorted(_walk(path, on_problem), key=lambda each: natural_order(each.path))
            if not found:
                on_problem(Input(path, is_named=True), "this folder holds no files")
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


def _walk(top: str, on_problem: OnProblem) -> Iterator[Input]:
    folders, seen = [top], set()
    while folders:
        folder = folders.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            for entry in _entries(folder):
                if os.path.isdir(entry):  # noqa: PTH112
                    folders.append(entry.path)
                elif os.path.isfile(entry):  # noqa: PTH113
                    yield Input(entry.path, is_named=False)
                else:  # a pipe would never end
                    problem = "this is a broken link, or not a regular file"
                    on_problem(Input(entry.path, is_named=False), problem)
        except OSError as failure:
            on_problem(Input(folder, is_named=False), str(failure.strerror))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    entries = sorted(os.scandir(folder), key=lambda entry: entry.name, reverse=True)
    if not any(_is_run_record(entry) for entry in entries):
        return entries
    # `enforce run` keeps its working files, earlier attempts and core dumps beside its records.
    return [each for each in entries if not re.search(r"^\.|\.nvcudmp$", each.name)]


def _is_run_record(entry: os.DirEntry[str]) -> bool:
    if entry.name == ".earlier":  # all that is left after an attempt that succeeded
        return any(Path(entry).glob("*/run.json"))
    return entry.name == "run.json" or os.path.isfile(f"{entry.path}/run.json")  # noqa: PTH113
