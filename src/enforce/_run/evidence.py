"""From the processes' files to the `processes` of run.json, and the flight records beside it."""

import json
import time
from ast import literal_eval
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from pathlib import Path
from typing import NamedTuple

from enforce._base.caller import environment_of
from enforce._base.files import write_whole
from enforce._base.log import best_effort
from enforce._run import stacks, system, watchdog
from enforce._run.private_files import FOLDER_MODE
from enforce._run.process_files import Process, find_processes
from enforce._run.roles import Record, mark_launchers, mark_outlived, mark_vanished
from enforce._run.stacks import Stack
from enforce._run.startup import _enforce_recorder as hook

MOST_RECORD_BYTES = 16 * 2**20
MOST_FLIGHT_BYTES = 48 * 2**20

_SIGNAL_SECONDS = 2.0
_MOST_DEBUGGERS = 8


class _Taken(NamedTuple):
    process: Process
    stack: Stack
    reason: str
    time: float


class Evidence:
    def __init__(self, working_folder: Path, seal: str) -> None:
        self._folder = working_folder
        self._seal = seal
        self._taken: dict[tuple[str, float], _Taken] = {}
        self._request = ""
        self._disturbed: set[tuple[str, float]] = set()
        self._promised: dict[str, tuple[Path, float]] = {}  # PyTorch's own flight records

    def request_answers(self) -> None:
        """Each rank's thread then writes its stack and its flight record."""
        self._request = repr(time.time())
        write_whole(self._folder / "request", self._request.encode())

    def expect_flight_records(self, timeout: float) -> None:
        """Those that PyTorch's watchdog has the ranks write, at about this time."""
        for process in find_processes(self._folder):
            if process.role == "rank" and (path := watchdog.flight_record_of(process)):
                self._promised[f"rank_{process.rank}.nccl"] = path, timeout

    def take_stacks(self, reason: str, is_wanted: Callable[[Process], bool]) -> None:
        """From the answers, or else by a signal, which works while the GIL is held."""
        signalled = []
        for process in filter(is_wanted, find_processes(self._folder)):
            answer = process.record("answer")
            if answer and answer["request"] == self._request and answer["stack"]:
                self._taken[process.key] = _Taken(process, answer["stack"], reason, answer["time"])
            elif process.stacks_file and process.is_alive_here():  # it has none after an exec
                signalled.append((process, process.dump()[0]))
        if reason == "hang":
            # The signal may end the very wait that a rank was stuck in, and it then goes on.
            self._disturbed |= {process.key for process, _ in signalled}
        for process, _ in signalled:
            system.send(process.pid, hook.STACK_SIGNAL)
        deadline = time.monotonic() + _SIGNAL_SECONDS
        for process, before in signalled:
            dump = before
            while time.monotonic() < deadline:
                time.sleep(0.02)
                dump, previous = process.dump()[0], dump
                if dump == previous != before:
                    break
            if stack := stacks.last_stack_in(process.dump()[0].removeprefix(before)):
                self._taken[process.key] = _Taken(process, stack, reason, time.time())

    def take_native_stacks(self, parents: dict[int, int]) -> None:
        """Of the ranks that gave no Python stack, or of the job's leaves if it has no ranks."""
        known = [each.process for each in self._taken.values()]
        ranks = {pid: hook.rank_in(environment_of(pid)) for pid in parents}
        leaves = parents.keys() - parents.values()
        if any(ranks.values()):
            covered = {"", *(str(process.rank) for process in known if process.role == "rank")}
            covered |= {ranks.get(process.pid, "") for process in known if process.role == "main"}
            pids = [pid for pid in leaves if ranks[pid] not in covered]
        else:
            pids = [] if known else list(leaves)
        with ThreadPoolExecutor(_MOST_DEBUGGERS) as pool:
            for pid in pids:
                pool.submit(self._take_native_stack, pid, ranks[pid])

    def _take_native_stack(self, pid: int, rank: str) -> None:
        with best_effort("asking gdb for a stack"):
            process = native_process(pid, rank)
            if stack := stacks.native_stack(pid):
                self._taken[process.key] = _Taken(process, stack, "hang", time.time())

    def records(
        self,
        end: float,
        more: Iterable[Record] = (),
        until: float = inf,
        has_exited: bool = False,
    ) -> list[Record]:
        """Those with something to say. Past the cap, the later and the lesser are left out.

        A failure after `until` is one that we caused, by ending the job. Exceptions are whole
        here, and must pass through a `Disclosure` before they are stored.
        """
        taken = dict(self._taken)
        processes = {key: each.process for key, each in taken.items()}
        with best_effort("listing the job's processes"):
            processes |= {process.key: process for process in find_processes(self._folder)}
        found = [(each, _record(each, taken.get(key), until)) for key, each in processes.items()]
        for _, record in found:
            record["exception"] = record["exception"] and self._unsealed(record)
        mark_launchers(found)
        mark_vanished(found)
        mark_outlived(found, end, has_exited)
        # A rank that left nothing was killed, or still runs: the verdict may need its host.
        records = [each for _, each in found if each["time"] or each["role"] == "rank"]
        known = {(each["host"], each["pid"]) for each in records if each["signal"]}
        records += [each for each in more if (each["host"], each["pid"]) not in known]
        records.sort(
            key=lambda each: (
                each["outlived"],
                each["role"] == "helper",
                -(each["attempt"] or 0),
                not (each["exception"] or each["signal"]),
                each["time"] or inf,
            )
        )
        room, kept = MOST_RECORD_BYTES, []
        for record in records:
            room -= len(json.dumps(record))
            if room > 0:
                kept.append(record)
        return kept

    def exceptions_before_a_restart(self) -> list[dict[str, str]]:
        """Of a job that ended well, so that every rank's exception is of an earlier attempt."""
        ranks = (each for each in find_processes(self._folder) if each.attempt is not None)
        records = (_record(each, None) for each in ranks if "exception" in each.files)
        found = (self._unsealed(each) for each in records if each["exception"])
        return [each for each in found if isinstance(each, dict)]

    def _unsealed(self, record: Record) -> object:
        with best_effort("reading an exception"):
            text = hook.sealed(bytes.fromhex(record["exception"]), self._seal, record["time"])
            return literal_eval(text.decode())
        return None

    def copy_flight_records(self, destination: Path) -> None:
        newest = {
            name: path
            for name, (path, timeout) in self._promised.items()
            if watchdog.was_written_at(path, timeout)
        }
        for process in find_processes(self._folder):
            for suffix, ending in (("flight", ""), ("nccl", ".nccl")):
                is_too_late = suffix == "flight" and process.key in self._disturbed
                if suffix in process.files and not is_too_late:
                    rank = _record(process, None)["rank"]
                    newest[f"rank_{rank}{ending}"] = process.files[suffix]
        room = MOST_FLIGHT_BYTES
        for name, path in newest.items():
            room -= path.stat().st_size
            if room > 0:
                destination.mkdir(FOLDER_MODE, exist_ok=True)
                write_whole(destination / name, path.read_bytes())


