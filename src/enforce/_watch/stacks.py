"""Short stacks for people to read: the innermost native frames, and then Python's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from os.path import basename
from pathlib import Path

from enforce._base.text import shorten
from enforce._watch.environment import LIBRARY
from enforce._watch.records import NativeFrame, Place, PythonFrame
from enforce._watch.symbols import Source, sources_at

_MOST_NATIVE = 6
_MOST_OWN_PYTHON = 3
_LONGEST_FUNCTION = 120

_INTERPRETER = re.compile(r"(?:lib)?python\d|_ctypes\.|libffi")
_SYSTEM = re.compile(rf"lib(?:c|pthread|stdc\+\+|[at]san)[.-]|ld-|{LIBRARY.name}")
# What a compiler or a vendor's header puts between a program's line and the call.
_GLUE = re.compile(
    r"(?:^|::)(?:__device_stub_|__wrapper__|__cudaLaunch)|^(?:cuda|hip)[A-Z]\w+(?:<|$)|^_start$"
)
_CPP_HEADERS = "/include/c++/"
_OUR_FOLDER = re.escape(f"{Path(__file__).parents[1]}/")  # in an editable install too
_LIBRARY_FILE = re.compile(
    rf"/(?:site|dist)-packages/|/lib(?:64)?/python\d|^<(?:frozen |shim)|^{_OUR_FOLDER}"
)
_ANONYMOUS = "(anonymous namespace)::"
_QUALIFIERS = re.compile(r" (?:const\b|volatile\b|&+|\[clone .*)|::\{lambda.*")
_BRACKETS = re.compile(r"<[^<>]*>|(?<!\boperator)\([^()]*\)")


def short_stacks(places: Iterable[Place]) -> dict[Place, list[str]]:
    """All at once, so that each file's symbols are read once."""
    native = {place: _native_frames(place) for place in places}
    offsets = defaultdict(set)
    for frames in native.values():
        for frame in frames:
            offsets[frame.path].add(_call_at(frame))
    sources = {path: sources_at(path, wanted) for path, wanted in offsets.items()}
    return {
        place: [*islice(_native_lines(frames, sources), _MOST_NATIVE), *_python_lines(place.python)]
        for place, frames in native.items()
    }


def _call_at(frame: NativeFrame) -> int:
    return frame.offset - 1  # a return address may already be on the next line


def _native_frames(place: Place) -> list[NativeFrame]:
    def is_below_python(frame: NativeFrame) -> bool:
        return not (place.python and _INTERPRETER.match(_file_name(frame)))

    frames = takewhile(is_below_python, place.native)
    return [each for each in frames if not _SYSTEM.match(_file_name(each))][: 2 * _MOST_NATIVE]


def _file_name(frame: NativeFrame) -> str:
    return basename(frame.path)  # noqa: PTH119


def _native_lines(
    frames: list[NativeFrame], sources: dict[str, dict[int, list[Source]]]
) -> Iterator[str]:
    for frame in frames:
        for function, line in sources[frame.path].get(_call_at(frame), [Source(None)]):
            where = line or f"{_file_name(frame)}+{_call_at(frame):#x}"
            name = function and _bare_name(function)
            if not (name and _GLUE.search(name)) and _CPP_HEADERS not in where:
                yield f"{where} in {name}" if name else where


def _bare_name(function: str) -> str:
    """Without its result, its template's arguments and its parameters."""
    name, before = function.replace(_ANONYMOUS, ""), None
    while name != before:
        name, before = _BRACKETS.sub("", name), name
    name = _QUALIFIERS.sub("", name)
    return shorten(re.split(r"(?<!\boperator) ", name)[-1], _LONGEST_FUNCTION)


def _python_lines(frames: list[PythonFrame]) -> list[str]:
    """The innermost frame, and the innermost few that are the program's own."""
    own = [each for each in frames if not _LIBRARY_FILE.search(each.file)][:_MOST_OWN_PYTHON]
    kept = dict.fromkeys([*frames[:1], *own])
    return [f"{each.file}:{each.line} in {each.function}" for each in kept]
