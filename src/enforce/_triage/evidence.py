"""All that the readers learn of one attempt at a job."""

from typing import NamedTuple

from attrs import Factory, define

from enforce._triage.events import Event
from enforce._triage.findings import Tally

_MOST_GROUPS = 4096
_MOST_STACKS = 256


class Collective(NamedTuple):
    """What is not known of it is empty."""

    operation: str
    group: str = ""
    number: int | None = None
    size: str = ""


class Stack(NamedTuple):
    frames: int  # their hash
    where: str | None
    in_collective: bool


class Kernel(NamedTuple):
    name: str
    device: int | None = None


@define
class Evidence:
    """Its integers are sets of ranks."""

    tally: Tally = Factory(Tally)
    known_ranks: int = 0
    hosts: dict[int, str] = Factory(dict)
    first_to_end: Event | None = None
    named_as_late: int = 0
    waiting: int = 0
    last_in: dict[Collective, int] = Factory(dict)
    # By group, and then by the number of the last collective that the ranks began in it.
    reached: dict[str, dict[int, int]] = Factory(dict)
    # The same from logs, which give the number of a send or a receive as if it were a collective's.
    enqueued: dict[str, dict[int, int]] = Factory(dict)
    in_message: int = 0  # those that wait in a send or a receive
    other_ends: int = 0  # of those messages
    with_flight_record: int = 0
    with_empty_flight_record: int = 0
    awaited: int = 0  # the members of groups with an unfinished collective
    stacks: dict[Stack, int] = Factory(dict)
    kernel: Kernel | None = None
    outlived: set[str] = Factory(set)  # the identities of failures that a later program followed

    def host_of(self, rank: int | None) -> str | None:
        return None if rank is None else self.hosts.get(rank)

    def note_last_in(self, collective: Collective, ranks: int) -> None:
        if collective in self.last_in or len(self.last_in) < _MOST_GROUPS:
            self.last_in[collective] = self.last_in.get(collective, 0) | ranks

    def note_waiting(self, collective: Collective, ranks: int) -> None:
        self.waiting |= ranks
        self.note_last_in(collective, ranks)

    def note_reached(self, group: str, number: int, ranks: int) -> None:
        _note_number(self.reached, group, number, ranks)

    def note_enqueued(self, group: str, number: int, ranks: int) -> None:
        _note_number(self.enqueued, group, number, ranks)

    def progress(self) -> dict[str, dict[int, int]]:
        """As `reached`, with what the logs add if their numbers can be compared."""
        progress: dict[str, dict[int, int]] = {}
        _add_numbers(progress, self.reached)
        _add_numbers(progress, {} if self.in_message else self.enqueued)
        return progress

    def note_stack(self, stack: Stack, ranks: int) -> None:
        if stack not in self.stacks and len(self.stacks) >= _MOST_STACKS:
            stack = Stack(0, None, stack.in_collective)
        self.stacks[stack] = self.stacks.get(stack, 0) | ranks

    def absorb(self, other: "Evidence") -> None:
        self.tally.absorb(other.tally)
        self.known_ranks |= other.known_ranks
        self.hosts |= other.hosts
        self.outlived |= other.outlived
        self.named_as_late |= other.named_as_late
        self.with_flight_record |= other.with_flight_record
        self.with_empty_flight_record |= other.with_empty_flight_record
        self.waiting |= other.waiting
        self.awaited |= other.awaited
        self.in_message |= other.in_message
        self.other_ends |= other.other_ends
        self.kernel = self.kernel or other.kernel
        ours, theirs = self.first_to_end, other.first_to_end
        if ours is None or (theirs is not None and ours.is_after(theirs)):
            self.first_to_end = theirs
        for collective, ranks in other.last_in.items():
            self.note_last_in(collective, ranks)
        _add_numbers(self.reached, other.reached)
        _add_numbers(self.enqueued, other.enqueued)
        for stack, ranks in other.stacks.items():
            self.note_stack(stack, ranks)

    def absorb_earlier_attempt(self, other: "Evidence") -> None:
        self.tally.absorb(other.tally, as_recovered=True)


def _note_number(groups: dict[str, dict[int, int]], group: str, number: int, ranks: int) -> None:
    if group in groups or len(groups) < _MOST_GROUPS:
        numbers = groups.setdefault(group, {})
        if number in numbers or len(numbers) < _MOST_STACKS:
            numbers[number] = numbers.get(number, 0) | ranks


def _add_numbers(groups: dict[str, dict[int, int]], more: dict[str, dict[int, int]]) -> None:
    for group, numbers in more.items():
        for number, ranks in numbers.items():
            _note_number(groups, group, number, ranks)