def native_process(pid: int, rank: str) -> Process:
    return Process(
        system.HOST, pid, role="rank" if rank else "main", rank=int(rank) if rank else None
    )


def death_record(process: Process, signal: str, when: float) -> Record:
    return _record(process, None) | {"signal": signal, "time": when}


def _record(process: Process, taken: _Taken | None, until: float = inf) -> Record:
    failure = process.record("exception")
    dump, dumped = process.dump()
    if failure and failure["time"] > until:
        failure = {}
    signal = None if failure or dumped > until else stacks.fatal_signal_in(dump)
    stack: Stack
    if failure:
        stack, reason, when = failure["stack"], None, failure["time"]
    elif taken and not signal:
        stack, reason, when = taken.stack, taken.reason, taken.time
    elif taken and signal == "SIGABRT" and not stacks.last_stack_in(dump):
        # A watchdog aborts from its own thread, which has no Python stack.
        stack, reason, when = taken.stack, taken.reason, dumped
    else:
        stack, reason, when = (
            stacks.last_stack_in(dump),
            "signal" if signal else "terminated",
            dumped,
        )
    # PyTorch knows the rank of a process that was started with none in its environment.
    told = (failure or process.record("answer")).get("rank")
    is_new_rank = told is not None and (process.rank is None or process.role != "helper")
    return {
        "host": process.host,
        "pid": process.pid,
        "rank": told if is_new_rank else process.rank,
        "rank_is_index": process.has_only_an_index and not is_new_rank,
        "role": "rank" if is_new_rank else process.role,
        "attempt": process.attempt,
        "outlived": False,
        "vanished": False,
        "time": when if stack or signal or failure else None,
        "exception": failure.get("sealed"),
        "signal": signal,
        "stack": stack if reason and stack else None,
        "stack_reason": reason if stack else None,
        "where": stacks.own_line(stack),
        "in_collective": stacks.is_in_collective(stack),
        "runs_task": stacks.runs_task(stack),
        "awaits_task": stacks.awaits_task(stack),
    }
