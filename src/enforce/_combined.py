"""Classes made on demand from two others: a library and a kind, or ours and a framework's.

Each is importable from here by a name that spells out its bases, so it pickles into a process
that has never made it.
"""

from typing import Any

from enforce._errors import Error, original_text, restore

_classes: dict[tuple[type, ...], Any] = {}


def combine(ours: type[Error], other: type[BaseException]) -> type[Error]:
    """The class that is both. Raises TypeError where Python cannot make one."""
    if issubclass(ours, other):
        return ours
    bases = (*(ours.__bases__ if ours.__module__ == __name__ else (ours,)), other)
    if bases not in _classes:
        namespace = {"__module__": __name__, "__qualname__": "+".join(map(_spell, bases))}
        foreign = {} if issubclass(other, Error) else {"__new__": _new, "__str__": _text}
        _classes.setdefault(bases, type(other.__name__, bases, namespace | foreign))
    combined: type[Error] = _classes[bases]
    return combined


# A framework's own __new__ and __str__ may need more than the one string that we promise to take.
def _new(cls: type[Error], *args: object) -> Any:
    return restore(cls, args)


def _text(error: Error) -> str:
    text = original_text(error)
    return BaseException.__str__(error) if text is None else text


def _spell(cls: type) -> str:
    # Pickle reads a dot in a class's name as a step to an attribute.
    module = "" if cls.__module__ == "enforce" else f"{cls.__module__}:"
    return f"{module}{cls.__qualname__}".replace(".", "/")


def __getattr__(name: str) -> type[Error]:
    if "+" not in name:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from functools import reduce
    from pkgutil import resolve_name

    paths = name.replace("/", ".").split("+")
    bases = [resolve_name(path if ":" in path else f"enforce:{path}") for path in paths]
    combined: type[Error] = reduce(combine, bases)
    return combined
