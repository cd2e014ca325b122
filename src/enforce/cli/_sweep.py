"""`enforce sweep`."""

import os
import signal
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from enforce._base import caller
from enforce._base.printable import show_size
from enforce._base.secrets import Masker
from enforce._base.text import shorten
from enforce._catalog.lookup import error_for_code
from enforce._run.signals import signal_name
from enforce._watch.functions import LIBRARIES, find_function
from enforce._watch.gaps import gaps_in
from enforce._watch.plan import MOST_INJECTIONS, read_status
from enforce._watch.records import Place
from enforce._watch.stacks import short_stacks
from enforce._watch.stored import own_frames
from enforce._watch.sweep import Outcome, Sweep, Trial
from enforce.cli._output import (
    Exit,
    UsageError,
    complain,
    counted,
    inert,
    print_json,
    read_seconds,
    reading,
)

_LEAST_SECONDS, _TIMES_THE_PLAIN_RUN = 10.0, 5
_LONGEST_LINE = 200


def run(arguments: Namespace) -> Exit:
    command = arguments.job[1:] if arguments.job[:1] == ["--"] else arguments.job
    if not command or not command[0]:
        raise UsageError("name a command to run, as in: enforce sweep -- ./app")
    if len(arguments.call) > MOST_INJECTIONS:
        raise UsageError(f"--call may be given {MOST_INJECTIONS} times at most")
    with reading("--call"):
        functions = [find_function(each) for each in arguments.call]
    _check_status(arguments.status, [each.library for each in functions])
    limit = None if arguments.timeout is None else read_seconds("--timeout", arguments.timeout)

    # The job is in a session of its own, so it is ours to end if we are ended.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    sweep = Sweep(command, caller.environment_of(os.getpid()) or os.environ, functions)
    masker = Masker(command)
    plain = _plain_run(sweep, limit, masker)
    unseen = list(map(masker.in_text, gaps_in(plain.recording)))
    for gap in unseen:
        complain(gap)
    places = sweep.places_in(plain)
    if not places:
        wanted = " or ".join(f"call of {each.name}" for each in functions) or "allocation"
        raise UsageError(f"there is nothing to sweep, since no {wanted} was seen")
    with reading("--status"):
        libraries = [find_function(each.call).library for each in places]
        codes = [read_status(arguments.status, each) for each in libraries]

    limit = limit or _LEAST_SECONDS + _TIMES_THE_PLAIN_RUN * plain.seconds
    stacks, sites = short_stacks(places), []
    for place, library, code in zip(_with_progress(places), libraries, codes, strict=True):
        trial = sweep.fail(place, code, limit)
        sites.append(
            {
                "call": place.call,
                "status_name": error_for_code(library, code).status_name,
                "stack": list(map(masker.in_text, stacks[place])),
                "outcome": trial.outcome_beside(plain),
                "leaked_bytes": trial.leaked_over(plain),
                "ending": _ending(trial),
                "last_line": _last_line(trial, masker),
            }
        )
    if arguments.json:
        print_json(sites=sites, unseen=unseen)
    else:
        _show(sites)
    if any(map(_is_a_finding, sites)):
        return Exit.FOUND
    if plain.status != 0:
        raise UsageError("nothing was found, which proves little of a command that fails by itself")
    return Exit.FINE


def _check_status(status: str, libraries: list[str]) -> None:
    """Before the first run, as far as can be told then."""
    for library in LIBRARIES if not libraries else []:
        with suppress(ValueError):
            read_status(status, library)
            return
    with reading("--status"):
        for library in libraries or LIBRARIES:
            read_status(status, library)


def _plain_run(sweep: Sweep, limit: float | None, masker: Masker) -> Trial:
    complain("running the command once, to learn its calls")
    try:
        plain = sweep.run_plainly(limit)
    except OSError as failure:
        raise UsageError(caller.cannot_run(sweep.command, failure)[0]) from None
    if plain.status != 0:
        said = f"the command fails by itself ({_ending(plain)})"
        if last_line := _last_line(plain, masker):
            said += f". It last printed: {last_line}"
        if plain.status is None or plain.fatal_signal:
            raise UsageError(said)
        # One that checks its results fails on a simulated GPU, and can still crash or hang.
        complain(said)
    return plain


def _with_progress(places: list[Place]) -> Iterable[Place]:
    if sys.stderr is not None and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(places, "Sweeping", console=Console(stderr=True), transient=True)
        return
    for number, place in enumerate(places, 1):
        complain(f"failing {place.call}, at place {number} of {len(places)}")
        yield place


def _ending(trial: Trial) -> str:
    if trial.fatal_signal:
        return signal_name(trial.fatal_signal)
    return "timed out" if trial.status is None else f"exit {trial.status}"


def _last_line(trial: Trial, masker: Masker) -> str:
    return shorten(masker.in_text(trial.last_line), _LONGEST_LINE)


def _is_a_finding(site: dict[str, Any]) -> bool:
    return site["outcome"] in (Outcome.crashed, Outcome.hung) or site["leaked_bytes"] > 0


def _show(sites: list[dict[str, Any]]) -> None:
    rows = [("Outcome", "Ending", "Leaked", "Call", "Place")]
    for site in sites:
        leak = show_size(site["leaked_bytes"]) if site["leaked_bytes"] else ""
        first, *rest = own_frames(site["stack"]) or ["unknown"]
        rows.append((site["outcome"], site["ending"], leak, site["call"], first))
        rows += [("", "", "", "", each) for each in rest]
        if site["outcome"] is Outcome.crashed and site["last_line"]:
            rows.append(("", "", "", "", f"It last printed: {site['last_line']}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(inert("  ".join(map(str.ljust, row, widths)).rstrip()))
    counts = Counter(site["outcome"].replace("_", " ") for site in sites)
    counts["leaked"] = sum(site["leaked_bytes"] > 0 for site in sites)
    found = ", ".join(f"{count} {outcome}" for outcome, count in counts.items() if count)
    print(f"\n{counted(len(sites), 'place')}: {found}.")
