"""Reading a call's result as a status and its values, and making the error for a failure."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

from enforce import _native
from enforce._base.message import join_present
from enforce._base.text import show_value, text_from
from enforce._catalog.lookup import (
    choose_library,
    error_for_code,
    find_library,
    status_code,
)
from enforce._catalog.registry import ZERO_SUCCEEDS, Library
from enforce._catalog.status_types import library_of_type
from enforce._errors import GpuError
from enforce._frameworks import last_error


class Outcome(NamedTuple):
    library: Library
    code: int
    status: object
    values: tuple[object, ...]
    succeeded: bool

    def unwrap(self) -> Any:
        return self.values[0] if len(self.values) == 1 else self.values or None

    def dismiss(self, api: object = None) -> None:
        """Take the failure out of its runtime's last-error slot."""
        last_error.clear(self.library, self.code, self.status, api)

    def error(
        self,
        function: str | None = None,
        detail: Callable[[], object] | None = None,
        api: object = None,
        **fields: Any,
    ) -> GpuError:
        # The vendor's text comes first, since any other call of the library may replace it.
        vendors = last_error.detail(self.library, self.code, _native.take_errno(), function)
        self.dismiss(api)
        text = join_present("\n", text_from(detail), vendors) if detail else vendors
        return error_for_code(self.library.name, self.code, detail=text, **fields)


def split(result: object) -> tuple[object, tuple[object, ...]]:
    return (result[0], result[1:]) if isinstance(result, tuple) and result else (result, ())


def is_typed_status(result: object) -> bool:
    status, _ = split(result)
    cls: type = type(status)
    return library_of_type(cls) is not None


def read(result: object, library: str | None) -> Outcome:
    given = None if library is None else find_library(library)
    status, values = split(result)
    if isinstance(status, bool):
        raise TypeError("a bool is not a GPU status: check a condition with enforce.require")
    if not isinstance(status, (int, Integral)) and not is_typed_status(status):
        advice = ". Call it, and check what it returns" if callable(result) else ""
        raise TypeError(
            "expected a GPU status or a (status, *values) tuple, "
            f"got {type(result).__name__}: {show_value(result)}{advice}"
        )
    chosen, code = choose_library(status, given), status_code(status)
    outcome = Outcome(chosen, code, status, values, chosen.succeeded(code))
    if given is not None and given.succeeded(0):
        ZERO_SUCCEEDS.add(given.name)
    if outcome.succeeded and is_typed_status(status):
        _native.remember_success(status)
    return outcome
