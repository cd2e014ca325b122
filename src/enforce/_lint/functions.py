"""The vendors' functions that return a status, and what is special about some of them."""

import re
from functools import cache
from pathlib import Path

from enforce._catalog.registry import LIBRARIES

LIST = Path(__file__).with_name("functions.txt")

LAST_ERROR = frozenset(
    f"{runtime}{verb}LastError"
    for runtime in ("cuda", "hip", "hipExt")
    for verb in ("Get", "PeekAt")
)

# Every function of CUB's device-wide classes returns the runtime's status.
CUB_FUNCTION = re.compile(r"(hip)?cub::Device[A-Z]\w*::[A-Z]\w*")

_ENUM_OF_STRUCT = {"CUfileError_t": "CUfileOpError"}  # the catalog names the enum
_CLEANUP = re.compile(
    r"Free(?!ze|Node)|Destroy|Release|Unregister|Deregister|Unload|Unbind|MemUnmap|Shutdown"
    r"|CloseMemHandle|DriverClose|(Comm|cupti)Finalize|CommAbort|DeviceReset$|ThreadExit"
    r"|_(free|destroy|shut_down)(_|$)"
)
_POLL = re.compile(r"(Stream|Event)Query$|PeekAtLastError$")
# A probe, a second enabling of a peer, or a build whose log is read next.
_MAY_FAIL_BY_DESIGN = re.compile(
    r"GetDeviceCount$|DeviceGetCount|EnablePeerAccess$|PointerGetAttribute|CompileProgram$"
)
_PROBE = re.compile(r"GetDevice$|Version$|^(cu|hip|nvml)Init|^hsa_init$")
_FOLLOWS_A_FAILURE = re.compile(
    r"GetLastError$|GetError(Name|String)$|GetResultString$|status_string$"
)


@cache
def status_types() -> dict[str, str]:
    """The status type of each function, by name."""
    types: dict[str, str] = {}
    for section in LIST.read_text("ascii").split("\n\n")[1:]:
        heading, *names = section.split()
        types |= dict.fromkeys(names, heading.removesuffix(":"))
    return types


@cache
def status_type_names() -> frozenset[str]:
    return frozenset(status_types().values()) | {"cudaError", "cufftResult_t"}


def is_cleanup(function: str) -> bool:
    """Whether it frees something, or tidies up after a failure, when its status is dropped."""
    return bool(_CLEANUP.search(function) or _FOLLOWS_A_FAILURE.search(function))


def sets_last_error(function: str) -> bool:
    is_runtimes = status_types().get(function) in ("cudaError_t", "hipError_t")
    return is_runtimes and function not in LAST_ERROR


def is_poll(function: str) -> bool:
    """Whether a call does nothing but give a status."""
    return bool(_POLL.search(function))


@cache
def library_of(function: str) -> str | None:
    """The catalog's name for the library of its status, if our checks take that."""
    if cub := CUB_FUNCTION.fullmatch(function):
        return "hip" if cub[1] else "cuda"
    status = status_types().get(function, "")
    status = _ENUM_OF_STRUCT.get(status, status)
    built_in = (each for each in LIBRARIES.values() if each.is_built_in)
    return next((each.name for each in built_in if status in each.status_types), None)


def fails_by_design(function: str) -> bool:
    """Whether a failure is so usual an answer that printing it would be noise."""
    return function in LAST_ERROR or is_poll(function) or bool(_MAY_FAIL_BY_DESIGN.search(function))


def is_probe(function: str) -> bool:
    """Whether programs call it to learn if there is a GPU at all, and go on without one."""
    return bool(_PROBE.search(function))
