"""The Xid lines that NVIDIA's driver writes to the kernel log."""

import re
from collections.abc import Iterator
from typing import Any

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.lookup import error_of_kind
from enforce._errors import Error

KEYWORDS = ("xid 0", "xid (", "xid: 0", "xid error")

_NUMBER = re.compile(r"\bxid(?: error)?(?: \([\w:.]{1,30}\))?:? (\d{1,3})\b")

_BAD_KERNEL = "Look for an index out of range. compute-sanitizer can name the kernel."
_HUNG_KERNEL = "Look for a kernel that never ends. If there is none, reset the GPU."
_BAD_MEMORY = "Reset the GPU, and read its counts with nvidia-smi -q -d ECC,ROW_REMAPPER."
_BAD_FIRMWARE = "Reset the GPU or restart the node. If it comes back, try another driver."
_BAD_LINK = "Exclude this node, and read its counts with nvidia-smi nvlink --errorcounters."

# The numbers that are left out are notices, or follow from one of these.
_MEANINGS = {
    8: (Kind.timed_out, "The GPU stopped making progress.", _HUNG_KERNEL),
    13: (Kind.kernel_fault, "A kernel did something illegal.", _BAD_KERNEL),
    31: (Kind.kernel_fault, "The GPU touched an address that it may not.", _BAD_KERNEL),
    32: (
        Kind.hardware,
        "Commands were damaged on their way to the GPU.",
        "Check the PCIe slot and any riser.",
    ),
    43: (Kind.kernel_fault, "The GPU ended a process's work after its fault.", _BAD_KERNEL),
    48: (Kind.hardware, "GPU memory has an error that ECC cannot correct.", _BAD_MEMORY),
    62: (Kind.hardware, "A controller inside the GPU halted.", _BAD_FIRMWARE),
    64: (Kind.hardware, "The GPU could not set its bad memory aside.", _BAD_MEMORY),
    74: (Kind.hardware, "An NVLink failed.", _BAD_LINK),
    79: (
        Kind.hardware,
        "The driver can no longer reach the GPU over PCIe.",
        "Restart the node. If it comes back, check the power, the cooling and the BIOS.",
    ),
    94: (
        Kind.hardware,
        "A GPU memory error damaged one process's data.",
        "Other processes are unharmed. Restart this one, and reset the GPU when it is idle.",
    ),
    95: (Kind.hardware, "A GPU memory error may have damaged any process's data.", _BAD_MEMORY),
    109: (Kind.timed_out, "A process's work would not give up the GPU.", _HUNG_KERNEL),
    119: (Kind.hardware, "The GPU's firmware did not answer the driver.", _BAD_FIRMWARE),
    120: (Kind.hardware, "The GPU's firmware failed.", _BAD_FIRMWARE),
    140: (Kind.hardware, "The driver could not recover from a GPU memory error.", _BAD_MEMORY),
    149: (Kind.hardware, "An NVLink failed.", _BAD_LINK),
}


def by_number(line: str) -> Iterator[tuple[int, Error]]:
    """`line` is in lower case."""
    if (match := _NUMBER.search(line)) and (meaning := _MEANINGS.get(number := int(match[1]))):
        kind, summary, hint = meaning
        # The driver tears down the work that timed out.
        recovery = {"recovery": Recovery.restart_process} if kind is Kind.timed_out else {}
        fields: Any = {"summary": f"Xid {number}: {summary}", "hint": hint, **recovery}
        yield match.start(), error_of_kind(kind, **fields)
