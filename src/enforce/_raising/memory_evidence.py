"""What an out-of-memory error says of who holds the card, and the hint that follows from it."""

import os
import re
from contextvars import ContextVar

from enforce._base import message
from enforce._base.chains import walk
from enforce._base.memory import Memory
from enforce._base.text import text_of
from enforce._catalog.registry import LIBRARIES, Platform
from enforce._errors import Error, Fields
from enforce._frameworks import card_memory, context, stated_memory
from enforce._frameworks.loaded_libraries import is_started

_LIMIT_HINT = (
    "The card has room for this request. Look for a limit on this process, such as a memory "
    "fraction, or for memory that has been freed since."
)
_FRAGMENTS_HINT = "The cache holds enough for this request, but in pieces."
_EXPANDABLE_HINT = "Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
_CACHE_HINT = (
    "Much of the card is in a framework's cache, which other libraries cannot use. Empty it first, "
    "as with torch.cuda.empty_cache() or CuPy's free_all_blocks()."
)
# An error may be measured again: after C++ has, or when a retry gives up.
_LEADING_HINTS = (
    *(message.OTHERS_HINT, message.UNSEEN_HINT, message.OWN_HINT, message.MOSTLY_FREE_HINT),
    *(message.PINNED_HINT, message.NEVER_FITS_HINT, _LIMIT_HINT, _CACHE_HINT),
    *(message.ASK_LESS_HINT, _FRAGMENTS_HINT, _EXPANDABLE_HINT),
)

# The call as it was written, or as the driver's log has it.
_PINS_HOST_MEMORY = rf"(?:\A(?:\w+\.)*|\) from ){message.PINNING_CALL}"


class Pause:
    """While it lasts, this task or thread does not measure. A retry shows only its last error."""

    _is_on = False

    def begin(self) -> None:
        self._outer, self._is_on = _pause.get(), True
        _pause.set(self)

    def end(self) -> None:
        if self._is_on:
            self._is_on = False  # a task that began meanwhile has its own copy of the context
            _pause.set(self._outer)

    def __bool__(self) -> bool:
        return self._is_on


_pause: ContextVar[Pause | None] = ContextVar("enforce_memory_pause", default=None)


def measure(error: Error, adopted: BaseException | None) -> Fields:
    """`adopted` is the framework's exception, if the error stands for one."""
    facts = LIBRARIES[error.library].facts if error.library in LIBRARIES else None
    if _pause.get() or (facts and not facts.uses_current_device):
        return {}
    said = "\n".join(map(text_of, walk(adopted)))
    if re.search(_PINS_HOST_MEMORY, f"{error.call}\n{error.detail}\n{said}"):
        return Fields(hint=_lead(message.PINNED_HINT, error.hint))
    platform = (facts and facts.platform) or ("HIP" if is_started("HIP") else "CUDA")
    device = stated_memory.device_in(said)
    if device is None and adopted is not None and context.uses_several_devices(platform):
        return {}  # the current one may have changed since
    device = error.device if device is None else device
    memory = _account(error, platform, device)
    if memory is None:
        return {}
    memory = stated_memory.as_stated(memory, said)
    return Fields(memory=memory, device=device, hint=_lead(_hint(memory, said), error.hint))


def _account(error: Error, platform: Platform, device: int | None) -> Memory | None:
    # C++ has asked already, before its stack was unwound.
    memory = error.memory or card_memory.ask_driver(platform, device)
    if memory is None or device is None:
        return memory
    return memory._replace(pools=card_memory.pools_on(device), lines=card_memory.lines_on(device))


def _hint(memory: Memory, said: str) -> str | None:
    """C++ gives the same where the request is not known, and no framework has a cache."""
    total, free, own = memory.total, memory.free, memory.own
    request, stated = stated_memory.request_in(said), stated_memory.pool_in(said)
    listed = [each.size for each in (*memory.others, *memory.unidentified)]
    others = sum(listed) - max((each.size for each in memory.unidentified), default=0)
    cached = max((pool.cached for pool in memory.pools), default=0)

    if request is not None and request > total:
        return message.NEVER_FITS_HINT
    if request is not None and request < free - total // 50:  # the driver keeps a little back
        return _LIMIT_HINT
    if stated_memory.would_help(others, memory, request) and others >= cached:
        return message.OTHERS_HINT
    if stated_memory.would_help(cached, memory, request):
        return _fragments_hint() if stated and stated.cached >= cached // 2 else _CACHE_HINT
    if free > total // 2 and request is None:
        return message.MOSTLY_FREE_HINT
    if stated_memory.is_mostly_own(memory):
        return message.OWN_HINT
    unseen = total - free - (own or 0) - sum(listed)
    if (own is not None or listed) and unseen > total // 4:
        return message.UNSEEN_HINT
    return None if own is None else message.ASK_LESS_HINT


def _fragments_hint() -> str:
    names = ("PYTORCH_ALLOC_CONF", "PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_HIP_ALLOC_CONF")
    is_set = any("expandable_segments:True" in os.environ.get(name, "") for name in names)
    return _FRAGMENTS_HINT if is_set else f"{_FRAGMENTS_HINT} {_EXPANDABLE_HINT}"


def _lead(evidence: str | None, usual: str | None) -> str | None:
    """Evidence goes before the status's own hint, and takes the place of one that only guesses."""
    if evidence is None:
        return usual
    rest = "" if usual is None or message.GUESS_WORDS in usual else usual
    for earlier in _LEADING_HINTS:
        rest = rest.removeprefix(earlier).lstrip()
    return message.join_present(" ", evidence, rest)
