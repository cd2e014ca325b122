"""From a file's bytes to blocks of UTF-8 text."""

import codecs
import re
from collections.abc import Iterator

from enforce._logs.paths import UnreadableError
from enforce._native import plain_text

# A longer line is cut, and its overlap is read twice.
LONGEST_LINE = 2**20
_OVERLAP = 512
_SAMPLE_SIZE = 2**12
# A log that was truncated in place, or cut by a crash, has long runs of NULs.
_NOT_TEXT = re.compile(r"\0{8,}|[\0-\x07\x0e-\x1a\x1c-\x1f\ufffd]")
_MOST_NOT_TEXT = 0.25
_NOT_UTF_8 = (
    "this is a binary file, or text that is not UTF-8: name its encoding, as in --encoding utf-16"
)


def as_plain(text: str) -> str:
    """The text with no terminal codes, no no-break spaces, and nothing that UTF-8 cannot hold."""
    return plain_text(text.encode(errors="replace")).decode()


def decoded(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    if encoding is None:
        return chunks
    texts = codecs.iterdecode(chunks, encoding, errors="replace")
    return (text.encode(errors="replace") for text in texts)


def refuse_binary(head: bytes) -> None:
    """Read as a log, it would be called free of failures."""
    rest, strays = _NOT_TEXT.subn("", head[:_SAMPLE_SIZE].decode(errors="replace"))
    if rest and strays > _MOST_NOT_TEXT * (strays + len(rest)):
        raise UnreadableError(_NOT_UTF_8)


def text_blocks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Blocks that end where a line does, unless it is too long."""
    rest, is_whole = b"", True
    try:
        for chunk in chunks:
            block = (rest + chunk).replace(b"\0", b"").removeprefix(codecs.BOM_UTF8)
            end = block.rfind(b"\n") + 1
            if end or len(block) > LONGEST_LINE:
                end = end or block.rfind(b"\r") + 1
                rest, is_whole = block[end or -_OVERLAP :], False
                yield block[: end or None]
            else:
                rest = block
    except Exception:
        yield rest
        raise
    # In a file with no line feed, carriage returns end lines and do not redraw them.
    yield rest.replace(b"\r", b"\n") if is_whole else rest
