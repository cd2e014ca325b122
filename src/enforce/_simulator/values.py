"""Reading the sizes, architectures and faults that users give. A bad one raises ValueError."""

import re
from typing import NamedTuple

from enforce._catalog.lookup import error_for_code, lookup
from enforce._probe.architectures import Arch, parse_arch

# The ledger in cpp/src/simulator/model has room for these.
MOST_BYTES = 1 << 47
MOST_DEVICES = 16

_SIZE = r"(\d{1,20})(?:\.(\d{1,20}))?\s*(?:([kmgt])(i?)(b?)|b|bytes?)?"
_LIBRARIES = {"cuda": ("cuda", "cuda_driver"), "hip": ("hip",)}


class Fault(NamedTuple):
    kernel: str
    code: int
    is_fatal: bool


def read_size(text: str) -> int:
    """16GiB and 16G are powers of 1024, and 16GB of 1000."""
    match = re.fullmatch(_SIZE, text.strip().lower(), re.ASCII)
    if match is None:
        raise ValueError(f"{text!r} is not a size, such as 16GiB, 512MiB or a number of bytes")
    whole, fraction, prefix, binary, byte = match.groups("")
    unit = (1000 if byte and not binary else 1024) ** " kmgt".index(prefix)
    return int(int(whole + fraction) * unit // 10 ** len(fraction))


def check_memory(size: int, given: object) -> int:
    if not 0 < size <= MOST_BYTES:
        raise ValueError(f"{given!r} is not between 1 byte and {MOST_BYTES >> 40} TiB")
    return size


def read_arch(text: str) -> Arch:
    arch = parse_arch(text)
    if arch is None or arch.version[0] < 3:
        raise ValueError(f"{text!r} is not an architecture, such as sm_90, 8.6 or gfx90a")
    return arch._replace(name=arch.name.removesuffix(arch.suffix), suffix="")


def read_fault(kernel: str, status: str | int, platform: str) -> Fault:
    if not kernel.isprintable():
        raise ValueError(f"{kernel!r} cannot be a part of a kernel's name")
    libraries = _LIBRARIES[platform]
    is_bare_number = type(status) is int or (isinstance(status, str) and status.strip().isdecimal())
    try:
        error = lookup(status, libraries[0] if is_bare_number else None)
    except LookupError as problem:
        raise ValueError(str(problem)) from None
    if error.library not in libraries or error.code is None:
        raise ValueError(
            f"{status} is a status of {error.library}, and a kernel's are {libraries[0]}'s"
        )
    return Fault(kernel, error.code, error_for_code(error.library, error.code).fatal)
