"""Classes made on demand from two others: a library and a kind, or ours and a framework's.

Each has the module and name of the second, so that tracebacks and alerts read as they did. Each
pickles as its bases, and so into a process that has never made it.
"""

import copyreg
from functools import cache, reduce
from typing import Any

from enforce._errors import Error, original_text, restore

_classes: dict[tuple[type, ...], Any] = {}


def combine(ours: type[Error], other: type[BaseException]) -> type[Error]:
    """The class that is both. Raises TypeError where Python cannot make one."""
    if issubclass(ours, other) and issubclass(other, Error):
        return ours
    bases = (*(ours.__bases__ if _is_combined(ours) else (ours,)), other)
    if bases not in _classes:
        namespace = {
            "__module__": other.__module__,
            "__qualname__": other.__qualname__,
            "__reduce__": _reduce_error,
        }
        foreign = {} if issubclass(other, Error) else {"__new__": _new, "__str__": _text}
        usual: type = type(other)
        make = _metaclass(usual)
        _classes.setdefault(bases, make(other.__name__, bases, namespace | foreign))
    combined: type[Error] = _classes[bases]
    return combined


def from_bases(*bases: Any) -> type[Error]:
    """Stored pickles name this function."""
    combined: type[Error] = reduce(combine, bases)
    return combined


def restore_from_bases(bases: tuple[type, ...], args: tuple[object, ...]) -> Any:
    """Stored pickles name this function."""
    return restore(from_bases(*bases), args)


def _reduce_error(error: Error) -> tuple[Any, ...]:
    # cloudpickle would copy the class itself, and the copy would not pickle again.
    usual = Error.__reduce__(error)
    if not _is_combined(type(error)):
        return usual
    return restore_from_bases, (type(error).__bases__, error.args), *usual[2:]


def _is_combined(cls: type) -> bool:
    return _classes.get(cls.__bases__) is cls


@cache
def _metaclass(base: type) -> Any:
    # Pickle would look the class up by its name, and find the framework's. PyTorch's DataLoader
    # pickles the class itself, and hangs if it cannot.
    made = type("Combined", (base,), {"mro": _without_new_builtins})
    copyreg.pickle(made, _reduce)
    return made


def _without_new_builtins(cls: type) -> list[type]:
    """`except` goes by this list, so `except MemoryError` takes only what it took with no guard."""
    ancestors, other = type.mro(cls), cls.__bases__[-1]
    if issubclass(other, Error) or vars(cls).get("__reduce__") is not _reduce_error:
        return ancestors
    return [
        each
        for each in ancestors
        if each is cls or each.__module__ != "builtins" or issubclass(other, each)
    ]


def _reduce(cls: Any) -> Any:
    return (from_bases, cls.__bases__) if _is_combined(cls) else cls.__qualname__


# A framework's own __new__ and __str__ may need more than the one string that we promise to take.
def _new(cls: type[Error], *args: object) -> Any:
    return restore(cls, args)


def _text(error: Error) -> str:
    text = original_text(error)
    return BaseException.__str__(error) if text is None else text


def __getattr__(name: str) -> type[Error]:
    """Pickles of 0.1 name a class by its bases, as in "CudaError+torch:AcceleratorError"."""
    if "+" not in name:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pkgutil import resolve_name

    paths = name.replace("/", ".").split("+")
    return from_bases(*(resolve_name(path if ":" in path else f"enforce:{path}") for path in paths))
