"""NVIDIA's fat binaries, cubins and PTX. Their layouts are not documented, but match cuobjdump."""

import re
from collections.abc import Iterator
from struct import Struct

from enforce._binaries.compression import unpacked_head
from enforce._binaries.model import MOST_IN_A_UNIT, Code, Unit, UnreadError
from enforce._binaries.window import CUT, Window

MAGIC = b"\x50\xed\x55\xba"

_HEADER = Struct("<4sHHQ")  # magic, version, its own size, the size of the entries
# Kind, its own size, the payload's size, minor and major version, architecture, flags.
_ENTRY = Struct("<H2xIQ8xHHI8xQ")
_PTX, _CUBIN, _LTO = 1, 2, 8
_PREFIXES = {_PTX: "compute", _CUBIN: "sm", _LTO: "lto"}
_FOR_THIS_GPU, _FOR_ITS_FAMILY = 0x100000, 0x200000
_ZSTD = 0x8000
_ARCHITECTURES = range(10, 1000)
_LARGEST_EMPTY_CUBIN = 2**13

_PTX_HEAD = 2**16
_PTX_VERSION = re.compile(rb"^[ \t]*\.version[ \t]+(\d{1,3})\.(\d{1,3})\b", re.MULTILINE)
_PTX_TARGET = re.compile(rb"^[ \t]*\.target[ \t]+sm_(\d{2,3}[af]?)\b", re.MULTILINE)

_FIRST_ABI_OF_BLACKWELL = 8
_ATTRIBUTE = Struct("<BBH")  # of .nv.compat: its form, its name, and its value or length
_HAS_LENGTH, _IS_FOR_THIS_GPU = 4, 9


def fat_binaries(window: Window) -> Iterator[Unit]:
    offset = window.after_padding(0)
    while offset < window.size:
        magic, version, header_size, size = window.unpack(_HEADER, offset)
        if magic != MAGIC or header_size < _HEADER.size:
            raise UnreadError(CUT)
        if version != 1:
            raise UnreadError(f"its fat binary has the unknown version {version}")
        if size:
            yield _unit(window.part(offset + header_size, size))
        offset = window.after_padding(offset + header_size + size)


def _unit(entries: Window) -> Unit:
    codes: list[Code] = []
    offset, is_empty = 0, None
    while offset < entries.size:
        kind, header_size, size, minor, major, arch, flags = entries.unpack(_ENTRY, offset)
        if header_size < _ENTRY.size or len(codes) == MOST_IN_A_UNIT:
            raise UnreadError(CUT)
        entries.require(offset + header_size, size)
        if kind not in _PREFIXES:
            codes.append(Code("cuda", f"unknown_kind_{kind}"))
        elif arch in _ARCHITECTURES:
            suffix = "a" if flags & _FOR_THIS_GPU else "f" if flags & _FOR_ITS_FAMILY else ""
            version = (major, minor) if kind == _PTX else None
            codes.append(Code("cuda", f"{_PREFIXES[kind]}_{arch}{suffix}", version))
        else:
            raise UnreadError(CUT)
        if kind == _CUBIN and is_empty is not False:
            is_empty = _has_no_kernels(entries.part(offset + header_size, size), flags)
        offset += header_size + size
    return Unit(tuple(codes), bool(is_empty))


def _has_no_kernels(cubin: Window, flags: int) -> bool:
    """nvcc's link step adds such a cubin, for its default target if it is given none."""
    if cubin.size >= _LARGEST_EMPTY_CUBIN:
        return False
    data = cubin.at(0, cubin.size)
    if flags & _ZSTD:
        data = unpacked_head(data, "zstd", _LARGEST_EMPTY_CUBIN)
    is_whole = data.startswith(b"\x7fELF") and len(data) < _LARGEST_EMPTY_CUBIN
    return is_whole and b".symtab" in data and b".text." not in data


def cubin(abi: int, flags: int, attributes: Window | None) -> Unit:
    if abi < _FIRST_ABI_OF_BLACKWELL:
        arch, is_specific = flags & 0xFF, bool(flags & 0x800)
    else:
        arch, is_specific = flags >> 8 & 0xFF, bool(flags & 0x8)
    if arch not in _ARCHITECTURES:
        raise UnreadError(CUT)
    offset = 0
    while attributes is not None and offset < attributes.size:
        form, name, value = attributes.unpack(_ATTRIBUTE, offset)
        is_specific |= name == _IS_FOR_THIS_GPU and value == 1
        offset += _ATTRIBUTE.size + (value if form == _HAS_LENGTH else 0)
    return Unit((Code("cuda", f"sm_{arch}{'a' * is_specific}"),))


def ptx(window: Window) -> Unit:
    head = window.up_to(_PTX_HEAD)
    version, target = _PTX_VERSION.search(head), _PTX_TARGET.search(head)
    if not (version and target):
        raise UnreadError("it has no .version and .target, as PTX must")
    name = f"compute_{target[1].decode()}"
    return Unit((Code("cuda", name, (int(version[1]), int(version[2]))),))
