"""Reading one file by what its first bytes say that it is."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from struct import Struct
from typing import BinaryIO, cast

import arpy

from enforce._binaries import cuda, elf, hip
from enforce._binaries.model import Binary, Unit, UnreadError, collect
from enforce._binaries.window import CUT, Window

MOST_MEMBERS = 100_000
HEAD_SIZE = 512

_STATIC_LIBRARY = b"!<arch>\n"
_THIN_ARCHIVE = b"!<thin>\n"
_NUMBER = Struct(">I")  # its index has a count, and then the place of each symbol's member
_MAGICS = (elf.MAGIC, _STATIC_LIBRARY, _THIN_ARCHIVE, cuda.MAGIC, hip.MAGIC, hip.COMPRESSED_MAGIC)
_BINARY_NAME = re.compile(
    r"\.(?:so(?:\.\d+)*|[ao]|cubin|fatbin|ptx|hsaco|hipfb|dll|pyd|dylib|whl)\Z", re.IGNORECASE
)
_LINKER_SCRIPT = re.compile(rb"^(?:GROUP|INPUT) ?\(", re.MULTILINE)
_UNKNOWN = "it is not an ELF file, a static library, a wheel or GPU code"


def has_a_binarys_name(file: str) -> bool:
    return bool(_BINARY_NAME.search(file))


def may_hold_code(file: str, head: bytes) -> bool:
    """Whether a file that was only found, in a folder or a wheel, must be read."""
    return head.startswith(_MAGICS) or (
        has_a_binarys_name(file) and not _LINKER_SCRIPT.search(head)
    )


@contextmanager
def opened(path: str, deadline: float = inf) -> Iterator[Window]:
    # Opening a pipe would wait, and opening a device may act on it.
    if not stat.S_ISREG(os.stat(path).st_mode):  # noqa: PTH116
        raise UnreadError("it is not a regular file")
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        yield Window(descriptor, 0, os.fstat(descriptor).st_size, deadline)
    finally:
        os.close(descriptor)


def unread(file: str, failure: Exception) -> Binary:
    return Binary(file, unread=getattr(failure, "strerror", None) or str(failure) or CUT)


def read_file(path: str, deadline: float = inf) -> Binary:
    try:
        with opened(path, deadline) as window:
            return read_window(path, window)
    except (OSError, UnreadError) as failure:
        return unread(path, failure)


def read_window(file: str, window: Window) -> Binary:
    head = window.up_to(HEAD_SIZE)
    if head.startswith(elf.MAGIC):
        return elf.read_elf(file, window)
    if head.startswith(_STATIC_LIBRARY):
        return Binary(file, collect(_units_of_members(window)))
    if head.startswith(_THIN_ARCHIVE):
        raise UnreadError("it is a thin archive, which only names its object files: give those")
    if head.startswith(cuda.MAGIC):
        return Binary(file, collect(cuda.fat_binaries(window)), is_bare=True)
    if head.startswith((hip.MAGIC, hip.COMPRESSED_MAGIC)):
        return Binary(file, collect(hip.bundles(window)), is_bare=True)
    if file.lower().endswith(".ptx"):
        return Binary(file, (cuda.ptx(window),), is_bare=True)
    raise UnreadError(_UNKNOWN if head else "it is empty")


def _units_of_members(window: Window) -> Iterator[Unit]:
    archive = arpy.Archive(fileobj=cast(BinaryIO, window))
    for _ in range(MOST_MEMBERS):
        try:
            header = archive.read_next_header()
        except (arpy.ArchiveFormatError, ValueError):
            raise UnreadError(CUT) from None
        if header is None:
            return
        member = window.part(header.file_offset, header.size)
        if header.type == arpy.HEADER_GNU_SYMBOLS:
            # Only the last symbol's place shows a cut between two members.
            (count,) = member.unpack(_NUMBER, 0)
            window.require(member.unpack(_NUMBER, count * _NUMBER.size)[0], 1)
        if header.type in (arpy.HEADER_GNU_TABLE, arpy.HEADER_GNU_SYMBOLS):
            continue
        if member.up_to(len(elf.MAGIC)) != elf.MAGIC:
            raise UnreadError("one of its members is not an ELF file")
        yield from elf.read_elf("", member).units
    raise UnreadError(f"it holds over {MOST_MEMBERS:,} files")
