"""Where each rank was waiting, as logs, flight records and stacks tell it."""

from typing import NamedTuple, TypeVar

from attrs import Factory, asdict, define

_MOST_KEYS = 4096

Key = TypeVar("Key")
# By a group, and the number of the last collective that the ranks began in it.
Numbers = dict[tuple[str, int], int]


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

    def note_waiting(self, collective: Collective, ranks: int) -> None:
        self.waiting |= ranks
        note(self.last_in, collective, ranks)

    def progress(self) -> list[dict[int, int]]:
        """The ranks at each number in each group. Logs add theirs if they can be compared."""
        groups: dict[str, dict[int, int]] = {}
        for numbers in (self.reached, {} if self.in_message else self.enqueued):
            for (group, number), ranks in numbers.items():
                note(groups.setdefault(group, {}), number, ranks)
        return list(groups.values())

    def furthest_collective(self) -> int | None:
        numbers = [each.number for each in self.last_in if each.number is not None]
        return max([*numbers, *map(max, self.progress())], default=None)

    def absorb(self, other: "Waits") -> None:
        for name, theirs in asdict(other, recurse=False).items():
            if isinstance(theirs, int):
                setattr(self, name, getattr(self, name) | theirs)
            else:
                for key, ranks in theirs.items():
                    note(getattr(self, name), key, ranks)


def note(ranks_by: dict[Key, int], key: Key, ranks: int) -> None:
    if key in ranks_by or len(ranks_by) < _MOST_KEYS:
        ranks_by[key] = ranks_by.get(key, 0) | ranks
