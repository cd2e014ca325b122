"""The roots of the error tree, and the few operations that change an error."""

from collections.abc import Callable
from types import MemberDescriptorType
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack

from enforce._base.memory import Memory
from enforce._base.message import ADVICE, UNLISTED_NAME, format_rows, name_device
from enforce._base.state import Basis, Labelling, State, take_stored, to_stored
from enforce._base.taxonomy import FATAL, RETRYABLE, Kind, Recovery

RECORD_FORMAT = 1

_E = TypeVar("_E", bound="Error")
CIRCUMSTANCES: dict[str, Any] = {
    "host": str,
    "pid": int,
    "time": int | float,
    "device": int,
    "kernel": str,
    "memory": Memory,
}
# The message has none of these, but for the host of a device.
_UNSHOWN = {"host", "pid", "time", "device"}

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


class Fields(TypedDict, total=False):
    """What can be set on one error. Its kind is its class's."""

    recovery: Recovery
    library: str | None
    status_name: str | None
    code: int | None
    summary: str
    hint: str | None
    call: str | None
    location: Location | None
    detail: str | None
    attempts: int | None
    backtrace: str | None
    labels: tuple[str, ...]
    rank: int | None
    host: str | None
    pid: int | None
    time: float | None
    device: int | None
    kernel: str | None
    memory: Memory | None


class Error(Exception):
    """A failed GPU call or precondition: what failed, where, why, and what can help.

    A field that is not known is None.

    Attributes:
        kind: What went wrong, as a `Kind`.
        recovery: What can help, as a `Recovery`.
        library: Whose status it is, such as "cublas".
        status_name: The vendor's name for the status.
        code: The vendor's number for the status.
        summary: What the failure means, in a sentence.
        hint: The next thing to try.
        call: The call as it was written.
        location: The `file`, `line` and `function` of the call.
        detail: The caller's own text, and then the vendor's.
        attempts: How many calls a retry made.
        backtrace: The C++ stack, if `ENFORCE_BACKTRACE=1` is set.
        labels: The labels of the guards around the call, the outermost first.
        rank: The rank that failed, under a distributed guard.
        host: The machine on which it failed.
        pid: The process in which it failed.
        time: When it failed, in seconds since the epoch.
        device: The failing thread's current device.
        kernel: The kernel, if the failure names one.
        memory: Who held the card's memory, if that ran out.
    """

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
    host: str | None = None
    pid: int | None = None
    time: float | None = None
    device: int | None = None
    kernel: str | None = None
    memory: Memory | None = None

    _enforce_state = State()  # shared until `_own_state` is asked for

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__module__ in _EXPORTED_MODULES:
            cls.__module__ = "enforce"

    def __init__(self, *args: object) -> None:
        self.args = args
        if not args:
            _own_state(self).is_composed = True
            _reword(self)

    @property
    def retryable(self) -> bool:
        """Whether the same call may succeed if it is made again."""
        return self.recovery in RETRYABLE

    @property
    def fatal(self) -> bool:
        """Whether this process's GPU context is lost."""
        return self.recovery in FATAL

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as data that `json.dumps` takes. It never raises."""
        known = {name: _circumstance(self, name) for name in CIRCUMSTANCES}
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
            **known,
            "memory": known["memory"] and known["memory"].to_dict(),
            "follows": self._enforce_state.follows,
            "message": str(self),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        attributes = vars(self) | slot_values(self) | to_stored(self._enforce_state)
        attributes.pop("_enforce_state", None)
        return restore, (type(self), self.args), attributes

    def __setstate__(self, stored: dict[str, Any] | None) -> None:
        attributes = dict(stored or {})
        self._enforce_state = take_stored(attributes)
        _set_attributes(self, attributes)


class Declaration(TypedDict, total=False):
    """The keywords of a class statement that declares a library, or one of its statuses."""

    library: str
    status_type: type | str | tuple[type | str, ...] | None
    success: object
    _facts: Any

    status_name: str | None
    code: object
    aliases: tuple[str, ...]
    old_code: int | None  # its number in an older release, under its first alias if it has one
    same_as: "type[GpuError] | None"  # another library's equivalent, which lends what is left out


class GpuError(Error, RuntimeError):
    """A failure of the GPU, its driver or one of its libraries.

    A class statement declares a library, and then each of its statuses::

        class PoolError(GpuError, library="pool", status_type=PoolStatus, success=0): ...
        class PoolFullError(PoolError, OutOfMemoryError, status_name="POOL_FULL", code=3): ...
    """

    def __init_subclass__(cls, **keywords: Unpack[Declaration]) -> None:
        others = {name: value for name, value in keywords.items() if name not in _KEYWORDS}
        super().__init_subclass__(**others)
        if len(others) < len(keywords):
            _declare(cls, keywords)


_KEYWORDS = Declaration.__optional_keys__
_declare: Callable[[type[GpuError], Declaration], None]


def on_declaration(declare: Callable[[type[GpuError], Declaration], None]) -> None:
    """The catalog is built on this module, and says here what reads a class statement."""
    global _declare
    _declare = declare


class CheckError(Error):
    """A failed precondition."""

    kind = Kind.precondition
    recovery = Recovery.fix_call


class GpuWarning(RuntimeWarning):
    """A failure in clean-up code, where raising would hide another error.

    Attributes:
        error: The error that would have been raised.
    """

    __module__ = "enforce"

    def __init__(self, error: Error | str) -> None:
        super().__init__(str(error))
        self.error = error if isinstance(error, Error) else GpuError(error)


def compose(cls: type[_E], /, **fields: Unpack[Fields]) -> _E:
    """Build an error whose message is made from its fields."""
    error: _E = restore(cls, ())
    error._enforce_state = state = State()
    state.is_composed = True
    vars(error).update(fields)
    error.args = (report(error),)
    return error


def amend(error: Error, /, **fields: Unpack[Fields]) -> None:
    """Set fields, and bring the message, or an adopted error's note, in line with them."""
    vars(error).update(fields)
    if not (_UNSHOWN.issuperset(fields) and error.device is None and is_in_our_words(error)):
        _reword(error)


