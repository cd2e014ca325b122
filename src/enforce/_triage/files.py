"""From paths to blocks of UTF-8 text, in bounded memory."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import NamedTuple

BLOCK_SIZE = 2**20
# A line that is longer than a block is cut, and this much of it is read twice.
OVERLAP = 512
STANDARD_INPUT = "-"

_SAMPLE_SIZE = 2**16
_GZIP_MAGIC = b"\x1f\x8b"
_NOT_TEXT = re.compile(r"\0+|[\x01-\x07\x0e-\x1a\x1c-\x1f\ufffd]")
_MOST_NOT_TEXT = 0.25
_ALTERNATE_NULS = re.compile(rb"\A\0{0,3}(?:[^\0]\0{1,3}){8}")


class UnreadableError(Exception):
    """Why a log could not be read, or read to its end."""


class Log(NamedTuple):
    path: str
    is_named: bool  # by the user, and not found in a folder


def find_logs(paths: list[str], on_problem: Callable[[Log, str], None]) -> list[Log]:
    logs: dict[str, Log] = {}
    for path in paths:
        found = [Log(path, is_named=True)]
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
            found = sorted(_walk(path, on_problem), key=_in_natural_order)
            if not found:
                on_problem(Log(path, is_named=True), "this folder holds no files")
        for log in found:
            logs.setdefault(os.path.realpath(log.path), log)
    return list(logs.values())


def _walk(folder: str, on_problem: Callable[[Log, str], None]) -> Iterator[Log]:
    def refuse(failure: OSError) -> None:
        on_problem(Log(failure.filename, is_named=False), str(failure.strerror))

    for parent, _, names in os.walk(folder, onerror=refuse):
        for path in (str(Path(parent, name)) for name in names):
            if os.path.isfile(path):  # noqa: PTH113 (a pipe would never end)
                yield Log(path, is_named=False)


def _in_natural_order(log: Log) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), log.path)


def read_blocks(log: Log, encoding: str | None, on_read: Callable[[int], None]) -> Iterator[bytes]:
    """Blocks that end where a line does, unless it is too long. Raises UnreadableError."""
    is_stdin = log.path == STANDARD_INPUT
    rest, is_whole = b"", True
    try:
        with open(0 if is_stdin else log.path, "rb", closefd=not is_stdin) as file:
            for chunk in _text_chunks(file, encoding, on_read):
                block = rest + chunk
                end = block.rfind(b"\n") + 1
                if end or len(block) > BLOCK_SIZE:
                    end = end or block.rfind(b"\r") + 1
                    rest, is_whole = block[end or -OVERLAP :], False
                    yield block[: end or None]
                else:
                    rest = block
    except (OSError, EOFError, zlib.error, UnicodeError) as failure:
        yield rest
        raise UnreadableError(getattr(failure, "strerror", None) or str(failure)) from None
    # In a file with no line feed, carriage returns end lines and do not redraw them.
    yield rest.replace(b"\r", b"\n") if is_whole else rest


def _text_chunks(
    file: BufferedReader, encoding: str | None, on_read: Callable[[int], None]
) -> Iterator[bytes]:
    source: BufferedIOBase = file
    if file.peek(2).startswith(_GZIP_MAGIC):
        source = gzip.GzipFile(fileobj=file)
    # `read1`, so that a file that is cut short loses nothing before the cut.
    chunks: Iterator[bytes] = iter(lambda: source.read1(BLOCK_SIZE), b"")
    if encoding is not None:
        texts = codecs.iterdecode(chunks, encoding, errors="replace")
        chunks = (text.encode(errors="replace") for text in texts)
    position = 0
    for number, chunk in enumerate(chunks):
        if number == 0:
            _refuse_unless_text(chunk[:_SAMPLE_SIZE])
        if file.seekable():
            on_read(file.tell() - position)
            position = file.tell()
        else:
            on_read(len(chunk))
        yield chunk.removeprefix(codecs.BOM_UTF8)


def _refuse_unless_text(sample: bytes) -> None:
    if sample.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise UnreadableError("this is UTF-32 text: give --encoding utf-32")
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and b"\0" in sample[:16]:
        raise UnreadableError("this is UTF-16 text: give --encoding utf-16")
    if _ALTERNATE_NULS.match(sample):
        order = "be" if sample[0] == 0 else "le"
        raise UnreadableError(f"this looks like UTF-16 text: give --encoding utf-16-{order}")
    # A crash can leave a long run of NULs in a log, so a run counts once.
    rest, strays = _NOT_TEXT.subn("", sample.decode(errors="replace"))
    if strays > _MOST_NOT_TEXT * (strays + len(rest)):
        raise UnreadableError(
            "this is a binary file, or text that is not UTF-8: unpack it, or give its --encoding"
        )
