"""Telling from the names that a function calls whether leaving it early would strand something."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TAKES = re.compile(
    r"\b(lock|acquire|(m|c|re)?alloc(ate)?|new|create|f?open|(?<=\w )(begin|start)|begin(?= \w)"
    r"|push(?! back)|register|mmap|retain|init rank)\b"
)
_GIVES_BACK = re.compile(
    r"\b(unlock|release|free|delete|dealloc(ate)?|destroy|f?close|(?<=\w )end|end(?= \w)"
    r"|pop(?! back)|unregister|m?unmap|join|finalize|restore|notify)\b"
)
# Another thread or process may be waiting for one of these.
_WAKES = re.compile(
    r"\b(barrier|arrive|count down|set (value|exception|result)|signal|notify|wake(up)?|task done"
    r"|sem post|semaphore|b(road)?cast|all ?(reduce|gather)|i?send|mpi)\b"
    r"|^(set|wait|store|put|post|set event|fetch (add|sub))$"
)
_FLAG = re.compile(r"\b(\w++)\s*+=\s*+(?:[Tt]rue|[Ff]alse)\b")
_SWITCHES = re.compile(r"\bset (device|current)\b")
_CLEANS_UP = re.compile(
    r"\b(clean ?up|close|destroy|free|release|shut ?down|tear ?down|de ?init|dealloc(ate)?|dispose"
    r"|del(ete|eter)?|a?exit|finalize)\b"
)


@lru_cache(maxsize=4096)
def _spaced(name: str) -> str:
    return " ".join(_WORDS.findall(name)).lower()


def _count(pattern: re.Pattern[str], names: Iterable[str]) -> int:
    return sum(bool(pattern.search(_spaced(name))) for name in names)


def is_named_for_cleanup(function: str) -> bool:
    return bool(_CLEANS_UP.search(_spaced(function)))


def takes_any(names: Iterable[str]) -> bool:
    """Whether a call takes a lock, memory or a handle."""
    return _count(_TAKES, names) > 0


def gives_any_back(names: Iterable[str]) -> bool:
    return _count(_GIVES_BACK, names) > 0


def wakes_any(names: Iterable[str]) -> bool:
    return _count(_WAKES, names) > 0


def resets_a_flag(before: str, after: str) -> bool:
    """Whether code sets a flag such as `busy` on both sides of a call."""
    return not set(_FLAG.findall(before)).isdisjoint(_FLAG.findall(after))


def would_strand(before: list[str], call: str, after: list[str]) -> bool:
    """Whether something may be held at a call, or someone may wait for what comes after it."""
    switches_back = _count(_SWITCHES, before) and _count(_SWITCHES, after)
    is_given_back = _count(_GIVES_BACK, after) > _count(_TAKES, [call, *after])
    return takes_any(before) or is_given_back or bool(switches_back) or wakes_any(after)
