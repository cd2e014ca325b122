"""What `retry`, `shrink_on_oom` and `map_batches` share: when to go on, and how to clean up."""

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from enforce._base.callables import is_async
from enforce._base.chains import walk
from enforce._base.log import best_effort
from enforce._base.taxonomy import Kind, Recovery
from enforce._base.text import shorten, text_of
from enforce._errors import headline
from enforce._raising.adoption import adopt, annotate, gather_late, raise_instead
from enforce._raising.finding import error_behind, holds_for_every_failure
from enforce._raising.memory_evidence import Pause
from enforce._raising.reporting import log_error
from enforce._recovery.freeing import collect_garbage, empty_caches
from enforce._recovery.streams import stream_in

On = type[Exception] | tuple[type[Exception], ...] | Callable[[Any], object]
BeforeRetry = Callable[[Any, int], object]

_LONGEST_LOGGED_ERROR = 300
_NOTHING_AWAITS_THE_HOOK = "an async before_retry needs an async function to await it"
_NOT_REPEATED = (
    "{} was not called again, since the failed attempt may have used up part of the {} that it "
    "was given. Pass the data itself, such as a list or a path, or rewind it in before_retry."
)


def is_retryable(exception: BaseException) -> bool:
    """Return whether an exception is a GPU failure that may pass if the call is repeated.

    Args:
        exception: One of enforce's or a framework's. One that wraps a GPU failure is judged by that
            failure, and a group is retryable if each member is.

    Raises:
        TypeError: The argument is not an exception.
    """
    if not isinstance(exception, BaseException):
        raise TypeError(f"is_retryable takes an exception, not {type(exception).__name__}")
    return holds_for_every_failure(exception, lambda error: error.retryable)


class Rules:
    """The `on` and `before_retry` arguments, checked."""

    def __init__(
        self, on: On | None, before_retry: BeforeRetry | None, default: Callable[[Any], bool]
    ) -> None:
        self.before_retry = before_retry
        self.accepts: Callable[[Exception], object]
        if isinstance(on, type | tuple):
            classes: tuple[Any, ...] = on if isinstance(on, tuple) else (on,)
            if not classes or not all(
                isinstance(c, type) and issubclass(c, Exception) for c in classes
            ):
                raise TypeError(f"on must name subclasses of Exception, not {on!r}")
            self.accepts = lambda exception: isinstance(exception, classes)
        elif on is None or (callable(on) and not is_async(on)):
            self.accepts = on or default
        else:
            raise TypeError(f"on must be an exception class, a tuple or a predicate, not {on!r}")
        if before_retry is not None and not callable(before_retry):
            raise TypeError(f"before_retry must be a function, not {before_retry!r}")

    def refuse_async_hook(self) -> None:
        if is_async(self.before_retry):
            raise TypeError(_NOTHING_AWAITS_THE_HOOK)


