"""The Xid lines that NVIDIA's driver writes to the kernel log.

The table follows the immediate action in NVIDIA's Xid catalog of October 2025, numbers 1 to 172:
https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.lookup import error_of_kind
from enforce._match.causes import Standing
from enforce._match.matches import Clue, Directness, Match, Meaning, Probe, meaning_of

# Under MIG the brackets also hold the instances. Monitors print the number with no brackets.
PATTERN = (
    r"(?ai)\bxid(?: \((?:pci:)?(?P<bus>[\w:.]{1,30})[^()]{0,60}\):? |(?: errors?)?(?:: | |=))"
    r"(?P<xid>\d{1,3})\b(?![.:/-]\d)"
)
# Databases have transaction ids of this name.
_ABOUT_A_GPU = r"(?ai)gpu|nvrm|nvidia|dcgm|xid error|(?-i:Xid)"
_SEVERITY = r"(?ai)\b(non-?)?fatal\b"
_NEW_ACTION = r"(?ai)recovery action changed from .{0,60} to 0x\w+ \(([^()]{1,40})\)"


class _Response(NamedTuple):
    kind: Kind
    recovery: Recovery
    hint: str
    standing: Standing | None = None


def _restart(kind: Kind, hint: str, standing: Standing | None = None) -> _Response:
    return _Response(kind, Recovery.restart_process, hint, standing)


def _reset(hint: str) -> _Response:
    return _Response(Kind.hardware, Recovery.replace_device, hint)


_BAD_INDEX = "Look for an index out of range. compute-sanitizer can name the kernel."
_BAD_KERNEL = _restart(Kind.kernel_fault, _BAD_INDEX)
_AFTER_A_FAULT = _restart(Kind.kernel_fault, _BAD_INDEX, Standing.CAUSE)
_BAD_COMMANDS = _restart(
    Kind.kernel_fault, "Restart the program. If it comes back, look for host memory overwritten."
)
_BAD_ENGINE = _restart(
    Kind.kernel_fault, "Restart the program. If other programs meet it too, have the GPU checked."
)
_HUNG_KERNEL = _restart(
    Kind.timed_out, "Restart the program, and look for a kernel that never ends."
)
_CONTAINED = _restart(
    Kind.hardware, "Other processes are unharmed. Restart this one, and reset the GPU when idle."
)
_HUNG_GPU = _reset(
    "Reset the GPU. If one program brings it back, look for a kernel that never ends."
)
_BAD_MEMORY = _reset("Reset the GPU, and read its counts with nvidia-smi -q -d ECC,ROW_REMAPPER.")
_BAD_FIRMWARE = _reset("Reset the GPU or restart the node. If it comes back, try another driver.")
_BAD_LINK = _reset("Exclude this node, and read its counts with nvidia-smi nvlink --errorcounters.")
_BAD_NODE = _reset("Restart the node. If it comes back, check the power, the cooling and the BIOS.")
_BAD_CABLE = _reset("Check the card's power cables.")
_BAD_SETUP = _Response(Kind.driver, Recovery.fix_setup, "Match the guest's driver to the host's.")
_UNKNOWN = _Response(Kind.internal, Recovery.fix_setup, "Look it up in NVIDIA's Xid catalog.")

_COPY_ENGINES = (39, 40, 41, 70, 71, 72, 75, 76, 77, 85, *range(126, 136))
_MEDIA_ENGINES = (60, 68, 82, 83, 84, 86, 88, 89, *range(96, 106), 139, 142)
_NVLINK_5 = range(144, 151)  # each line says whether it is fatal

_FAILURES: dict[int, tuple[_Response, str]] = {
    8: (_HUNG_KERNEL, "The GPU stopped making progress."),
    **dict.fromkeys((11, 25, 32, 69, 80), (_BAD_COMMANDS, "The GPU was sent a bad command.")),
    13: (_BAD_KERNEL, "A kernel did something illegal."),
    31: (_BAD_KERNEL, "The GPU touched an address that it may not."),
    **dict.fromkeys(_COPY_ENGINES, (_BAD_ENGINE, "A copy engine faulted.")),
    # The catalog asks nothing for the GPU, which is healthy, but the process has been ended.
    43: (_AFTER_A_FAULT, "The GPU ended a process's work after its fault."),
    **dict.fromkeys((46, 158), (_HUNG_GPU, "The GPU stopped answering.")),
    **dict.fromkeys((48, 171, 172), (_BAD_MEMORY, "GPU memory has an error that ECC cannot mend.")),
    54: (_BAD_CABLE, "The card's auxiliary power is not connected."),
    **dict.fromkeys(_MEDIA_ENGINES, (_BAD_ENGINE, "A video or image engine faulted.")),
    **dict.fromkeys((62, 169), (_BAD_FIRMWARE, "A controller inside the GPU halted.")),
    64: (_BAD_MEMORY, "The GPU could not set its bad memory aside."),
    **dict.fromkeys((74, *_NVLINK_5, 155), (_BAD_LINK, "An NVLink failed.")),
    78: (_BAD_SETUP, "A virtual GPU could not start."),
    **dict.fromkeys((79, 167), (_BAD_NODE, "The driver can no longer reach the GPU over PCIe.")),
    94: (_CONTAINED, "A GPU memory error damaged one process's data."),
    95: (_BAD_MEMORY, "A GPU memory error may have damaged any process's data."),
    109: (_HUNG_GPU, "A process's work would not give up the GPU."),
    110: (_BAD_FIRMWARE, "The GPU met a security fault."),
    119: (_BAD_FIRMWARE, "The GPU's firmware did not answer the driver."),
    120: (_BAD_FIRMWARE, "The GPU's firmware failed."),
    136: (_BAD_LINK, "An NVLink could not be brought up."),
    140: (_BAD_MEMORY, "The driver could not recover from a GPU memory error."),
    143: (_BAD_FIRMWARE, "The GPU failed to start."),
    151: (_BAD_FIRMWARE, "The keys of a confidential GPU could not be changed."),
    154: (_reset("Do what the line says, and read the Xid before it."), "The GPU needs a reset."),
    156: (_BAD_FIRMWARE, "The GPU has set a bad part aside, and needs a reset."),
    159: (_BAD_LINK, "The link between the CPU and the GPU failed."),
}
# These need no action, or follow from another. 45 is also what ending a healthy process logs.
_NOTICES = frozenset(
    {0, 14, 37, 38, 44, 45, 63, 66, 67, 92, 93, 106, 107, 108, 121, 137, 141, 152, 153, 157}
    | {*range(160, 166)}
)


def find(line: str, probes: list[Probe]) -> Iterator[Clue]:
    probes.append(_number_in)
    match = re.search(PATTERN, line)
    if match and _is_failure(number := int(match["xid"]), match):
        yield Clue(
            match.start(), Match(_meaning(number), Directness.WORDING, {"xid": match["xid"]})
        )


def _number_in(line: str) -> str | None:
    match = re.search(PATTERN, line)
    return match and match["xid"]


def _is_failure(number: int, match: re.Match[str]) -> bool:
    if number in _NVLINK_5 and (severity := re.search(_SEVERITY, match.string)):
        return not severity[1]
    if number == 154 and (action := re.search(_NEW_ACTION, match.string)):
        return action[1].lower() != "none"
    if match["bus"] is None:
        return number in _FAILURES and re.search(_ABOUT_A_GPU, match.string) is not None
    return number not in _NOTICES


@cache
def _meaning(number: int) -> Meaning:
    response, summary = _FAILURES.get(number, (_UNKNOWN, "The driver reported an error."))
    kind, recovery, hint, standing = response
    error = error_of_kind(kind, summary=f"Xid {number}: {summary}", hint=hint, recovery=recovery)
    meaning = meaning_of(error)._replace(rule="xid")
    return meaning if standing is None else meaning._replace(standing=standing)
