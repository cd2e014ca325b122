"""A task's own copy of an exception that other tasks may hold too."""

from collections.abc import Sequence
from typing import TypeVar

from enforce._base.companions import copy_companion
from enforce._base.text import text_of
from enforce._errors import Error, copy_of, restore, slot_values

_X = TypeVar("_X", bound=BaseException)


def own_copy(exception: _X) -> _X:
    """Raises TypeError if it keeps state where Python cannot copy it, as a compiled class may."""
    if isinstance(exception, Error):
        return with_links_of(exception, copy_of(exception))
    twin: _X = restore(type(exception), exception.args)
    for name, value in slot_values(exception).items():
        # OSError tells a file name of None from none at all.
        if value is not None or not hasattr(twin, name):
            object.__setattr__(twin, name, value)
    _take_attributes(exception, twin)
    if text_of(twin) != text_of(exception):
        raise TypeError(f"a {type(exception).__name__} cannot be copied")
    copy_companion(exception, twin, copy_of)
    return twin


def with_members(
    group: BaseExceptionGroup[BaseException], members: Sequence[BaseException]
) -> BaseException:
    """Unlike `derive`, this keeps the group's class and attributes."""
    twin = BaseExceptionGroup.__new__(type(group), group.message, members)
    args = (members if _is_list_of(each, group.exceptions) else each for each in group.args)
    object.__setattr__(twin, "args", tuple(args))
    for name, value in slot_values(group).items():
        if name not in vars(BaseExceptionGroup):
            object.__setattr__(twin, name, value)
    _take_attributes(group, twin)
    return twin


def _is_list_of(value: object, members: Sequence[BaseException]) -> bool:
    return isinstance(value, list | tuple) and list(map(id, value)) == list(map(id, members))


def _take_attributes(original: BaseException, twin: BaseException) -> None:
    vars(twin).update(vars(original))
    if "__notes__" in vars(original):
        vars(twin)["__notes__"] = list(original.__notes__)
    with_links_of(original, twin)


def with_links_of(original: BaseException, new: _X) -> _X:
    # In this order, since setting a cause suppresses the context. A frozen class refuses `=`.
    for name in ("__cause__", "__suppress_context__", "__context__", "__traceback__"):
        object.__setattr__(new, name, getattr(original, name))
    return new
