"""The failure that a rule's report, an exception, a signal or an exit code stands for."""

import re
import signal as signals
from functools import lru_cache

from enforce._base.taxonomy import RETRYABLE, Kind
from enforce._base.text import shorten
from enforce._classify.causes import Action, Cause, Standing
from enforce._classify.reports import Directness, Meaning, Report
from enforce._triage.events import Failure

_LONGEST_SUMMARY = 300
_VALUES = re.compile(r"0x[\da-f]+|\d+", re.IGNORECASE)

_SIGNALS_BY_WORDS = {
    "segmentation fault": "SIGSEGV",
    "segfault": "SIGSEGV",
    "access violation": "SIGSEGV",
    "bus error": "SIGBUS",
    "abort": "SIGABRT",
    "aborted": "SIGABRT",
    "killed": "SIGKILL",
    "terminated": "SIGTERM",
    "hangup": "SIGHUP",
    "interrupt": "SIGINT",
    "keyboardinterrupt": "SIGINT",
    "illegal instruction": "SIGILL",
    "floating point exception": "SIGFPE",
}
_CRASH_HINTS = {
    "SIGSEGV": "A core dump shows where. In Python, so does PYTHONFAULTHANDLER=1.",
    "SIGBUS": "Look for a full /dev/shm, or a mapped file that changed or went away.",
    "SIGILL": "A binary may have been built for a newer CPU.",
    "SIGABRT": "Its last lines usually say why.",
    "SIGFPE": None,
    "SIGTRAP": None,
    "SIGSYS": None,
}
_STOPS = frozenset({"SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU"})
_WINDOWS_ACCESS_VIOLATION = 0xC0000005
_HIGHEST_SIGNAL = 15

# An exception of these classes says what is wrong, whatever its words.
_BUGS = re.compile(
    r"(?:Key|Type|Attribute|Index|Name|UnboundLocal|ZeroDivision|FileNotFound|Syntax)Error$"
)
_PASSES_ON_A_FAILURE = re.compile(
    r"fail|error|exception|unable to|could not|couldn't|abort|^$", re.IGNORECASE
)
_TELLS_OF_A_DEATH = re.compile(
    r"(?:worker|process|child|server|engine|actor|kernel)\b.{0,80}"
    r"\b(?:died|dead|exited|killed|crashed|terminated)\b",
    re.IGNORECASE,
)

_KINDS_OF_CHECKS = frozenset(
    {
        *(Kind.invalid_argument, Kind.invalid_type, Kind.out_of_range, Kind.not_found),
        *(Kind.unimplemented, Kind.precondition, Kind.already_exists, Kind.permission_denied),
    }
)

JOB_FAILED = Failure("failed", Cause.unknown, Standing.WRAPPER, "The job failed.")


def of_report(report: Report) -> Failure:
    groups, failure = report.groups, _of_meaning(report.meaning)
    if groups and failure.kind is None:
        if (name := groups.get("signal")) or groups.get("exit_code"):
            return _of_ending(failure, name, groups.get("exit_code"))
    elif report.directness is Directness.OWN_MESSAGE and report.meaning.code is None:
        return _of_own_words(report, failure)
    return failure


def _of_own_words(report: Report, failure: Failure) -> Failure:
    """One of our errors that has no status."""
    meaning, words = report.meaning, report.groups["summary"]
    if meaning.library is None and meaning.kind is Kind.internal:
        # A distributed guard passes on a rank's ordinary exception.
        name, _, message = words.partition(": ")
        if name.replace(".", "").isidentifier():
            return of_exception(name, message)
    if meaning.library is None and meaning.kind is Kind.communication and "rank" in report.groups:
        return failure._replace(identity="silent rank", cause=Cause.hang)
    if meaning.library is None and meaning.kind in _KINDS_OF_CHECKS:
        failure = failure._replace(cause=Cause.exception)
    if meaning.recovery in RETRYABLE:
        return failure
    return failure._replace(identity=failure.identity + _VALUES.sub("0", words))


@lru_cache(maxsize=1024)
def _of_meaning(meaning: Meaning) -> Failure:
    if meaning.kind is None:
        identity = f"rule {meaning.rule}"
    else:
        identity = f"{meaning.kind} {meaning.library} {meaning.code} {meaning.cause}"
        if meaning.code is None and meaning.fatal:
            identity += f" {meaning.summary}"
    return Failure(
        identity,
        meaning.cause,
        meaning.standing,
        meaning.summary or _usual_summary(meaning.cause),
        meaning.hint,
        meaning.action,
        meaning.kind,
    )


