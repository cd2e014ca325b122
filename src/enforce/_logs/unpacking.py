"""Opening a file, and the compressed files and archives within it. Nothing is extracted by name."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

import filetype

from enforce._logs.paths import (
    STANDARD_INPUT,
    Input,
    OnProblem,
    UnreadableError,
    natural_order,
)

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Chunks = Iterator[bytes]

CHUNK_SIZE = 2**17  # larger ones leave the processor's cache, and cost malloc new pages each time
# A file may unpack to this much, and to so many times what has been read of it besides.
FREELY_UNPACKED = 2**28
MOST_EXPANSION = 300
COST_OF_A_RECORD = 2**10  # in bytes, since a line that must be read is that much slower
MOST_ARCHIVE_DEPTH = 2
MOST_LAYERS = 5
MOST_MEMBERS = 100_000

_EXPANDS_TOO_FAR = (
    f"it unpacks to more than {FREELY_UNPACKED // 2**20} MiB plus {MOST_EXPANSION} times its size, "
    f"with each error line counted as {COST_OF_A_RECORD // 2**10} KiB: unpack it first"
)
_HEAD_SIZE = 512


_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": zstd.open,
}
_PACKINGS = [filetype.get_type(ext=each) for each in (*_DECOMPRESSORS, "zip", "tar")]
_DAMAGE = (
    OSError,
    EOFError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


class _TooLargeError(Exception):
    """Ends the whole file, where an UnreadableError ends one member of it."""


def peek(chunks: Chunks) -> tuple[bytes, Chunks]:
    """The first bytes, and all the chunks again."""
    head = b""
    try:
        while len(head) < _HEAD_SIZE and (chunk := next(chunks, None)) is not None:
            head += chunk
    except _DAMAGE as failure:
        return head, _ending_in(failure, head)
    return head, chain([head], chunks)


def _ending_in(failure: Exception, head: bytes) -> Chunks:
    yield head
    raise failure


class _ChunkFile(io.RawIOBase):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def _as_file(chunks: Chunks) -> IO[bytes]:
    return io.BufferedReader(_ChunkFile(chunks))


class Unpacker:
    """Hands each plain file that one input holds to `read`."""

    def __init__(
        self,
        read: Callable[[Input, Chunks], None],
        on_problem: OnProblem,
        on_read: Callable[[int], None],
    ) -> None:
        self._read, self._on_problem, self._on_read = read, on_problem, on_read

    def open(self, source: Input) -> None:
        self._allowance, self._members, self._is_packed = FREELY_UNPACKED, 0, False
        is_stdin = source.path == STANDARD_INPUT
        try:
            with (
                self._reporting(source),
                open(0 if is_stdin else source.path, "rb", closefd=not is_stdin) as file,
            ):
                seekable = file if file.seekable() else None
                self._unpack(source, self._packed(file), 0, 0, seekable)
        except _TooLargeError as refusal:
            self._on_problem(source, str(refusal))

    def charge(self, records: int) -> None:
        if self._is_packed:
            self._allowance -= records * COST_OF_A_RECORD

    @contextmanager
    def _reporting(self, source: Input) -> Iterator[None]:
        try:
            yield
        except (UnreadableError, *_DAMAGE) as failure:
            self._on_problem(source, getattr(failure, "strerror", None) or str(failure))

    def _packed(self, file: io.BufferedReader) -> Chunks:
        while chunk := file.read1(CHUNK_SIZE):
            self._on_read(len(chunk))
            yield chunk

    def _credited(self, chunks: Chunks) -> Chunks:
        """Small pieces, so that the allowance grows only as the decompressor takes them."""
        for chunk in chunks:
            for start in range(0, len(chunk), io.DEFAULT_BUFFER_SIZE):
                piece = chunk[start : start + io.DEFAULT_BUFFER_SIZE]
                self._allowance += MOST_EXPANSION * len(piece)
                yield piece

    def _unpacked(self, file: Any) -> Chunks:
        # `read1`, so that a file that is cut short loses nothing before the cut.
        while chunk := file.read1(CHUNK_SIZE):
            self._allowance -= len(chunk)
            if self._allowance < 0:
                raise _TooLargeError(_EXPANDS_TOO_FAR)
            yield chunk

    def _unpack(
        self, source: Input, chunks: Chunks, layers: int, depth: int, file: IO[bytes] | None = None
    ) -> None:
        head, chunks = peek(chunks)
        packing = filetype.match(head[:_HEAD_SIZE], _PACKINGS)
        name = packing and packing.extension
        decompress, is_zip, is_tar = _DECOMPRESSORS.get(name), name == "zip", name == "tar"
        if not (decompress or is_zip or is_tar):
            self._read(source, chunks)
            return
        if layers == MOST_LAYERS or (depth == MOST_ARCHIVE_DEPTH and not decompress):
            raise UnreadableError("it is packed too many times over: unpack it first")
        self._is_packed = self._is_packed or not is_tar
        if layers == 0 and not is_zip:
            chunks = self._credited(chunks)
        if decompress:
            self._unpack(source, self._unpacked(decompress(_as_file(chunks))), layers + 1, depth)
            return
        members_before = self._members
        if is_tar:
            self._open_tar(source, chunks, layers, depth)
        elif file is not None:
            self._open_zip(source, file, layers, depth)
        else:
            with tempfile.TemporaryFile() as copy:  # a zip's index is at its end
                copy.writelines(chunks)
                self._open_zip(source, copy, layers, depth)
        if self._members == members_before:
            raise UnreadableError("this archive holds no files")

    def _member(self, archive: Input, name: str) -> Input:
        self._members += 1
        if self._members > MOST_MEMBERS:
            raise _TooLargeError(f"it holds over {MOST_MEMBERS:,} files")
        return Input(f"{archive.path}/{name.removeprefix('./')}", is_named=False)

    def _open_tar(self, source: Input, chunks: Chunks, layers: int, depth: int) -> None:
        with tarfile.open(fileobj=_as_file(chunks), mode="r|", errors="replace") as archive:
            for entry in archive:
                archive.members.clear()  # type: ignore[attr-defined]  # or it keeps them all
                if entry.isdir():
                    continue
                member = self._member(source, entry.name)
                if not entry.isfile():
                    self._on_problem(member, "this is a link, or not a regular file")
                    continue
                with self._reporting(member):
                    content = self._unpacked(archive.extractfile(entry))
                    self._unpack(member, content, layers + 1, depth + 1)

    def _open_zip(self, source: Input, file: IO[bytes], layers: int, depth: int) -> None:
        if layers == 0:
            self._allowance += MOST_EXPANSION * file.seek(0, io.SEEK_END)
        with _zip_problems():
            archive = zipfile.ZipFile(file)
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        if any(entry.filename.endswith(("/data.pkl", ".npy")) for entry in entries):
            raise UnreadableError("this is a binary file of tensors")
        if sum(entry.file_size for entry in entries) > self._allowance:
            raise _TooLargeError(_EXPANDS_TOO_FAR)
        for entry in sorted(entries, key=lambda entry: natural_order(entry.filename)):
            if entry.filename.startswith("__MACOSX/"):  # Finder's notes on the other members
                continue
            member = self._member(source, entry.filename)
            with self._reporting(member):
                with _zip_problems():
                    content = archive.open(entry)
                self._unpack(member, self._unpacked(content), layers + 1, depth + 1)


@contextmanager
def _zip_problems() -> Iterator[None]:
    """zipfile has no class of its own for a password, an unknown method or a bad offset."""
    try:
        yield
    except (RuntimeError, ValueError, OverflowError) as failure:
        raise UnreadableError(re.sub(r"<ZipInfo .*> ", "", str(failure))) from None
