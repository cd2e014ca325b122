"""What an error knows of itself beside its fields. Only `_errors.py` reads or changes it."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import Any, NamedTuple


class Labelling(NamedTuple):
    """Where an error got one of its labels."""

    runner: Callable[[], object]  # a weak reference to the task or thread
    depth: int  # how long the traceback was
    place: tuple[str, int] | None  # and its outermost function and instruction
    is_common: bool = False  # whether it had the label before a future handed it out


class Basis(IntEnum):
    """What says that an error happened."""

    mention = auto()  # the words occur, which is never a failure by itself
    wording = auto()  # an emitter's own form of a failure
    status = auto()  # a typed code


class State:
    is_composed: bool = False  # whether the message is made from the fields
    given_text: str | None = None  # the text, if someone else worded it
    note: str | None = None  # the note that holds an adopted error's rows
    follows: str | None = None  # which fatal error came before this one
    is_announced: bool = False  # whether it has been raised, here or in the process it came from
    # The rest is true of this process alone, and is not stored.
    basis: Basis = Basis.status
    is_a_gpu_packages: bool = False  # whether one raised the wording
    is_seen: bool = False  # whether the hooks have had it
    injection: object = None  # what a test's injection knows it by, and its copies too
    maker: Callable[[], object] | None = None  # the task or thread that first raised it, weakly
    labellings: tuple[Labelling, ...] = ()  # the latest first, as the labels are

    def copy(self) -> "State":
        twin = State()
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        # Some task queues pickle an exception's attributes themselves.
        return take_stored, (to_stored(self),)


# Format 1 of a pickle has each as an attribute of its own.
_STORED_NAMES = {
    "is_composed": "_composed",
    "given_text": "_given_text",
    "note": "_note",
    "follows": "_follows",
    "is_announced": "_announced",
}


def to_stored(state: State) -> dict[str, Any]:
    return {stored: getattr(state, name) for name, stored in _STORED_NAMES.items()}


def take_stored(attributes: dict[str, Any]) -> State:
    """The state in a pickle's attributes, which lose it."""
    state = State()
    for name, stored in _STORED_NAMES.items():
        if stored in attributes:
            setattr(state, name, attributes.pop(stored))
    return state
