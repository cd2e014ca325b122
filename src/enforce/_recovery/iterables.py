"""What an iterable takes its items from, found without running it."""

import dis
import inspect
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType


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
