"""What a function or an iterable may read beside its arguments, found without running it."""

import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from types import CodeType, FunctionType, MethodType

# Methods of a file, a queue or a progress bar that take nothing out of it.
_ONLY_WRITING = frozenset(
    {"write", "writelines", "flush", "put", "put_nowait", "task_done"}
    | {"update", "set_description", "set_postfix"}
)


def closure_of(function: FunctionType) -> Iterator[object]:
    """Its default arguments, and the variables of outer functions that it reads."""
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    code, cells = function.__code__, function.__closure__ or ()
    read = set(_names_read(code, "LOAD_DEREF")) if cells else ()
    for name, cell in zip(code.co_freevars, cells, strict=True):
        if name in read:
            with suppress(ValueError):  # it has no value yet
                yield cell.cell_contents


def globals_of(function: object) -> list[object]:
    """The globals that its own code reads, and not those of the functions that it calls."""
    if type(function) is partial:
        return globals_of(function.func)
    if type(function) is MethodType:
        return globals_of(function.__func__)
    if type(function) is not FunctionType:
        return []
    if (inner := inspect.unwrap(function)) is not function:
        return globals_of(inner)
    names = _names_read(function.__code__, "LOAD_GLOBAL")
    return [function.__globals__.get(name) for name in names]


def _names_read(code: CodeType, loading: str) -> Iterator[str]:
    steps = (each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG")
    for step, following in pairwise(steps):
        is_method = following.opname in ("LOAD_ATTR", "LOAD_METHOD")
        if step.opname == loading and not (is_method and following.argval in _ONLY_WRITING):
            yield step.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_read(inner, loading)


def iterating_code(cls: type) -> list[CodeType]:
    """A class's `__iter__` methods. One with `__getitem__` beside it can start again: no code."""
    methods = (
        vars(base).get(name)
        for base in cls.__mro__
        if "__getitem__" not in vars(base)
        for name in ("__iter__", "__aiter__")
    )
    functions = (inspect.unwrap(each) for each in methods if isinstance(each, FunctionType))
    return [each.__code__ for each in functions if isinstance(each, FunctionType)]


def attributes_of(value: object) -> list[object]:
    """An iterable's attributes, but for those that each pass makes anew or rewinds."""
    codes = iterating_code(type(value))
    state = object.__getstate__(value) if codes else None
    if not state:
        return []
    renewed = {name for code in codes for name in _attributes_renewed(code)}
    parts = state if isinstance(state, tuple) else (state,)  # the second has its slots
    return [each for part in parts if part for name, each in part.items() if name not in renewed]


@lru_cache(maxsize=64)
def _attributes_renewed(code: CodeType) -> frozenset[str]:
    return frozenset(
        step.argval
        for step, following in pairwise(dis.get_instructions(code))
        if step.opname == "STORE_ATTR"
        or (step.opname == "LOAD_ATTR" and following.argval == "seek")
    )
