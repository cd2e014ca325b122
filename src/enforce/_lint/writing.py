"""Giving a file new content, and leaving all else about it as it was."""

import errno
import os
import stat
from pathlib import Path

from enforce._base.files import write_whole


class _UnlikeError(Exception):
    """A new file cannot be given the old one's owner, group or attributes."""


def write(path: Path, data: bytes) -> None:
    """In one step, unless a new file could not stand for the old. A link stays a link."""
    target = Path(os.path.realpath(path))
    if not target.exists():
        write_whole(target, data, mode=0o666, finish=os.fsync)
        return
    old = target.stat()
    if not stat.S_ISREG(old.st_mode):
        raise OSError("it is not a regular file")
    if not (old.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise PermissionError("it is read-only")
    if old.st_nlink > 1:
        _overwrite(target, data)
        return
    try:
        write_whole(target, data, finish=lambda draft: _make_like(target, old, draft))
    except _UnlikeError:
        _overwrite(target, data)


def _attributes(file: Path | int) -> dict[str, bytes]:
    """An access control list is one of them."""
    try:
        return {name: os.getxattr(file, name) for name in os.listxattr(file)}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}


def _make_like(target: Path, old: os.stat_result, draft: int) -> None:
    try:
        os.fchown(draft, old.st_uid, old.st_gid)
        wanted, inherited = _attributes(target), _attributes(draft)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(draft, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(draft, name, value)
        os.fchmod(draft, stat.S_IMODE(old.st_mode))
    except OSError as error:
        raise _UnlikeError from error
    os.fsync(draft)


def _overwrite(target: Path, data: bytes) -> None:
    before = target.read_bytes()
    try:
        _put(target, data)
    except BaseException:
        _put(target, before)  # it needs no more room than it had
        raise


def _put(target: Path, data: bytes) -> None:
    with target.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