def set_follows(error: Error, earlier: str | None) -> None:
    """Say which fatal error came before this one."""
    _own_state(error).follows = earlier
    _reword(error)


def keep_message(error: Error, message: str) -> None:
    """Give the error a message that its fields cannot make again."""
    error.args, _own_state(error).is_composed = (message,), False


def keep_original_text(adopted: Error, text: str) -> None:
    """Leave an adopted exception its framework's text, and put our rows in a note."""
    adopted._enforce_state = state = adopted._enforce_state.copy()
    state.given_text, state.note = text, ""


def original_text(error: Error) -> str | None:
    """The framework's text, if this is an adopted exception."""
    return None if error._enforce_state.note is None else error._enforce_state.given_text


def is_in_our_words(error: Error) -> bool:
    """Whether its message says no more than its fields do."""
    return error._enforce_state.is_composed and error._enforce_state.given_text is None


def shows_hint(error: Error) -> bool:
    return error._enforce_state.is_composed


def is_announced(error: Error) -> bool:
    return error._enforce_state.is_announced


def mark_announced(error: Error) -> None:
    """From now on, raising it says nothing new about this process's GPU context."""
    _own_state(error).is_announced = True


def basis_of(error: Error) -> Basis:
    return error._enforce_state.basis


def is_a_gpu_packages(error: Error) -> bool:
    return error._enforce_state.is_a_gpu_packages


def set_basis(error: Error, basis: Basis, *, by_a_gpu_package: bool) -> None:
    state = _own_state(error)
    state.basis, state.is_a_gpu_packages = basis, by_a_gpu_package


def is_seen(error: Error) -> bool:
    return error._enforce_state.is_seen


def mark_seen(error: Error) -> None:
    _own_state(error).is_seen = True


def is_injected(error: Error) -> bool:
    return injection_of(error) is not None


def injection_of(error: Error) -> object:
    return error._enforce_state.injection


def mark_injected(error: Error, injection: object) -> None:
    _own_state(error).injection = injection


def share_history(error: Error, earlier: Error) -> None:
    """The two are one failure, which is announced and seen once."""
    state, was = _own_state(error), earlier._enforce_state
    state.is_announced, state.is_seen = was.is_announced, was.is_seen
    state.injection = was.injection


