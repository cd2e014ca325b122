"""The layout and fixed sentences of a message. The generator hands the sentences to C++."""

from collections.abc import Iterable
from functools import lru_cache

from enforce._base.taxonomy import Recovery

ADVICE = {
    Recovery.retry: "try again after a short wait",
    Recovery.free_memory: "free memory or ask for less, then try again",
    Recovery.wait: "the work is still running: poll for it, and do not submit it again",
    Recovery.fix_call: "fix the call, since repeating it will not help",
    Recovery.fix_setup: "fix the installation or the machine",
    Recovery.new_communicator: "abort the communicator and make a new one on every rank",
    Recovery.restart_process: "restart the process, since its GPU context is lost",
    Recovery.replace_device: "move to another GPU, and have this one checked",
}

UNLISTED_NAME = "unknown status"
UNLISTED_SUMMARY = "This release of enforce does not know this status."
UNLISTED_HINT = "Look the number up in the library's header, which may be newer than enforce."
UNDECLARED_SUMMARY = "No class is declared for this status."

ASYNCHRONOUS_HINT = (
    "Kernels run asynchronously, so the fault may be earlier work's: "
    "set ENFORCE_SYNC=1 to pin it on its cause."
)
REFUSED_HINT = (
    "The device still answers, so the launch was refused before it ran: "
    "check its block size against the kernel's __launch_bounds__."
)
UNSEEN_DETAIL = (
    "The context was found lost. The call that met the fault did not go through enforce."
)
FOLLOWS_PREFIX = "the fatal error"
PENDING_DETAIL = "This was already pending: it came from work before this block."
SHARED_MEMORY_DETAIL = "errno was ENOSPC or EAGAIN, which points at too little shared memory."

UNIDENTIFIED_LINE = "this process is one of these, which the driver numbers in its own way:"
# A hint that has these words only guesses who holds the memory, so evidence takes its place.
GUESS_WORDS = "nother process"
OTHERS_HINT = "Other processes hold much of the card. End any left over, or use another GPU."
UNSEEN_HINT = (
    "Much of the card is held by no process that can be seen from here. "
    "Look for one in another container, or for managed memory."
)
OWN_HINT = "This process holds most of the card itself. Ask for less, or free what is not needed."
NEVER_FITS_HINT = "This one request is larger than the whole card, so look at its size."
ASK_LESS_HINT = "Ask for less, or free some of what is held."
MOSTLY_FREE_HINT = (
    "Most of the card is free, so look at the size that was asked for. If that is small, this may "
    "be an earlier call's failure that nobody checked: enforce run --watch names that call."
)
PINNED_HINT = "This call pins the host's memory, so freeing the card's will not help. Pin less."
PINNING_CALL = r"(?:cu|hip)\w*(?:Host(?:Alloc|Malloc|Register)|llocHost)"

_VALUE_COLUMN = 12
_NEXT_LINE = "\n" + " " * _VALUE_COLUMN


def format_rows(rows: Iterable[tuple[str, object]]) -> list[str]:
    """Lay out the rows that are not empty, with each value's later lines under its first."""
    return [
        _label(name) + text.replace("\n", _NEXT_LINE)
        for name, value in rows
        if value is not None and (text := str(value))
    ]


@lru_cache(maxsize=64)
def _label(name: str) -> str:
    return f"  {name}:".ljust(_VALUE_COLUMN)


def join_present(separator: str, *parts: str | None) -> str | None:
    return separator.join(filter(None, parts)) or None


def name_device(device: int | None, host: str | None) -> str | None:
    return None if device is None else join_present(" of ", f"device {device}", host)
