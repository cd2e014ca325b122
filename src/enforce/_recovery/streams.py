"""Finding what an attempt may have used up, so that a second one would get only the rest."""

import gc
import io
import itertools
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from functools import partial
from types import (
    BuiltinMethodType,
    CoroutineType,
    FunctionType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
)
from typing import Any

from enforce._recovery.variables import attributes_of, closure_of, globals_of, iterating_code

_COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset, dict, deque)
_HOLDERS = (
    *_COLLECTIONS,
    *(UserList, UserDict, ChainMap, MappingProxyType, KeysView, ValuesView, ItemsView),
    *(partial, MethodType, BuiltinMethodType, MethodWrapperType),
)
_MODULES_OF_PLAIN_ITERATORS = ("builtins", "itertools", "_collections")
# Beyond the arguments and their containers lies the whole program, so the search has limits.
_MOST_OBJECTS, _LONGEST_COLLECTION = 20_000, 1000


def streams_of_call(function: object, arguments: object) -> Iterator[object]:
    """The iterators, files and queues that a call was given, or that its function reads."""
    yield from streams_given(function, arguments)
    yield from _sources_behind([arguments, function, *globals_of(function)], in_functions=True)


def streams_given(*values: object) -> Iterator[object]:
    """Those among these values, in their containers, or in an iterable's attributes."""
    level = list(values)
    seen: set[int] = set()
    others: list[object] = []
    while level:
        classes = set(map(type, level))
        if streams := set(filter(_is_stream, classes)):
            yield from (each for each in level if type(each) in streams)
        holding = {cls for cls in classes if issubclass(cls, _HOLDERS)}
        if wrapping := set(filter(iterating_code, classes - holding - streams)):
            others += (each for each in level if type(each) in wrapping)
        holders = {id(each): each for each in level if type(each) in holding}
        # Unlike iteration, this runs none of a subclass's code, which may load data.
        level = gc.get_referents(*(holders[each] for each in holders.keys() - seen))
        seen |= holders.keys()
    yield from _sources_behind(others, in_functions=False)


def cannot_be_rewound(value: object) -> bool:
    cls = type(value)
    return cls.__module__ in _MODULES_OF_PLAIN_ITERATORS and _is_stream(cls) and _has_data(value)


def _sources_behind(values: list[object], *, in_functions: bool) -> Iterator[object]:
    # An iterable's functions are its helpers, and not where its items come from.
    waiting = deque((each, in_functions) for each in values[:_MOST_OBJECTS])
    seen: dict[int, object] = {}
    is_stream: dict[type, bool] = {}
    while waiting and len(seen) < _MOST_OBJECTS:
        value, in_functions = waiting.popleft()
        if id(value) in seen:
            continue
        seen[id(value)], cls = value, type(value)
        if cls not in is_stream:
            is_stream[cls] = _is_stream(cls)
        if is_stream[cls]:
            if _has_data(value):
                yield value
        elif type(value) is FunctionType:
            waiting += ((each, True) for each in (closure_of(value) if in_functions else ()))
        elif issubclass(cls, _HOLDERS):
            if _length(value) <= _LONGEST_COLLECTION:
                waiting += ((each, in_functions) for each in gc.get_referents(value))
        else:
            waiting += ((each, False) for each in attributes_of(value))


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