def copy_of(error: _E) -> _E:
    """The same failure in another object, with no traceback."""
    twin: _E = restore(type(error), error.args)
    _set_attributes(twin, vars(error) | slot_values(error))
    twin._enforce_state = error._enforce_state.copy()
    if hasattr(error, "__notes__"):
        twin.__notes__ = list(error.__notes__)
    return twin


def maker(error: Error) -> object:
    return error._enforce_state.maker and error._enforce_state.maker()


def set_maker(error: Error, reference: Callable[[], object]) -> None:
    _own_state(error).maker = reference


def labellings(error: Error) -> tuple[Labelling, ...]:
    return error._enforce_state.labellings


def set_labellings(error: Error, records: tuple[Labelling, ...]) -> None:
    _own_state(error).labellings = records


def add_label(error: Error, label: str, inner: tuple[str, ...], labelling: Labelling) -> None:
    """`inner` is what is to stay of the labels that it has."""
    kept = error._enforce_state.labellings if inner == error.labels else ()
    _own_state(error).labellings = (labelling, *kept)
    amend(error, labels=(label, *inner))


def title(error: Error) -> str:
    """Such as "cudaErrorInvalidValue (cuda 1)"."""
    if error.code is None:
        return f"{error.kind} ({error.library or 'enforce'})"
    return f"{error.status_name or UNLISTED_NAME} ({error.library} {error.code})"


def headline(error: Error) -> str:
    return f"{title(error)}: {error.summary}"


def _circumstance(error: Error, name: str) -> Any:
    # A subclass, or an adopted exception, may have something else of its own by this name.
    value = getattr(error, name)
    return value if isinstance(value, CIRCUMSTANCES[name]) else None


def _set_attributes(error: Error, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        if isinstance(getattr(type(error), name, None), MemberDescriptorType):
            setattr(error, name, value)
        else:  # past any property, which may be read-only
            vars(error)[name] = value


def _own_state(error: Error) -> State:
    if error._enforce_state is Error._enforce_state:
        error._enforce_state = State()
    return error._enforce_state


def _reword(error: Error) -> None:
    state = _own_state(error)
    if state.note is not None:
        others = [note for note in getattr(error, "__notes__", ()) if note != state.note]
        error.__notes__ = [*others, report(error)]
        state.note = error.__notes__[-1]
    elif state.is_composed:
        error.args = (report(error),)
    else:
        given = str(error) if state.given_text is None else state.given_text
        state.given_text = given
        error.args = ("\n".join([given, *_rows(error)]),)


def report(error: Error) -> str:
    """The headline and rows, whoever worded the message."""
    origin = "" if error.rank is None else f" [rank {error.rank}]"
    return "\n".join([headline(error) + origin, *_rows(error)])


def _rows(error: Error) -> list[str]:
    is_composed = error._enforce_state.is_composed
    advises = is_composed and isinstance(error, GpuError)
    return format_rows(
        [
            ("call", error.call),
            ("at", error.location),
            ("kernel", None if error.kernel is None else _circumstance(error, "kernel")),
            ("on", None if error.device is None else _place_of(error)),
            ("during", " > ".join(error.labels)),
            ("rank", None if is_composed else error.rank),
            ("detail", error.detail),
            ("memory", None if error.memory is None else _circumstance(error, "memory")),
            ("attempts", error.attempts),
            ("follows", error._enforce_state.follows),
            ("recovery", ADVICE[error.recovery] if advises else None),
            ("hint", error.hint if is_composed else None),
            ("stack", error.backtrace),
        ]
    )


def _place_of(error: Error) -> str | None:
    return name_device(_circumstance(error, "device"), _circumstance(error, "host"))


def restore(cls: type[Any], args: tuple[object, ...]) -> Any:
    """Make an exception without its class's constructor. Stored pickles name this function."""
    layout = cls
    # A combined class may have the name of a builtin.
    while layout.__module__ != "builtins" or issubclass(layout, Error):
        layout = layout.__base__ or BaseException
    error = layout.__new__(cls)  # type: ignore[call-overload]
    object.__setattr__(error, "args", args)  # which a frozen class would refuse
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
