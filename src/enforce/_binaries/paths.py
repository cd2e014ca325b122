"""Reading all that a path holds, be it a file, a wheel or a folder."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from enforce._binaries import files
from enforce._binaries.model import Binary, UnreadError
from enforce._binaries.window import Window

# A wheel may unpack to this much, and to so many times its own size besides.
FREELY_UNPACKED = 2**28
MOST_EXPANSION = 100
LARGEST_MEMBER = 2**33

_ZIP = b"PK"
# zipfile has no class of its own for a password, an unknown version or a bad offset.
_DAMAGE = (
    UnreadError,
    OSError,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_path(path: str) -> list[Binary]:
    """Each binary in it, whether or not it holds GPU code or could be read."""
    return list(_folder(path) if Path(path).is_dir() else _file(path, is_named=True))


def _folder(path: str) -> Iterator[Binary]:
    failures: list[OSError] = []
    seen = set()
    for folder, folders, names in os.walk(path, onerror=failures.append):
        folders.sort()
        for file in (Path(folder, name) for name in sorted(names)):
            if (real := os.path.realpath(file)) not in seen:
                found = list(_file(str(file), is_named=False))
                seen.update([real] if found else [])
                yield from found
    yield from (files.unread(failure.filename, failure) for failure in failures)


def _file(path: str, *, is_named: bool) -> Iterator[Binary]:
    try:
        if not (is_named or files.has_a_binarys_name(path) or Path(path).is_file()):
            return
        with files.opened(path) as window:
            head = window.up_to(files.HEAD_SIZE)
            if not (is_named or files.may_hold_code(path, head)):
                return
            if head.startswith(_ZIP):
                yield from _wheel(path, window.size)
            else:
                yield files.read_window(path, window)
    except (OSError, UnreadError) as failure:
        yield files.unread(path, failure)


def _wheel(path: str, size: int) -> Iterator[Binary]:
    try:
        archive = zipfile.ZipFile(path)
    except _DAMAGE:
        raise UnreadError("this archive is cut short or corrupt") from None
    with archive:
        entries = archive.infolist()
        if len(entries) > files.MOST_MEMBERS:
            raise UnreadError(f"it holds over {files.MOST_MEMBERS:,} files")
        if sum(entry.file_size for entry in entries) > FREELY_UNPACKED + MOST_EXPANSION * size:
            raise UnreadError(
                f"it unpacks to more than {FREELY_UNPACKED >> 20} MiB plus {MOST_EXPANSION} "
                "times its size: unpack it first"
            )
        for entry in entries:
            file = f"{path}/{entry.filename}"
            try:
                yield from _member(file, archive, entry)
            except _DAMAGE as failure:
                yield files.unread(file, failure)


def _member(file: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[Binary]:
    # With any other method, zipfile puts no bound on what one read unpacks.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadError("it is not compressed as a wheel's files are: unpack it first")
    with archive.open(entry) as content:
        head = content.read(files.HEAD_SIZE)
        if not files.may_hold_code(file, head):
            return
        if head.startswith(_ZIP):
            raise UnreadError("it is an archive within an archive: unpack it first")
        if entry.file_size > LARGEST_MEMBER:
            raise UnreadError(f"it is larger than {LARGEST_MEMBER >> 30} GiB: unpack it first")
        with tempfile.TemporaryFile() as copy:  # an ELF file's index is at its end
            copy.write(head)
            shutil.copyfileobj(content, copy)
            copy.flush()
            yield files.read_window(file, Window(copy.fileno(), 0, copy.tell()))
