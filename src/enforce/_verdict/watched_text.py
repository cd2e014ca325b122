"""In words, what the watcher saw of a job's GPU calls."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from enforce._base.printable import counted, show_size
from enforce._base.text import shorten
from enforce._catalog.lookup import error_for_code
from enforce._verdict.call_hints import hint_for_call
from enforce._watch.stored import Entry, own_frames

Rows = list[tuple[str, object]]
Block = tuple[str, Rows]

_MOST_SHOWN = 10
_MOST_CALLERS = 4
_LONGEST_KERNEL = 160


def watched_blocks(verdict: dict[str, Any]) -> Iterator[Block]:
    failures = [each for each in verdict["failed_calls"] if not each["routine"]]
    yield from _failures(failures, verdict["watch"]["stale_errors"])
    yield from _launches(verdict["launches"])
    yield from _memory([each for each in verdict["allocations"] if each["when"] == "out_of_memory"])
    yield _closing(verdict, has_failures=bool(failures))


def _same_place(entry: Entry) -> tuple[object, ...]:
    return entry["call"], entry.get("code"), *entry["stack"]


def _by_place(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The ranks that did the same are shown once."""
    places = defaultdict(list)
    for entry in entries:
        places[_same_place(entry)].append(entry)
    return list(places.values())


def _ranks(entries: list[Entry]) -> str:
    ranks = sorted({each["rank"] for each in entries} - {None})
    more = f" and {len(ranks) - _MOST_SHOWN} more" * (len(ranks) > _MOST_SHOWN)
    return ", ".join(map(str, ranks[:_MOST_SHOWN])) + more


def _failures(failures: list[Entry], stale_errors: list[Entry]) -> Iterator[Block]:
    readers = {_same_place(each): each["read_by"] for each in stale_errors}
    places = _by_place(failures)
    for alike in places[:_MOST_SHOWN]:
        first, count = alike[0], sum(each["count"] for each in alike)
        error = error_for_code(first["library"], first["code"])
        rows: Rows = [
            ("at", "\n".join(first["stack"])),
            ("times", count if count > 1 else None),
            ("ranks", _ranks(alike)),
        ]
        if reader := readers.get(_same_place(first)):
            said = f"Nothing cleared it, so {reader['call']} gave it later, for other work:"
            rows.append(("stale", "\n".join([said, *reader["stack"]])))
        rows.append(("hint", None if reader else hint_for_call(first)))
        failed = "was made to fail" if first["injected"] else "failed"
        yield f"{first['call']} {failed}: {str(error).splitlines()[0]}", rows
    if len(places) > _MOST_SHOWN:
        yield f"Calls failed at {counted(len(places) - _MOST_SHOWN, 'more place')}.", []


def _launches(launches: list[Entry]) -> Iterator[Block]:
    """Of the first process that has any. A fault of one rank is often the fault of all."""
    if not launches:
        return
    first = launches[0]
    own = [
        each for each in launches if (each["host"], each["pid"]) == (first["host"], first["pid"])
    ]
    runs = [list(run) for _, run in groupby(own)]
    rows: Rows = [("rank", first["rank"])]
    if len(runs) > _MOST_SHOWN:
        rows.append(("earlier", f"{sum(map(len, runs[:-_MOST_SHOWN]))} more are in verdict.json"))
    for run in runs[-_MOST_SHOWN:]:
        launch = run[0]
        name = shorten(launch["kernel"] or "(unnamed)", _LONGEST_KERNEL)
        stream = f", on stream {launch['stream']:#x}" * bool(launch["stream"])
        times = f", {len(run)} times" * (len(run) > 1)
        rows.append(("kernel", "\n".join([name + stream + times, *_callers(launch["stack"])])))
    yield "Launched between the last wait that succeeded and the fault, the latest last:", rows


def _memory(held: list[Entry]) -> Iterator[Block]:
    if not held:
        return
    own = [
        each for each in held if (each["host"], each["rank"]) == (held[0]["host"], held[0]["rank"])
    ]
    rows: Rows = [("rank", own[0]["rank"])]
    for each in own[:_MOST_SHOWN]:
        amount = (
            f"{show_size(each['bytes'])}, from {counted(each['count'], 'call')} of {each['call']}"
        )
        rows.append(("held", "\n".join([amount, *_callers(each["stack"])])))
    total = show_size(sum(each["bytes"] for each in own))
    yield f"When memory ran out, {counted(len(own), 'place')} held {total}:", rows


def _callers(stack: list[str]) -> list[str]:
    return [f"  {each}" for each in own_frames(stack)[:_MOST_CALLERS]]


def _closing(verdict: dict[str, Any], has_failures: bool) -> Block:
    watch = verdict["watch"]
    routine = sum(each["count"] for each in verdict["failed_calls"] if each["routine"])
    left = sum(each["bytes"] for each in verdict["allocations"] if each["when"] == "exit")
    rows: Rows = [
        ("watched", ", ".join(watch["libraries"])),
        ("routine", f"{counted(routine, 'answer')}, in verdict.json" if routine else None),
        ("at exit", f"{show_size(left)} was still allocated" if left else None),
        *(("injected", _injection(each)) for each in watch["injections"]),
        *(("unseen", each) for each in watch["unseen"]),
    ]
    if watch["unseen"]:
        return "The watcher did not see everything.", rows
    return "Those are the GPU calls that failed." if has_failures else "No GPU call failed.", rows


def _injection(entry: Entry) -> str:
    if not entry["fired"]:
        return f"{entry['injection']} never fired: no process was seen to make that call"
    where = "1 process" if entry["fired"] == 1 else f"{entry['fired']} processes"
    return f"{entry['injection']} fired in {where}"
