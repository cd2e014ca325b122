"""From a file's bytes to blocks of UTF-8 text."""

import codecs
import re
from collections.abc import Iterator

from enforce._triage.inputs.paths import UnreadableError
from enforce._triage.inputs.unpacking import Chunks, peek

# A longer line is cut, and its overlap is read twice.
LONGEST_LINE = 2**20
_OVERLAP = 512
_SAMPLE_SIZE = 2**16
_NOT_TEXT = re.compile(r"\0+|[\x01-\x07\x0e-\x1a\x1c-\x1f\ufffd]")
_MOST_NOT_TEXT = 0.25
_STARTS_AS_UTF_16 = re.compile(rb"\0{0,3}(?:[^\0]\0{1,3}){8}")
_UTF_16 = re.compile(rb"\0(?:[ -~]\0){12}")
_BINARY = "this is a binary file, or text that is not UTF-8: give its --encoding, if it has one"


def decoded(chunks: Chunks, encoding: str | None) -> Chunks:
    if encoding is None:
        return chunks
    texts = codecs.iterdecode(chunks, encoding, errors="replace")
    return (text.encode(errors="replace") for text in texts)


def text_blocks(chunks: Chunks, *, may_hold_data: bool = False) -> Iterator[bytes]:
    """Blocks that end where a line does, unless it is too long. Raises UnreadableError."""
    rest, is_whole = b"", True
    try:
        texts = (
            (each.replace(b"\0", b"") for each in chunks) if may_hold_data else _text_only(chunks)
        )
        for chunk in texts:
            block = rest + chunk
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


def _text_only(chunks: Chunks) -> Chunks:
    head, chunks = peek(chunks)
    _refuse_wide_text(head)
    has_text = has_utf_16 = False
    for chunk in chunks:
        # A log that was truncated in place, or cut by a crash, has long runs of NULs.
        if chunk.count(0, 0, 1) and chunk.count(0) == len(chunk):
            continue
        if not has_text and chunk:
            _refuse_binary(chunk.lstrip(b"\0")[:_SAMPLE_SIZE])
            chunk, has_text = chunk.removeprefix(codecs.BOM_UTF8), True
        if b"\0" in chunk:
            has_utf_16 = has_utf_16 or _UTF_16.search(chunk) is not None
            chunk = chunk.replace(b"\0", b"")
        yield chunk
    if has_utf_16:
        raise UnreadableError("a part of it is UTF-16 text: save all of it in one encoding")
    if head and not has_text:
        raise UnreadableError(_BINARY)


def _refuse_wide_text(head: bytes) -> None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise UnreadableError("this is UTF-32 text: give --encoding utf-32")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and b"\0" in head[:16]:
        raise UnreadableError("this is UTF-16 text: give --encoding utf-16")
    if _STARTS_AS_UTF_16.match(head):
        order = "be" if head[0] == 0 else "le"
        raise UnreadableError(f"this looks like UTF-16 text: give --encoding utf-16-{order}")


def _refuse_binary(sample: bytes) -> None:
    rest, strays = _NOT_TEXT.subn("", sample.decode(errors="replace"))
    if strays > _MOST_NOT_TEXT * (strays + len(rest)):
        raise UnreadableError(_BINARY)
