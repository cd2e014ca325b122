"""Finding what an attempt may have used up, so that a second one would get only the rest."""

import gc
import io
import itertools
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Callable, ItemsView, KeysView, ValuesView
from functools import cache, partial
from types import (
    BuiltinMethodType,
    CoroutineType,
    FunctionType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
)
from typing import Any

from enforce._recovery.iterables import attributes_of, iterating_code

_COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset, dict, deque)
_HOLDERS = (
    *_COLLECTIONS,
    *(UserList, UserDict, ChainMap, MappingProxyType, KeysView, ValuesView, ItemsView),
    *(partial, MethodType, BuiltinMethodType, MethodWrapperType),
)
# Beyond the arguments and their containers lies the whole program, so the search has limits.
_MOST_OBJECTS, _LONGEST_COLLECTION = 20_000, 1000


def stream_in(*values: object) -> type | None:
    """The class of an iterator, file or queue among these values, or behind one of them."""
    level = list(values)
    seen: set[int] = set()
    others: list[object] = []
    while level:
        classes = set(map(type, level))
        if stream := next(filter(_is_stream, classes), None):
            return stream
        holding = {cls for cls in classes if issubclass(cls, _HOLDERS)}
        if wrapping := set(filter(iterating_code, classes - holding)):
            others += (each for each in level if type(each) in wrapping)
        if FunctionType in classes:
            functions = (each for each in level if type(each) is FunctionType)
            others += ((each.__defaults__, each.__kwdefaults__) for each in functions)
        holders = {id(each): each for each in level if type(each) in holding}
        # Unlike iteration, this runs none of a subclass's code, which may load data.
        level = gc.get_referents(*(holders[each] for each in holders.keys() - seen))
        seen |= holders.keys()
    return _source_behind(others)


def _source_behind(values: list[object]) -> type | None:
    """Looks into iterables, such as a progress bar around a generator."""
    waiting = deque(values[:_MOST_OBJECTS])
    seen: dict[int, object] = {}
    is_stream: Callable[[type], bool] = cache(_is_stream)
    while waiting and len(seen) < _MOST_OBJECTS:
        value = waiting.popleft()
        if id(value) in seen:
            continue
        seen[id(value)], cls = value, type(value)
        if is_stream(cls):
            if _has_data(value):
                return cls
        elif not issubclass(cls, _HOLDERS):
            waiting += attributes_of(value)
        elif _length(value) <= _LONGEST_COLLECTION:
            waiting += gc.get_referents(value)
    return None


def _length(holder: object) -> int:
    return sum(base.__len__(holder) for base in _COLLECTIONS if issubclass(type(holder), base))


def _has_data(stream: object) -> bool:
    """A log, a counter or a mock that happens to be within reach has no rows to lose."""
    cls = type(stream)
    if issubclass(cls, io.IOBase):
        try:
            return bool(cls.readable(stream))  # type: ignore[arg-type]
        except ValueError:  # it is closed
            return False
    return cls not in (itertools.count, itertools.repeat) and cls.__module__ != "unittest.mock"


def _is_stream(cls: type) -> bool:
    def has(*names: str) -> bool:
        return any(name in vars(base) for base in cls.__mro__ for name in names)

    return (
        has("__next__", "__anext__", "readline", "get_nowait")
        or cls is CoroutineType
        or (has("seek") and has("read", "write"))
        # A socket, or a NamedTemporaryFile, whose class has no other method of its file.
        or (has("close") and (has("recv") or cls.__module__ == "tempfile"))
    )
