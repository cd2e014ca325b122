"""Clang's offload bundles, as its manual describes them, and AMD's code objects."""

import re
from collections.abc import Callable, Iterator
from struct import Struct

from enforce._binaries.compression import unpacked_head
from enforce._binaries.model import Code, Unit, UnreadError
from enforce._binaries.window import CUT, Window

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
COMPRESSED_MAGIC = b"CCOB"

_HEADER = Struct("<24sQ")  # magic, the number of entries
_ENTRY = Struct("<QQQ")  # the code's offset and size, and the length of the name that follows
_MOST_ENTRIES, _LONGEST_NAME = 256, 200
_LONGEST_INDEX = _HEADER.size + _MOST_ENTRIES * (_ENTRY.size + _LONGEST_NAME)

_COMPRESSED_HEADER = Struct("<4xHH")  # version, method
_SIZES = {2: Struct("<II8x"), 3: Struct("<QQ8x")}  # by version: with the headers, and unpacked
_METHODS = {0: "zlib", 1: "zstd"}
_LARGEST_BLOCK = 2**17  # zstd gives nothing until it has a whole one

# As in "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-". An older clang writes one dash before the target.
_TARGET = re.compile(
    rb"-amd-amdhsa-(?:[a-z]*-)?(amdgcnspirv|gfx[0-9a-f]{1,4}(?:(?:-\d)?-generic)?(?::[a-z]+[+-])*)"
)
_LONGEST_NOTE_CHUNK = 2**20


def bundles(window: Window) -> Iterator[Unit]:
    offset = window.after_padding(0)
    while offset < window.size:
        rest = window.part(offset, window.size - offset)
        is_compressed = rest.up_to(len(COMPRESSED_MAGIC)) == COMPRESSED_MAGIC
        unit, size = _compressed(rest) if is_compressed else _index(rest.at, rest.size)
        if unit.codes:
            yield unit
        offset = window.after_padding(offset + size)


def _compressed(window: Window) -> tuple[Unit, int]:
    version, method = window.unpack(_COMPRESSED_HEADER, 0)
    if version not in _SIZES or method not in _METHODS:
        raise UnreadError(f"its bundle has an unknown compression ({version=}, {method=})")
    size, unpacked_size = window.unpack(_SIZES[version], _COMPRESSED_HEADER.size)
    start = _COMPRESSED_HEADER.size + _SIZES[version].size
    packed = window.part(start, size - start).up_to(2 * _LARGEST_BLOCK)
    head = unpacked_head(packed, _METHODS[method], _LONGEST_INDEX)

    def read(offset: int, size: int) -> bytes:
        if offset + size > len(head):
            raise UnreadError(CUT)
        return head[offset : offset + size]

    return _index(read, unpacked_size)[0], size


def _index(read: Callable[[int, int], bytes], room: int) -> tuple[Unit, int]:
    """What a bundle holds, and where it ends."""
    magic, count = _HEADER.unpack(read(0, _HEADER.size))
    if magic != MAGIC or not 0 < count <= _MOST_ENTRIES:
        raise UnreadError(CUT)
    codes, offset, end = [], _HEADER.size, 0
    for _ in range(count):
        start, size, length = _ENTRY.unpack(read(offset, _ENTRY.size))
        if start + size > room or length > _LONGEST_NAME:
            raise UnreadError(CUT)
        name = read(offset + _ENTRY.size, length)
        offset, end = offset + _ENTRY.size + length, max(end, start + size)
        if size and not name.startswith(b"host-"):
            codes.append(code_named(name))
    return Unit(tuple(codes)), max(offset, end)


def code_named(entry: bytes) -> Code:
    found = _TARGET.search(entry)
    if found is None or found.end() != len(entry):
        raise UnreadError(f"its bundle has the unknown target {entry.decode(errors='replace')!r}")
    return Code("hip", found[1].decode())


def code_object(note: Window | None) -> Unit:
    """The metadata names the target after the kernels, so it is near the end."""
    tail = note and note.up_to(_LONGEST_NOTE_CHUNK, max(note.size - _LONGEST_NOTE_CHUNK, 0))
    found = _TARGET.search(tail or b"")
    if found is None:
        raise UnreadError("this code object does not name its target")
    return Unit((Code("hip", found[1].decode()),))
