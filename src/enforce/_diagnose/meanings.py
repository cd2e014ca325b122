"""What a signal, an exit code or an exception means, where no rule says more."""

import re
import signal as signals
from functools import lru_cache

from enforce._base.taxonomy import Kind
from enforce._base.text import shorten
from enforce._diagnose import SIGNS
from enforce._match.causes import Cause, Ends, Standing
from enforce._match.matches import Match, Meaning

LONGEST_SUMMARY = 300

_SIGNALS_BY_WORDS = {
    **{str(signals.strsignal(each)).lower(): each.name for each in signals.Signals},
    "segfault": "SIGSEGV",
    "access violation": "SIGSEGV",
    "abort": "SIGABRT",
    "keyboardinterrupt": "SIGINT",
}
_CRASH_HINTS = {
    "SIGSEGV": "A core dump shows where. In Python, so does PYTHONFAULTHANDLER=1.",
    "SIGBUS": "Look for a full /dev/shm, or a mapped file that changed or went away.",
    "SIGILL": "A binary may have been built for a newer CPU.",
    "SIGABRT": "Its last lines usually say why.",
    **dict.fromkeys(("SIGFPE", "SIGTRAP", "SIGSYS")),
}
_STOPS = frozenset({"SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU"})
_WINDOWS_ACCESS_VIOLATION = 0xC0000005
_HIGHEST_SIGNAL = 15

_KINDS_OF_CHECKS = frozenset(
    {
        *(Kind.invalid_argument, Kind.invalid_type, Kind.out_of_range, Kind.not_found),
        *(Kind.unimplemented, Kind.precondition, Kind.already_exists, Kind.permission_denied),
    }
)

JOB_FAILED = Meaning(Cause.unknown, Standing.WRAPPER, "The job failed.")
UNKNOWN_WORDS = JOB_FAILED._replace(
    summary=None, hint="enforce has no rule for these words. You can give it one: see --rules."
)
CUT_TRACEBACK = JOB_FAILED._replace(
    summary="A traceback begins, and its exception is not in the log."
)


def of_match(match: Match) -> Meaning:
    meaning, groups = match.meaning, match.groups
    if match.is_own_message:
        return meaning if meaning.library else _of_own_words(meaning, match)
    if meaning.kind is None and ("signal" in groups or "exit_code" in groups):
        return _of_ending(meaning, groups.get("signal"), groups.get("exit_code"))
    return meaning


def _of_own_words(meaning: Meaning, match: Match) -> Meaning:
    """One of our errors that has no status."""
    words = match.groups["summary"]
    name, _, message = words.partition(": ")
    if meaning.kind is Kind.internal and name.replace(".", "").isidentifier():
        # A distributed guard passes on a rank's ordinary exception.
        return of_exception(name, message)._replace(standing=Standing.CAUSE)
    if meaning.kind is Kind.communication and "rank" in match.groups:
        return meaning._replace(cause=Cause.hang)
    if meaning.kind in _KINDS_OF_CHECKS:
        return meaning._replace(cause=Cause.exception, summary=words)
    return meaning


@lru_cache(maxsize=1024)
def _of_ending(rule: Meaning, signal: str | None, exit_code: str | None) -> Meaning:
    if rule.standing >= Standing.CAUSE:
        return rule
    ending = JOB_FAILED
    if signal:
        ending = of_signal(signal, is_told_to_stop=rule.cause is Cause.stopped)
    elif exit_code and re.fullmatch(r"-?\d{1,10}", exit_code, re.ASCII):
        ending = of_exit_code(int(exit_code))
    hint = " ".join(filter(None, (rule.hint, ending.hint))) or None
    return ending._replace(hint=hint, ends=rule.ends)


def _signal_name(given: str) -> str:
    if given.isascii() and given.isdigit() and len(given) < 3:
        is_known = int(given) in list(signals.Signals)
        return signals.Signals(int(given)).name if is_known else f"signal {given}"
    name = _SIGNALS_BY_WORDS.get(given.lower().replace("-", " "), given.upper())
    return name if name.startswith("SIG") else f"SIG{name}"


def of_signal(given: str, *, is_told_to_stop: bool = False) -> Meaning:
    """`is_told_to_stop`: it reached a launcher, and so came from outside the job."""
    name = _signal_name(given)
    cause, standing, hint = Cause.unknown, Standing.WRAPPER, None
    summary = f"A process ended with {name}."
    if name == "SIGKILL":
        cause, standing = Cause.killed, Standing.SYMPTOM
        summary = "A process was killed by SIGKILL."
        hint = "That is often the OOM killer, so read the node's kernel log (dmesg -T)."
    elif name in _CRASH_HINTS:
        cause, summary, hint = Cause.crash, f"A process crashed with {name}.", _CRASH_HINTS[name]
        standing = Standing.WRAPPER if name == "SIGABRT" else Standing.SYMPTOM
    elif name in _STOPS or is_told_to_stop:
        # A launcher also ends the other workers this way, when one has failed.
        cause, standing = Cause.stopped, Standing.SYMPTOM if is_told_to_stop else Standing.WRAPPER
        summary = (
            "The job was interrupted." if name == "SIGINT" else f"The job was stopped by {name}."
        )
        hint = "Its terminal closed. Start it under tmux or setsid." if name == "SIGHUP" else None
    return Meaning(cause, standing, summary, hint, rule=name, ends=Ends.process)


def of_exit_code(code: int) -> Meaning:
    """Python gives a signal as its negative, a shell adds 128, and a byte wraps the first."""
    if code % 2**32 == _WINDOWS_ACCESS_VIOLATION:
        return of_signal("SIGSEGV")
    for number in (-code, code - 128, 256 - code if code in (245, 247, 250) else 0):
        # -1 is as often a program's own exit(-1), and 129 and 131 its own codes.
        if 1 < number <= _HIGHEST_SIGNAL and number != signals.SIGQUIT:
            return of_signal(str(number))
    return JOB_FAILED._replace(summary=f"A process exited with code {code}.", ends=Ends.process)


def of_exception(name: str, message: str) -> Meaning:
    words = message[:LONGEST_SUMMARY]
    summary = shorten(f"{name}: {message}" if message else name, LONGEST_SUMMARY)
    if SIGNS["class_of_a_bug"].search(name):
        follows = "'NoneType'" in words  # a call before it may have failed, and given None
        return Meaning(Cause.exception, Standing.SYMPTOM if follows else Standing.CAUSE, summary)
    if "Timeout" in name or name.endswith(".timeout"):
        return Meaning(Cause.hang, Standing.SYMPTOM, summary)
    if "Connect" in name:
        return Meaning(Cause.network, Standing.SYMPTOM, summary)
    if SIGNS["tells_of_a_death"].search(words) or name.endswith(
        ("DistBackendError", "DistStoreError")
    ):
        return JOB_FAILED._replace(summary=summary)
    is_vague = SIGNS["passes_on_a_failure"].search(words) is not None
    return Meaning(Cause.exception, Standing.SYMPTOM if is_vague else Standing.CAUSE, summary)
