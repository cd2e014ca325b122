"""Where each rank was waiting, as logs, flight records and stacks tell it."""

from typing import NamedTuple

from attrs import Factory, define

_MOST_GROUPS = 4096
_MOST_STACKS = 256

# By group, and then by the number of the last collective that the ranks began in it.
Numbers = dict[str, dict[int, int]]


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


@define
class Waits:
    """Its integers are sets of ranks."""

    known_ranks: int = 0
    named_as_late: int = 0
    waiting: int = 0
    last_in: dict[Collective, int] = Factory(dict)
    reached: Numbers = Factory(dict)
    # From logs, which give the number of a send or a receive as if it were a collective's.
    enqueued: Numbers = Factory(dict)
    in_message: int = 0  # those that wait in a send or a receive
    other_ends: int = 0  # of those messages
    with_flight_record: int = 0
    with_empty_flight_record: int = 0
    awaited: int = 0  # the members of groups with an unfinished collective
    stacks: dict[Stack, int] = Factory(dict)

    def note_last_in(self, collective: Collective, ranks: int) -> None:
        if collective in self.last_in or len(self.last_in) < _MOST_GROUPS:
            self.last_in[collective] = self.last_in.get(collective, 0) | ranks

    def note_waiting(self, collective: Collective, ranks: int) -> None:
        self.waiting |= ranks
        self.note_last_in(collective, ranks)

    def progress(self) -> Numbers:
        """As `reached`, with what the logs add if their numbers can be compared."""
        progress: Numbers = {}
        _add_numbers(progress, self.reached)
        _add_numbers(progress, {} if self.in_message else self.enqueued)
        return progress

    def furthest_collective(self) -> int | None:
        numbers = [each.number for each in self.last_in if each.number is not None]
        return max([*numbers, *map(max, self.progress().values())], default=None)

    def note_stack(self, stack: Stack, ranks: int) -> None:
        if stack not in self.stacks and len(self.stacks) >= _MOST_STACKS:
            stack = Stack(0, None, stack.in_collective)
        self.stacks[stack] = self.stacks.get(stack, 0) | ranks

    def absorb(self, other: "Waits") -> None:
        self.known_ranks |= other.known_ranks
        self.named_as_late |= other.named_as_late
        self.with_flight_record |= other.with_flight_record
        self.with_empty_flight_record |= other.with_empty_flight_record
        self.waiting |= other.waiting
        self.awaited |= other.awaited
        self.in_message |= other.in_message
        self.other_ends |= other.other_ends
        for collective, ranks in other.last_in.items():
            self.note_last_in(collective, ranks)
        _add_numbers(self.reached, other.reached)
        _add_numbers(self.enqueued, other.enqueued)
        for stack, ranks in other.stacks.items():
            self.note_stack(stack, ranks)


def note_number(groups: Numbers, group: str, number: int, ranks: int) -> None:
    if group in groups or len(groups) < _MOST_GROUPS:
        numbers = groups.setdefault(group, {})
        if number in numbers or len(numbers) < _MOST_STACKS:
            numbers[number] = numbers.get(number, 0) | ranks


def _add_numbers(groups: Numbers, more: Numbers) -> None:
    for group, numbers in more.items():
        for number, ranks in numbers.items():
            note_number(groups, group, number, ranks)
