"""Reading the sizes, architectures and faults that users give. A bad one raises ValueError."""

import re
from enum import Enum
from typing import NamedTuple, SupportsIndex

from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.lookup import error_for_code, lookup
from enforce._catalog.registry import table
from enforce._errors import Error, GpuError
from enforce._probe.architectures import Arch, parse_arch

# The ledger in cpp/src/simulator/model has room for these.
MOST_BYTES = 1 << 47
MOST_DEVICES = 16

_SIZE = r"(\d{1,20})(?:\.(\d{1,20}))?\s*(?:([kmgt])(i?)(b?)|b|bytes?)?"
_LIBRARIES = {"cuda": ("cuda", "cuda_driver"), "hip": ("hip",)}
_KINDS = {
    name.lower(): cls for kind, cls in KIND_CLASSES.items() for name in (kind.name, cls.__name__)
}
# An illegal address, and no code for the card: the usual statuses of their kinds, in CUDA and HIP.
_USUAL_CODES = (700, 209)

Status = str | SupportsIndex | Enum | type[Error]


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


def read_fault(kernel: str, status: Status, platform: str) -> Fault:
    if not kernel.isprintable():
        raise ValueError(f"{kernel!r} cannot be a part of a kernel's name")
    libraries = _LIBRARIES[platform]
    error = _status_class(status, libraries[0])
    if error.library not in libraries or error.code is None:
        raise ValueError(
            f"{error.status_name} is a status of {error.library}, "
            f"and a kernel's are {libraries[0]}'s"
        )
    return Fault(kernel, error.code, error_for_code(error.library, error.code).fatal)


def _status_class(status: Status, library: str) -> type[GpuError]:
    if isinstance(status, str):
        status = _KINDS.get(status.strip().lower().removeprefix("enforce."), status)
    if isinstance(status, type) and issubclass(status, Error):
        return _status_within(status, library)
    is_bare_number = type(status) is int or (isinstance(status, str) and status.strip().isdecimal())
    try:
        return lookup(status, library if is_bare_number else None)
    except LookupError as problem:
        raise ValueError(str(problem)) from None


def _status_within(cls: type[Error], library: str) -> type[GpuError]:
    if issubclass(cls, GpuError) and cls.code is not None:
        return cls
    by_code = table(library).by_code
    for code in (*_USUAL_CODES, *sorted(by_code)):
        if issubclass(by_code[code], cls):
            return by_code[code]
    raise ValueError(f"a kernel fails with a status of {library}, and none is a {cls.__name__}")
