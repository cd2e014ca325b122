"""The functions and source lines at addresses in a program or a library."""

import mmap
import re
import struct
import subprocess
from bisect import bisect_left
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from enforce._base.mangling import demangled

_SECTION = struct.Struct("<IIQQQQI20x")
_SYMBOL = struct.Struct("<IB3xQQ")
_SYMBOL_TABLES = (".symtab", ".dynsym")  # the first has the second's functions too
_FUNCTION = 2
_ADDR2LINE_SECONDS = 20


class Source(NamedTuple):
    function: str | None
    line: str | None = None  # such as "pool.cpp:41"


class _Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


def sources_at(path: str, offsets: Collection[int]) -> dict[int, list[Source]]:
    """For each offset that is known: its function, after any that were inlined there."""
    with (
        suppress(OSError, ValueError, LookupError, struct.error),
        open(path, "rb") as file,  # noqa: PTH123
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image,
    ):
        sections, by_name = _sections(image)
        table = next(filter(None, map(by_name.get, _SYMBOL_TABLES)), None)
        functions = _functions(image, table, sections[table.link], sorted(offsets)) if table else {}
        found = {offset: [Source(demangled(name))] for offset, name in functions.items()}
        return found | (_lines(path, offsets) if ".debug_line" in by_name else {})
    return {}


def _sections(image: mmap.mmap) -> tuple[list[_Section], dict[str, _Section]]:
    start, count, names = struct.unpack_from("<40xQ12xHH", image)
    sections = [
        _Section(*_SECTION.unpack_from(image, start + each * _SECTION.size))
        for each in range(count)
    ]
    return sections, {_text(image, sections[names].offset + each.name): each for each in sections}


def _text(image: mmap.mmap, start: int) -> str:
    return image[start : image.find(b"\0", start)].decode(errors="replace")


def _functions(
    image: mmap.mmap, table: _Section, names: _Section, offsets: list[int]
) -> dict[int, str]:
    found = {}
    for name, kind, start, size in _SYMBOL.iter_unpack(
        image[table.offset : table.offset + table.size]
    ):
        if kind & 0xF == _FUNCTION:
            for offset in offsets[bisect_left(offsets, start) : bisect_left(offsets, start + size)]:
                # A compiler's copy of a function has a suffix, such as ".cold".
                found[offset] = _text(image, names.offset + name).partition(".")[0]
    return found


def _lines(path: str, offsets: Collection[int]) -> dict[int, list[Source]]:
    """Empty without binutils."""
    found = {}
    with suppress(OSError, subprocess.SubprocessError):
        printed = subprocess.run(
            ["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe", path],
            input="".join(f"{each:#x}\n" for each in offsets),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ADDR2LINE_SECONDS,
        ).stdout
        for address, frames in re.findall(r"^0x(\w+)\n((?:(?!0x).*\n)+)", printed, re.MULTILINE):
            if pairs := re.findall(r"^(.*)\n([^?\n].*:[1-9]\d*)", frames, re.MULTILINE):
                found[int(address, 16)] = [Source(*each) for each in pairs]
    return found
