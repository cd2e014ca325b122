"""What a wrapper stores of its processes' calls, in watch.json."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from enforce._base.mangling import demangled
from enforce._base.taxonomy import Kind
from enforce._base.text import shorten
from enforce._catalog.lookup import error_for_code
from enforce._watch.gaps import gaps_in
from enforce._watch.plan import Injection
from enforce._watch.records import FailedCall, Process, Recording
from enforce._watch.routine import first_fault, judged, stale_reads
from enforce._watch.stacks import short_stacks
from enforce._watch.stored import Entry, tidied

_LONGEST_KERNEL = 1000


def summarize(
    recording: Recording,
    injections: Sequence[Injection],
    has_succeeded: bool,
    rank_in: Callable[[Mapping[str, str]], str],
    mask: Callable[[str], str],
) -> dict[str, Any]:
    processes = recording.processes

    def of_all(entries_of: Callable[[Process], Iterator[Entry]]) -> list[Entry]:
        return [
            entry | {"rank": int(rank) if rank else None, "host": process.host, "pid": process.pid}
            for process in processes
            for rank in [rank_in(process.variables)]
            for entry in entries_of(process)
        ]

    lists = {
        "failed_calls": of_all(_failed_calls),
        "stale_errors": of_all(_stale_errors),
        "launches": of_all(_launches),
        "allocations": of_all(lambda process: _allocations(process, has_succeeded)),
    }
    mask = cache(mask)
    _write_stacks_out([entry for entries in lists.values() for entry in entries], mask)
    for launch in lists["launches"]:
        launch["kernel"] = launch["kernel"] and mask(launch["kernel"])
    return tidied(
        lists
        | {
            "libraries": [name for each in processes for name in each.libraries],
            "injections": [
                {"injection": str(each), "fired": sum(number in p.injected for p in processes)}
                for number, each in enumerate(injections)
            ],
            "unseen": [mask(each) for each in (*gaps_in(recording), *_lost_launches(processes))],
        }
    )


def _write_stacks_out(entries: list[Entry], mask: Callable[[str], str]) -> None:
    """Until now, each `stack` has been a place."""
    entries += [each["read_by"] for each in entries if "read_by" in each]
    stacks = short_stacks(each["stack"] for each in entries)
    for entry in entries:
        entry["stack"] = list(map(mask, stacks[entry["stack"]]))


def _failure(failure: FailedCall) -> Entry:
    return {
        "call": failure.call,
        "library": failure.library,
        "code": failure.code,
        "status_name": error_for_code(failure.library, failure.code).status_name,
        "injected": failure.is_injected,
        "time": failure.first_time,
        "last_time": failure.last_time,
        "stack": failure.place,
    }


def _failed_calls(process: Process) -> Iterator[Entry]:
    for failure, count, reason in judged(process):
        yield _failure(failure) | {"count": count, "routine": reason}


def _stale_errors(process: Process) -> Iterator[Entry]:
    for read in stale_reads(process):
        if read.origin:
            reader = {"call": read.call, "last_time": read.last_time, "stack": read.place}
            yield _failure(read.origin) | {"read_by": reader}


def _launches(process: Process) -> Iterator[Entry]:
    for launch in process.launches if first_fault(process) else []:
        kernel = launch.kernel and shorten(demangled(launch.kernel), _LONGEST_KERNEL)
        yield {"kernel": kernel, "stream": launch.stream, "stack": launch.place}


def _lost_launches(processes: list[Process]) -> Iterator[str]:
    if any(each.losses["launches"] and first_fault(each) for each in processes):
        yield "More kernels were launched before the fault than are kept. The earliest are missing."


def _allocations(process: Process, has_succeeded: bool) -> Iterator[Entry]:
    has_run_out = any(
        error_for_code(failure.library, failure.code).kind is Kind.out_of_memory
        for failure, _, reason in judged(process)
        if reason is None and not failure.call.endswith("HostRegister")
    )
    # A job that has succeeded has got over it, and what is left may be a leak.
    if has_succeeded:
        when, holdings = "exit", process.live
    else:
        when, holdings = "out_of_memory", process.live_when_out if has_run_out else []
    for each in holdings:
        sizes = {"bytes": each.bytes, "count": each.count}
        yield {"call": each.place.call, **sizes, "when": when, "stack": each.place}
