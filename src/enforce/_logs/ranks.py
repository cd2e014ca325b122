"""Sets of ranks. One is an integer with a bit for each, so that 16,384 ranks take 2 KB."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

MOST_RANKS = 2**17


def as_rank(value: object) -> int | None:
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
        value = int(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 <= value < MOST_RANKS else None


def bits_of(ranks: Iterable[int]) -> int:
    return sum(1 << rank for rank in set(ranks))


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def ranks_in(bits: int) -> list[int]:
    return [rank for rank, bit in enumerate(f"{bits:b}"[::-1]) if bit == "1"]


def spell_ranks(ranks: list[int], most_runs: int = 6) -> str:
    """Such as "0-2, 5"."""
    runs: list[list[int]] = []
    for rank in ranks:
        if runs and runs[-1][1] == rank - 1:
            runs[-1][1] = rank
        else:
            runs.append([rank, rank])
    shown = [str(first) if first == last else f"{first}-{last}" for first, last in runs[:most_runs]]
    return ", ".join(shown + ["..."] * (len(runs) > most_runs))


def name_ranks(ranks: list[int]) -> str:
    """Such as "rank 3" or "ranks 0-2, 5"."""
    return f"rank{'s' * (len(ranks) != 1)} {spell_ranks(ranks)}"
