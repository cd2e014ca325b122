"""The literal text that every match of a pattern has, which is what the line filter looks for.

A construct that is not understood here asks for no text. So the filter may pass a line that the
pattern does not match, but never drops one that it does.
"""

import re
from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import NamedTuple

# A line that has a keyword of each set may match. The rarest set comes first.
Term = list[list[str]]

SHORTEST_KEYWORD = 3

_MOST_SPELLINGS = 48
_LONG_ENOUGH = 12  # to be rare, so that spelling out what follows gains nothing
_COMMON = "cuda gpu nccl kernel driver error failed timeout open load read at for in"
_IN_HEALTHY_LOGS = frozenset(
    spelling for word in _COMMON.split() for spelling in (word, f" {word}", f"{word} ", f" {word} ")
)

# One character stands alone before a repeat, which binds to it only. A choice of plain words is
# one token, for speed.
_TOKEN = re.compile(
    r"""(?: (?P<text>(?:[^\\()\[|.^$?*+{]|\\[^0-9A-Za-z])+(?![?*+{])
                    |   [^\\()\[|.^$?*+{]|\\[^0-9A-Za-z])
          | \(\?:(?P<words>[-\w '|]+)\)
          | (?P<open>\((?:\?(?:P<\w+>|<?[=!]|[-a-zA-Z]*:|>)|(?!\?)))
          | (?P<bar>\|)
          | (?P<close>\))
          | (?P<set>\[\^?\]?(?:[^\\\]]|\\.)*\])
          | (?P<place>[\^$]|\\[bBAZ]|\(\?[aims]+\))
          | (?P<any>\.|\\[dDsSwWtrnfva]|\(\?P=\w+\))
        )(?:(?P<repeat>[?*+]|\{(?=[\d,])\d*(?:,\d*)?\})[?+]?)?
        | (?P<strange>.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_unescaped = itemgetter(1)
_PLAIN_SET = re.compile(r"\[-?(?:[^\\^-]|\\[^0-9A-Za-z]){1,8}-?\]")
_ABOUT_VALUES = re.compile(r"\\x|\\.|0-9|\{[01]?(?:,\d*)?\}|\(\?P<\w+>|(\d)")


class _Piece(NamedTuple):
    spellings: list[str] | None  # all that it can match, if that is little
    sets: Term  # or else what it needs


_ANYTHING = _Piece(None, [])


def terms_of(pattern: str) -> list[Term]:
    """A term for each alternative. An empty term says that the alternative needs no keyword."""
    try:
        branches, _ = _branches(_TOKEN.finditer(pattern))
    except (ValueError, RecursionError):
        return [[]]
    return [sorted(_needs(branch), key=_rarity, reverse=True) for branch in branches]


@cache
def turns_on_numbers(pattern: str) -> bool:
    """Whether it may tell apart two lines that differ only in their numbers."""
    return any(_ABOUT_VALUES.findall(pattern))


def _rarity(keywords: list[str]) -> int:
    shortest = min(map(len, keywords))
    return shortest if _IN_HEALTHY_LOGS.isdisjoint(keywords) else shortest - _LONG_ENOUGH


def _needs(piece: _Piece) -> Term:
    sets = piece.sets if piece.spellings is None else [piece.spellings]
    return [each for each in sets if each[0] and min(map(len, each)) >= SHORTEST_KEYWORD]


def _branches(tokens: Iterator[re.Match[str]]) -> tuple[list[_Piece], str | None]:
    """The alternatives up to the end of a group, and the repeat that follows it."""
    branches: list[_Piece] = []
    run: list[str] = [""]  # the spellings of the text since the last gap
    sets: Term = []
    closing = None
    for token in tokens:
        text, words, opening, bar, close, members, place, other, repeat, _ = token.groups()
        if close:
            closing = repeat
            break
        if bar:
            branches.append(_Piece(None, [*sets, run]) if sets else _Piece(run, []))
            run, sets = [""], []
            continue
        if text and not repeat:  # most tokens are this
            text = _ESCAPE.sub(_unescaped, text) if "\\" in text else text
            run = [run[0] + text] if len(run) == 1 else [start + text for start in run]
            continue
        if text or words:
            piece = _Piece([text[-1]] if text else words.split("|"), [])
        elif opening:
            piece, repeat = _group(opening, tokens)
        elif members:
            piece = _set(members)
        elif other:
            piece = _Piece(["0"], []) if other == r"\d" else _ANYTHING
        elif place:
            continue
        else:
            raise ValueError(token[0])
        run = _append(run, sets, piece, repeat)
    return [*branches, _Piece(None, [*sets, run]) if sets else _Piece(run, [])], closing


def _append(run: list[str], sets: Term, piece: _Piece, repeat: str | None) -> list[str]:
    """The run that goes on after the piece. One that it ends is added to `sets`."""
    if repeat == "?" and piece.spellings is not None:
        piece, repeat = _Piece([*piece.spellings, ""], []), None
    elif repeat is not None and repeat != "+" and not repeat[1:-1].partition(",")[0].strip("0"):
        piece = _ANYTHING
    after = piece.spellings
    if after is None:
        sets += (run, *piece.sets)
        return [""]
    if len(after) > 1 and (len(run) * len(after) > _MOST_SPELLINGS or len(run[0]) >= _LONG_ENOUGH):
        sets.append(run)
        run = after
    else:
        run = [start + end for start in run for end in after]
    if repeat is None:
        return run
    sets.append(run)
    return after


def _group(opening: str, tokens: Iterator[re.Match[str]]) -> tuple[_Piece, str | None]:
    if opening.endswith(":") and opening.strip("(?:-aims"):
        raise ValueError(opening)
    branches, repeat = _branches(tokens)
    if opening.endswith(("=", "!")):
        return _Piece([""], []), repeat
    if len(branches) == 1:
        return branches[0], repeat
    if all(branch.spellings is not None for branch in branches):
        return _Piece([each for branch in branches for each in branch.spellings or ()], []), repeat
    rarest = [max(_needs(branch), key=_rarity, default=[""]) for branch in branches]
    return _Piece(None, [[each for keywords in rarest for each in keywords]]), repeat


def _set(members: str) -> _Piece:
    if not _PLAIN_SET.fullmatch(members):
        return _Piece(["0"], []) if members == "[0-9]" else _ANYTHING
    return _Piece(list(_ESCAPE.sub(_unescaped, members[1:-1])), [])