class Attempts(ABC):
    """The attempts at one call. After a failure, call `goes_on`, then outside the handler
    `prepare`. However they end, end the `pause`.
    """

    def __init__(self, rules: Rules, name: str) -> None:
        self._rules, self._name = rules, name
        self.made = 0
        self.pause = Pause()
        self.delay = 0.0
        self.may_give_up_late = False
        self._plan = self._dropped_traceback = ""
        self._failures: list[BaseException] = []

    @abstractmethod
    def plan_next(self) -> str | None:
        """Get ready for another attempt and say what it will be, or give None if there is none."""

    def goes_on(self, exception: Exception, function: Callable[..., Any], *given: object) -> bool:
        """Whether to try again. If not, the caller re-raises, or this raises the adopted form.

        `given` holds the arguments with which `function` has failed.
        """
        __tracebackhide__ = True
        self.made += 1
        failure = adopt(exception)
        self.pause.end()
        assert isinstance(failure, Exception)
        wanted = not _is_beyond_retrying(failure) and self._rules.accepts(failure)
        if wanted and (plan := self.plan_next()) and self._can_repeat(failure, function, given):
            self._plan, self._failures = plan, [exception, failure]
            return True
        if self.made > 1:
            gather_late(failure)
        if wanted or self.made > 1:
            self._note_attempts(failure)
        if failure is not exception:
            try:
                raise_instead(failure)
            finally:
                del failure  # or this frame would tie it to its own traceback
        return False

    def _can_repeat(self, failure: Exception, function: Callable[..., Any], given: object) -> bool:
        if self._rules.before_retry is not None:
            return True
        with best_effort("looking at a call's arguments"):
            stream = stream_in(given, function, inspect.unwrap(function))
            if stream is None:
                return True
            note = _NOT_REPEATED.format(self._name, stream.__name__)
            notes = vars(failure).setdefault("__notes__", [])  # a frozen class refuses `add_note`
            notes += [] if note in notes else [note]
        return False

    def is_out_of_time(self, after: float = 0.0) -> bool:
        return False

    def give_up_if_late(self, wait: float = 0.0) -> None:
        """Raise the last failure after all, if the next attempt would start too late."""
        __tracebackhide__ = True
        if self.is_out_of_time(after=wait):
            self._note_attempts(self._failures[-1])
            with best_effort("adding a note"):
                self._failures[-1].add_note(f"The last attempt was:\n{self._dropped_traceback}")
            raise self._failures.pop()

    def _note_attempts(self, failure: BaseException) -> None:
        if not annotate(failure, attempts=self.made):
            with best_effort("adding a note"):
                failure.add_note(f"attempts: {self.made}")

    def prepare_at_once(self) -> None:
        """`prepare`, where nothing can be awaited."""
        __tracebackhide__ = True
        if inspect.iscoroutine(outcome := self.prepare()):
            outcome.close()
            raise TypeError(_NOTHING_AWAITS_THE_HOOK) from self._failures.pop()

    def prepare(self) -> object:
        """Free what the failed attempt held. Gives what `before_retry` returned."""
        self.pause.begin()
        failure, failures, self._failures = self._failures[-1], self._failures, self._failures[-1:]
        error = error_behind(failure)
        said = headline(error) if error else f"{type(failure).__name__}: {text_of(failure)}"
        log_error(
            "warning",
            "%s: attempt %d failed, %s: %s",
            self._name,
            self.made,
            self._plan,
            shorten(said.partition("\n")[0], _LONGEST_LOGGED_ERROR),
            error=error,
        )
        if self.may_give_up_late:
            with best_effort("keeping a traceback as text"):
                from traceback import format_exception

                self._dropped_traceback = "".join(format_exception(failure)).rstrip()
        # The traceback holds the failed attempt's buffers, so drop it before emptying caches.
        _drop_frames(failures)
        out_of_memory = error is not None and error.kind is Kind.out_of_memory
        if out_of_memory:
            collect_garbage(self._name, error.device if error else None)
            empty_caches()
        if self._rules.before_retry is None:
            return None
        outer = sys.exception()
        try:
            outcome = self._rules.before_retry(failure, self.made)
        except BaseException as problem:
            if problem is not failure and problem.__context__ is outer:
                problem.__context__ = failure
            raise
        if out_of_memory:
            empty_caches()  # what the hook has let go of, such as gradients
        return outcome


def _is_beyond_retrying(exception: BaseException) -> bool:
    return any(
        error.fatal or (error.rank is not None and error.recovery is Recovery.new_communicator)
        for error in filter(None, map(error_behind, walk(exception)))
    )


def _drop_frames(failures: list[BaseException]) -> None:
    # What the caller was already handling is in the chain too, and is not ours to touch.
    outer = set(map(id, walk(sys.exception(), contexts=True)))
    for failure in failures:
        for each in walk(failure, contexts=True, stop_at=lambda each: id(each) in outer):
            if id(each) not in outer:
                for link in ("__traceback__", "__cause__", "__context__"):
                    object.__setattr__(each, link, None)  # a frozen class refuses `=`