def _usual_summary(cause: Cause) -> str:
    if cause is Cause.unknown:
        return JOB_FAILED.summary
    return "A process crashed." if cause is Cause.crash else f"The log reports this: {cause}."


@lru_cache(maxsize=1024)
def _of_ending(rule: Failure, signal: str | None, exit_code: str | None) -> Failure:
    if signal:
        failure = of_signal(signal, is_told_to_stop=rule.cause is Cause.stopped)
    else:
        is_number = exit_code and re.fullmatch(r"-?\d{1,10}", exit_code, re.ASCII)
        failure = of_exit_code(int(exit_code)) if exit_code and is_number else JOB_FAILED
    if rule.standing >= Standing.CAUSE:
        return rule
    return failure._replace(hint=" ".join(filter(None, (rule.hint, failure.hint))) or None)


def _signal_name(given: str) -> str:
    if given.isascii() and given.isdigit() and len(given) < 3:
        is_known = int(given) in list(signals.Signals)
        return signals.Signals(int(given)).name if is_known else f"signal {given}"
    name = _SIGNALS_BY_WORDS.get(given.lower().replace("-", " "), given.upper())
    return name if name.startswith("SIG") else f"SIG{name}"


def of_signal(given: str, *, is_told_to_stop: bool = False) -> Failure:
    """`is_told_to_stop`: it reached a launcher, and so came from outside the job."""
    name = _signal_name(given)
    if name == "SIGKILL":
        hint = "That is often the OOM killer, so read the node's kernel log (dmesg -T)."
        summary = "A process was killed by SIGKILL."
        return Failure(name, Cause.killed, Standing.SYMPTOM, summary, hint, signal=name)
    if name in _CRASH_HINTS:
        summary = f"A process crashed with {name}."
        return Failure(
            name, Cause.crash, Standing.SYMPTOM, summary, _CRASH_HINTS[name], signal=name
        )
    if name not in _STOPS and not is_told_to_stop:
        return JOB_FAILED._replace(identity=name, summary=f"A process ended with {name}.")
    return Failure(
        f"{name} {is_told_to_stop}",
        Cause.stopped,
        # A launcher also ends the other workers this way, when one has failed.
        Standing.SYMPTOM if is_told_to_stop else Standing.WRAPPER,
        "The job was interrupted." if name == "SIGINT" else f"The job was stopped by {name}.",
        "Its terminal closed. Start it under tmux or setsid." if name == "SIGHUP" else None,
        Action.unknown if name == "SIGINT" else None,
        signal=name,
    )


def of_exit_code(code: int) -> Failure:
    """Python gives a signal as its negative, a shell adds 128, and a byte wraps the first."""
    if code % 2**32 == _WINDOWS_ACCESS_VIOLATION:
        return of_signal("SIGSEGV")
    for number in (-code, code - 128, 256 - code if code in (245, 247, 250) else 0):
        # -1 is as often a program's own exit(-1), and 129 and 131 its own codes.
        if 1 < number <= _HIGHEST_SIGNAL and number != signals.SIGQUIT:
            return of_signal(str(number))
    summary = f"A process exited with code {code}."
    return Failure("exit code", Cause.unknown, Standing.WRAPPER, summary, exit_code=code)


@lru_cache(maxsize=1024)
def _sort_of_exception(name: str, words: str) -> tuple[Cause, Standing]:
    if _BUGS.search(name):
        return Cause.exception, Standing.CAUSE
    if "Timeout" in name or name.endswith(".timeout"):
        return Cause.hang, Standing.SYMPTOM
    if "Connect" in name:
        return Cause.network, Standing.SYMPTOM
    if _TELLS_OF_A_DEATH.search(words) or name.endswith(("DistBackendError", "DistStoreError")):
        return Cause.unknown, Standing.WRAPPER
    is_vague = _PASSES_ON_A_FAILURE.search(words) is not None
    return Cause.exception, Standing.SYMPTOM if is_vague else Standing.CAUSE


def of_exception(name: str, message: str) -> Failure:
    """An exception that no rule knows."""
    words = _VALUES.sub("0", message[:_LONGEST_SUMMARY])
    summary = shorten(f"{name}: {message}" if message else name, _LONGEST_SUMMARY)
    return Failure(f"{name}: {words[:80]}", *_sort_of_exception(name, words), summary)
