"""`@retry`: the same call again, after a growing wait."""

import os
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, overload

from enforce._checks.checkpoint import names_of
from enforce._recovery import arguments
from enforce._recovery.arguments import Seconds
from enforce._recovery.attempts import BeforeRetry, On, Rules, is_retryable
from enforce._recovery.wrapping import CallAttempts, check_repeatable, wrap

_F = TypeVar("_F", bound=Callable[..., Any])

# Set by the `instant_retries` fixture.
instant = False


class _Policy(NamedTuple):
    attempts: int
    wait: float
    max_wait: float
    timeout: float | None


class _Backoff(CallAttempts):
    def __init__(self, rules: Rules, name: str, policy: _Policy) -> None:
        super().__init__(rules, name)
        self._policy = policy
        self._ceiling = min(policy.wait, policy.max_wait)
        self.may_give_up_late = policy.timeout is not None
        self._deadline = policy.timeout and time.monotonic() + policy.timeout

    def plan_next(self) -> str | None:
        # The system's generator, so that a seeded program's own numbers stay as they were.
        jitter = 0.5 + int.from_bytes(os.urandom(2)) / 2**17
        self.delay = 0.0 if instant else self._ceiling * jitter
        self._ceiling = min(self._ceiling * 2, self._policy.max_wait)
        if self.made >= self._policy.attempts or self.is_out_of_time(after=self.delay):
            return None
        return f"trying again in {self.delay:.2f} s"

    def is_out_of_time(self, after: float = 0.0) -> bool:
        return self._deadline is not None and time.monotonic() + after >= self._deadline


@overload
def retry(
    function: _F,
    /,
    *,
    attempts: int = 5,
    wait: Seconds = 0.1,
    max_wait: Seconds = 10.0,
    timeout: Seconds | None = None,
    on: On | None = None,
    before_retry: BeforeRetry | None = None,
) -> _F: ...
@overload
def retry(
    *,
    attempts: int = 5,
    wait: Seconds = 0.1,
    max_wait: Seconds = 10.0,
    timeout: Seconds | None = None,
    on: On | None = None,
    before_retry: BeforeRetry | None = None,
) -> Callable[[_F], _F]: ...
def retry(
    function: Any = None,
    /,
    *,
    attempts: int = 5,
    wait: Seconds = 0.1,
    max_wait: Seconds = 10.0,
    timeout: Seconds | None = None,
    on: On | None = None,
    before_retry: BeforeRetry | None = None,
) -> Any:
    """Decorate a function so that it is called again after a failure that may pass.

    A fatal error is never retried. The function must be safe to repeat.

    Args:
        function: The function, when the decorator is written with no parentheses.
        attempts: The most calls to make, counting the first.
        wait: The first wait, in seconds or as a `timedelta`. Each wait is twice the last, and is
            then cut by up to half at random.
        max_wait: The longest wait.
        timeout: No attempt starts later than this after the first. A running one is not stopped.
        on: Which failures to try again after, in place of the usual ones: an exception class, a
            tuple of them, or a function that takes the exception.
        before_retry: Called as `before_retry(error, attempt)` before each new attempt, to undo
            half-done work.

    Raises:
        GpuError: From the decorated function: the last attempt's error, as it was raised.
        TypeError: An argument has the wrong type, or the function is a generator.
        ValueError: `attempts` is below 1, a time is negative or not finite, or `timeout` is 0.
    """
    policy = _Policy(
        arguments.count("attempts", attempts),
        arguments.seconds("wait", wait),
        arguments.seconds("max_wait", max_wait),
        None if timeout is None else arguments.seconds("timeout", timeout, positive=True),
    )
    rules = Rules(on, before_retry, is_retryable)

    def decorate(function: _F) -> _F:
        check_repeatable(function, "retry")
        name = names_of(function)[1]
        return wrap(
            function,
            rules,
            lambda args, kwargs: _Backoff(rules, name, policy),
            begin_first=timeout is not None,
        )

    return decorate if function is None else decorate(function)
