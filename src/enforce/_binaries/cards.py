"""Asking a driver or runtime about a device. None of these calls makes a context."""

import ctypes
import struct
from typing import NamedTuple

from enforce._base.text import text_of
from enforce._binaries.fit import Card
from enforce._binaries.targets import parse_arch
from enforce._frameworks.loaded_libraries import copies, is_started

_MAJOR, _MINOR = 75, 76  # CUdevice_attribute
# hipDeviceProp_tR0600, whose name fixes its layout: name, totalGlobalMem, warpSize, gcnArchName.
_HIP_PROPERTIES = struct.Struct("=256s32xQ12xi848x256s56x")


class HipProperties(NamedTuple):
    name: str
    memory: int
    warp_size: int
    target: str  # with its features


def ask_int(library: ctypes.CDLL, function: str, *arguments: object) -> tuple[int, int]:
    """The status and the value of a C function whose first parameter receives an int."""
    value = ctypes.c_int()
    return getattr(library, function)(ctypes.byref(value), *arguments), value.value


def cuda_arch(driver: ctypes.CDLL, index: int) -> str | None:
    status, device = ask_int(driver, "cuDeviceGet", index)
    if status != 0:
        return None
    major, minor = (ask_int(driver, "cuDeviceGetAttribute", at, device) for at in (_MAJOR, _MINOR))
    return f"sm_{major[1]}{minor[1]}" if major[0] == minor[0] == 0 else None


def hip_properties(runtime: ctypes.CDLL, index: int) -> HipProperties | None:
    ask = getattr(runtime, "hipGetDevicePropertiesR0600", None)  # ROCm 5 lacks it
    properties = ctypes.create_string_buffer(_HIP_PROPERTIES.size)
    if ask is None or ask(properties, index) != 0:
        return None
    name, memory, warp_size, target = _HIP_PROPERTIES.unpack(properties.raw)
    name, target = (text_of(text.partition(b"\0")[0]) for text in (name, target))
    return HipProperties(name, memory, warp_size, target)


def card_in_use(platform: str, device: int | None) -> Card | None:
    """From what this process has already started. With no `device`, the cards must be alike."""
    library = next(copies("cuda_driver" if platform == "cuda" else "hip"), None)
    if library is None or (platform == "hip" and not is_started("HIP")):
        return None
    status, count = ask_int(
        library, "cuDeviceGetCount" if platform == "cuda" else "hipGetDeviceCount"
    )
    # A call that fails would be left as HIP's last error.
    indexes = [index for index in range(count * (status == 0)) if device in (None, index)]
    driver = None
    if platform == "cuda":
        names = {cuda_arch(library, index) for index in indexes}
        status, number = ask_int(library, "cuDriverGetVersion")
        driver = (number // 1000, number % 1000 // 10) if status == 0 and number else None
    else:
        found = (hip_properties(library, index) for index in indexes)
        names = {properties and properties.target for properties in found}
    arch = parse_arch(names.pop() or "") if len(names) == 1 else None
    return arch and Card(arch, driver)
