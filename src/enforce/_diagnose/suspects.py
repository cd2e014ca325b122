"""When ranks only waited: whom they waited for, or whether they were in different collectives."""

from collections import defaultdict
from typing import NamedTuple

from enforce._diagnose.waits import Collective, Waits
from enforce._logs.ranks import name_ranks, ranks_in, union

_BETWEEN_TWO_RANKS = ("send", "recv", "isend", "irecv", "batch_isend_irecv", "monitored_barrier")


class Suspicion(NamedTuple):
    ranks: list[int]
    reason: str
    is_mismatch: bool = False


def _named(bits: int) -> str:
    return name_ranks(ranks_in(bits))


def suspicion(waits: Waits, waiting: int, *, is_hang: bool) -> Suspicion | None:
    """`waiting` is the ranks that reported a time-out or a lost connection."""
    waiting |= waits.waiting | waits.in_message
    everyone = waits.known_ranks | waiting | union(waits.stacks.values())
    silent = ((1 << everyone.bit_length()) - 1) & ~waiting
    return (
        _outside_the_collective(waits, waiting)
        or mismatch(waits, is_deadlock=is_hang and not silent)
        or _found(waits.named_as_late, "The others waited for {}.")
        or _found(waits.other_ends & ~waiting, "The others waited to send to or hear from {}.")
        or _behind(waits)
        or _odd_stack(waits)
        or _silent(silent, waiting, waits)
    )


def came_late(waiting: int, timed_out: int) -> Suspicion | None:
    """A slow rank arrives after its peers have given up, and finds only that they are gone."""
    late = waiting & ~timed_out
    is_everyone = waiting == (1 << waiting.bit_length()) - 1
    if not is_everyone or late.bit_count() > timed_out.bit_count():
        return None
    return _found(late, "The others timed out, and {} only found them gone.")


def _found(bits: int, reason: str) -> Suspicion | None:
    return Suspicion(ranks_in(bits), reason.format(_named(bits))) if bits else None


def _outside_the_collective(waits: Waits, waiting: int) -> Suspicion | None:
    inside = union(ranks for stack, ranks in waits.stacks.items() if stack.in_collective)
    outside = union(waits.stacks.values()) & ~inside & ~waiting
    if not inside | waiting:
        return None
    return _found(outside, "The others waited in a collective, and {} did not.")


def _odd_stack(waits: Waits) -> Suspicion | None:
    groups = sorted(waits.stacks.values(), key=int.bit_count, reverse=True)
    if len(groups) < 2 or groups[0].bit_count() == groups[1].bit_count():
        return None
    return _found(union(groups[1:]), "Most ranks have one stack, and {} another.")


def mismatch(waits: Waits, *, is_deadlock: bool) -> Suspicion | None:
    turns: dict[tuple[str, int | None], dict[Collective, int]] = defaultdict(dict)
    for collective, ranks in waits.last_in.items():
        if collective.operation not in _BETWEEN_TWO_RANKS:
            turns[collective.group, collective.number][collective] = ranks
    for (_, number), sides in turns.items():
        # Without a number, ranks in different collectives may all be waiting for one that is stuck.
        if len(sides) < 2 or (number is None and not is_deadlock):
            continue
        ordered = sorted(sides.items(), key=lambda side: -side[1].bit_count())
        (_, most), (_, next_most) = ordered[:2]
        if most & next_most:  # one rank in both: they are different groups' or attempts'
            continue
        odd = union(ranks for _, ranks in ordered[most.bit_count() > next_most.bit_count() :])
        told = "; ".join(f"{_named(ranks)} in {_spelled(each)}" for each, ranks in ordered[:4])
        return Suspicion(ranks_in(odd), f"They waited for each other: {told}.", is_mismatch=True)
    return None


def _spelled(collective: Collective) -> str:
    return collective.operation + f" of size {collective.size}" * bool(collective.size)


def _behind(waits: Waits) -> Suspicion | None:
    behind = held_up = 0
    for numbers in waits.progress():
        ahead = numbers[max(numbers)]
        if late := union(numbers.values()) & ~ahead:
            behind |= late
            held_up |= ahead
    behind |= waits.awaited & waits.with_empty_flight_record
    absent = waits.awaited & ~waits.with_flight_record
    if absent.bit_count() <= waits.with_flight_record.bit_count():
        behind |= absent
    # A rank that is itself held up in one group is behind in the next through no fault of its own.
    return _found(
        behind & ~held_up or behind, "The others began a collective that {} never reached."
    )


def _silent(silent: int, waiting: int, waits: Waits) -> Suspicion | None:
    # A launcher ends the ranks that have not timed out yet, so a silent majority says nothing.
    if silent.bit_count() > waiting.bit_count() or waits.with_flight_record:
        return None
    if silent.bit_count() == waiting.bit_count() and silent & ~waits.known_ranks:
        return None
    return _found(silent, "No failure came from {}: start there.")
