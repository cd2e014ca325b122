"""The roots of the error tree, with the fields and message that every error has."""

from types import MemberDescriptorType
from typing import Any, ClassVar, NamedTuple, Self

from enforce._base.message import ADVICE, UNLISTED_NAME, format_rows
from enforce._base.taxonomy import FATAL, RETRYABLE, Kind, Recovery

RECORD_FORMAT = 1

# Tracebacks and stored pickles name these modules' classes by their public path.
_EXPORTED_MODULES = frozenset({__name__, "enforce._catalog.kinds", "enforce._catalog.libraries"})


class Location(NamedTuple):
    """A place in the user's source."""

    file: str
    line: int
    function: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}"
        return f"{place} in {self.function}" if self.function else place


class Error(Exception):
    """A failed GPU call or precondition: what failed, where, why, and what can help."""

    __module__ = "enforce"

    kind: Kind = Kind.internal
    recovery: Recovery = Recovery.fix_setup
    library: str | None = None
    status_name: str | None = None
    code: int | None = None
    summary: str = "The operation failed."
    hint: str | None = None
    call: str | None = None
    location: Location | None = None
    detail: str | None = None
    attempts: int | None = None
    backtrace: str | None = None
    labels: tuple[str, ...] = ()
    rank: int | None = None

    # Which fatal error came before this one.
    _follows: str | None = None
    # The text of an error that someone else worded: built from a string, or adopted.
    _given_text: str | None = None
    # The note that holds an adopted error's rows.
    _note: str | None = None
    # Whether the message is made from the fields.
    _composed = False
    # Whether it has been weighed as the first fatal error, here or in the process it came from.
    _announced = False

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__module__ in _EXPORTED_MODULES:
            cls.__module__ = "enforce"

    def __init__(self, *args: object) -> None:
        self.args = args
        if not args:
            self._update(_composed=True)

    @property
    def retryable(self) -> bool:
        """Whether the same call may succeed if it is made again."""
        return self.recovery in RETRYABLE

    @property
    def fatal(self) -> bool:
        """Whether this process's GPU context is lost."""
        return self.recovery in FATAL

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON-ready data."""
        return {
            "format": RECORD_FORMAT,
            "kind": str(self.kind),
            "recovery": str(self.recovery),
            "retryable": self.retryable,
            "fatal": self.fatal,
            "library": self.library,
            "status_name": self.status_name,
            "code": self.code,
            "summary": self.summary,
            "hint": self.hint,
            "call": self.call,
            "location": self.location and self.location._asdict(),
            "detail": self.detail,
            "attempts": self.attempts,
            "backtrace": self.backtrace,
            "labels": list(self.labels),
            "rank": self.rank,
            "follows": self._follows,
            "message": str(self),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (type(self), self.args), vars(self) | slot_values(self)

    @classmethod
    def _create(cls, **fields: Any) -> Self:
        """Build an error whose message is composed from its fields."""
        error: Self = restore(cls, ())
        error._update(_composed=True, **fields)
        return error

    def _update(self, **fields: Any) -> None:
        """Set fields, and bring the message, or an adopted error's note, in line with them."""
        vars(self).update(fields)
        if self._note is not None:
            others = [note for note in getattr(self, "__notes__", ()) if note != self._note]
            self._note = self._report()
            self.__notes__ = [*others, self._note]
        elif self._composed:
            self.args = (self._report(),)
        else:
            if self._given_text is None:
                self._given_text = str(self)
            self.args = ("\n".join([self._given_text, *format_rows(self._rows())]),)

    def _report(self) -> str:
        origin = "" if self.rank is None else f" [rank {self.rank}]"
        return "\n".join([self._headline() + origin, *format_rows(self._rows())])

    def _headline(self) -> str:
        return f"{self._title()}: {self.summary}"

    def _title(self) -> str:
        if self.code is None:
            return f"{self.kind} ({self.library or 'enforce'})"
        return f"{self.status_name or UNLISTED_NAME} ({self.library} {self.code})"

    def _rows(self) -> list[tuple[str, object]]:
        advises = self._composed and isinstance(self, GpuError)
        return [
            ("call", self.call),
            ("at", self.location),
            ("during", " > ".join(self.labels)),
            ("rank", None if self._composed else self.rank),
            ("detail", self.detail),
            ("attempts", self.attempts),
            ("follows", self._follows),
            ("recovery", ADVICE[self.recovery] if advises else None),
            ("hint", self.hint if self._composed else None),
            ("stack", self.backtrace),
        ]


class GpuError(Error, RuntimeError):
    """A failure of the GPU, its driver or one of its libraries."""

    _aliases: ClassVar[tuple[str, ...]] = ()
    _old_code: ClassVar[int | None] = None
    _same_as: ClassVar["type[GpuError] | None"] = None

    def __init_subclass__(
        cls,
        *,
        status_name: str | None = None,
        code: int | None = None,
        aliases: tuple[str, ...] = (),
        old_code: int | None = None,
        same_as: "type[GpuError] | None" = None,
        **keywords: Any,
    ) -> None:
        """Declare a catalog entry.

        `old_code` is the status's number in cuDNN 8, where its name was the first alias, if it has
        one. `same_as` is another library's equivalent, which lends what this entry leaves out.
        """
        super().__init_subclass__(**keywords)
        if status_name is None:
            return
        cls.status_name, cls.code = status_name, code
        cls._aliases, cls._old_code, cls._same_as = aliases, old_code, same_as
        if same_as is not None:
            for field in {"summary", "hint", "recovery"} - vars(cls).keys():
                setattr(cls, field, getattr(same_as, field))
        # `python -OO` strips docstrings, which leaves the kind's summary.
        if cls.__doc__:
            cls.summary = cls.__doc__

    @classmethod
    def _name_at(cls, code: int) -> str | None:
        """The status's name in the release that gave it this number."""
        return cls._aliases[0] if code == cls._old_code and cls._aliases else cls.status_name


class CheckError(Error):
    """A failed precondition."""

    kind = Kind.precondition
    recovery = Recovery.fix_call


class GpuWarning(RuntimeWarning):
    """A failure in clean-up code, where raising would hide another error."""

    __module__ = "enforce"

    def __init__(self, error: Error | str) -> None:
        super().__init__(str(error))
        self.error = error if isinstance(error, Error) else GpuError(error)


def restore(cls: type[Any], args: tuple[object, ...]) -> Any:
    """Make an exception without its class's constructor. Stored pickles name this function."""
    layout = cls
    while layout.__module__ != "builtins":
        layout = layout.__base__ or BaseException
    error = layout.__new__(cls)  # type: ignore[call-overload]
    error.args = args
    return error


def slot_values(exception: BaseException) -> dict[str, object]:
    """The attributes that an exception keeps outside its __dict__, such as OSError's errno."""
    return {
        name: getattr(exception, name)
        for cls in type(exception).__mro__
        for name, member in vars(cls).items()
        if isinstance(member, MemberDescriptorType)
        and not name.startswith("__")
        and hasattr(exception, name)
    }
