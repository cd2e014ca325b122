"""Finding what an attempt may have used up, so that a second one would get only the rest."""

import gc
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import ItemsView, KeysView, ValuesView
from functools import partial
from types import (
    BuiltinMethodType,
    CoroutineType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
)

_HOLDERS = (
    *(list, tuple, set, frozenset, dict, deque),
    *(UserList, UserDict, ChainMap, MappingProxyType, KeysView, ValuesView, ItemsView),
    *(partial, MethodType, BuiltinMethodType, MethodWrapperType),
)


def stream_in(*values: object) -> type | None:
    """The class of an iterator, file or coroutine that is among these, or in their containers."""
    level = list(values)
    seen: set[int] = set()
    while level:
        classes = dict.fromkeys(map(type, level))
        if stream := next(filter(_is_stream, classes), None):
            return stream
        holding = {cls for cls in classes if issubclass(cls, _HOLDERS)}
        holders = {id(each): each for each in level if type(each) in holding}
        # Unlike iteration, this runs none of a subclass's code, which may load data.
        level = gc.get_referents(*(holders[each] for each in holders.keys() - seen))
        seen |= holders.keys()
    return None


def _is_stream(cls: type) -> bool:
    def has(*names: str) -> bool:
        return any(name in vars(base) for base in cls.__mro__ for name in names)

    return (
        has("__next__", "__anext__", "readline")
        or cls is CoroutineType
        or (has("seek") and has("read", "write"))
        # A socket, or a NamedTemporaryFile, whose class has no other method of its file.
        or (has("close") and (has("recv") or cls.__module__ == "tempfile"))
    )
