"""Masking passwords and tokens in text that people keep and paste."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase

MASK = "***"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")

Span = tuple[int, int]

_SHORTEST_KNOWN = 6  # a shorter value would be found in ordinary words and numbers
_LONGEST_NAME = 80
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)  # str.lower() may change the length

_SECRET_NAME = re.compile(
    r"""(?: token | secrets? | pass(?:word|wd|phrase) | credentials? | authorization
        | (?:api|access|secret|private|auth|account|license|encryption|signing|master)[-_]?key
        | (?:^|[-_.]) (?:pass|pat|auth) | [-_.]pwd )$""",
    re.VERBOSE,
)
# In a language model, most tokens are words.
_TOKEN_OF_A_MODEL = re.compile(
    r"(?:^|[-_.])(?:pad|eos|bos|unk|sep|cls|mask|next|last|first|new|per|start|end|stop|special"
    r"|image|video|audio|placeholder)[-_]?token$"
)
_NAME_BEFORE = re.compile(r"[\w.-]*$", re.ASCII)
_NO_SECRET = re.compile(r"none|null|true|false|[<\[{(*$].*", re.IGNORECASE)
_VALUE = r"""(?:"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<bare>[^\s"'&]*[^\s"'&,;)}\]]))"""
_SCHEME = r"(?:(?:bearer|basic|token) )?"
# Each pattern begins with plain letters, which `re` finds many times faster than a choice of them.
_NAME_ENDS = "token secrets? pass(?:word|wd|phrase)? credentials? auth(?:orization)? key pat pwd"
_NAME_ENDS += " sig(?:nature)?"
_NAMED_VALUES = [
    re.compile(rf"{word}(?=(?P<joint>[\"']?(?: ?= ?|: ?|, )| ){_SCHEME}{_VALUE})")
    for word in _NAME_ENDS.split()
]
_FORMS = [
    re.compile(pattern)
    for pattern in (
        r"://[^\s/:@]{0,256}:([^\s/]{1,1024})@",
        r"://([\w-]{20,1024})@",
        r"bearer ([\w.~+/=-]{16,})",
        r"private key-----\s*((?:[a-z\d+/=\\]{16,}\s*)*[a-z\d+/=\\]+)",
    )
]
_PREFIXES = "hf_ ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- sk- sk_live_ gsk_ nvapi- npm_ pypi-"
_PREFIXES += " xoxb- xoxp- wandb_v1_ dckr_pat_ AIza ya29."
_TOKENS = [
    *(re.compile(rf"{re.escape(prefix)}([\w-]{{20,}})", re.ASCII) for prefix in _PREFIXES.split()),
    re.compile(r"AKIA([A-Z\d]{16})\b"),
    re.compile(r"ASIA([A-Z\d]{16})\b"),
    re.compile(r"eyJ([\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)", re.ASCII),
]
_WORDS = re.compile(r"(?:[a-z]{1,15}\d{0,2}[-_])+[a-z]{1,15}\d{0,2}")  # as in hf_hub_download


class Masker:
    """It knows the secrets in this process's environment, and in the arguments that it is given."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        self._arguments = arguments

    @cached_property
    def _known(self) -> list[re.Pattern[str]]:
        options = [(name, value) for name, value in pairwise(self._arguments) if name[:1] == "-"]
        options += [each.partition("=")[::2] for each in self._arguments]
        values = {value for name, value in options if _is_secret(name.lower())}
        for name, value in os.environ.items():
            if _is_secret(name.lower()) or name.upper().endswith("_KEY"):
                values.add(value)
        lines = {line.strip() for value in values for line in value.splitlines()}
        return [re.compile(re.escape(line)) for line in lines if len(line) >= _SHORTEST_KNOWN]

    def in_text(self, text: str) -> str:
        parts, place = [], 0
        for start, end in sorted(self._spans_past_colours(text)):
            if start >= place:
                parts += [text[place:start], MASK]
            place = max(place, end)
        return "".join([*parts, text[place:]])

    def in_bytes(self, data: bytes) -> bytes:
        return os.fsencode(self.in_text(os.fsdecode(data)))

    def _spans_past_colours(self, text: str) -> Iterator[Span]:
        """A colour may begin or end anywhere, such as between a name and its value."""
        places, removed = [0], [0]
        for code in COLOUR_CODE.finditer(text):
            places.append(code.start() - removed[-1])
            removed.append(removed[-1] + len(code[0]))
        for start, end in self._spans(COLOUR_CODE.sub("", text)):
            first, last = (removed[bisect_right(places, each) - 1] for each in (start, end - 1))
            yield start + first, end + last

    def _spans(self, text: str) -> Iterator[Span]:
        for pattern in self._known:
            yield from (found.span() for found in pattern.finditer(text))
        for pattern in _TOKENS:
            for found in pattern.finditer(text):
                before = text[max(found.start() - 2, 0) : found.start()]
                is_in_a_word = before[-1:].isalpha() and before not in (r"\n", r"\t")
                if not is_in_a_word and not _WORDS.fullmatch(found[1]):
                    yield found.span(1)
        lower = text.lower() if text.isascii() else text.translate(_LOWER)
        for pattern in _FORMS:
            yield from (found.span(1) for found in pattern.finditer(lower))
        for pattern in _NAMED_VALUES:
            for found in pattern.finditer(lower):
                if _gives_a_secret(found, lower):
                    yield found.span(str(found.lastgroup))


def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _TOKEN_OF_A_MODEL.search(name)


def _gives_a_secret(found: re.Match[str], text: str) -> bool:
    """`token=abc` does, and so does `--token abc`. "Invalid token: see above" does not."""
    joint, value = found["joint"], found[str(found.lastgroup)]
    before = text[max(found.start() - _LONGEST_NAME, 0) : found.start("joint")]
    start = _NAME_BEFORE.search(before)
    assert start
    name, ahead = start[0], before[: start.start()]
    is_in_a_url = ahead.endswith(("?", "&")) and name.endswith(("sig", "signature", "key"))
    if _NO_SECRET.fullmatch(value) or not (_is_secret(name) or is_in_a_url):
        return False
    if "=" in joint or name.startswith("--"):
        return not value.startswith("-")
    if ":" not in joint:
        return False
    is_a_setting = not ahead.rpartition("\n")[2].strip(" \t-<>") or not name.isalpha()
    end = found.end(str(found.lastgroup))
    is_whole = found.lastgroup != "bare" or text[end : end + 1] in ("", "\n", "\r")
    looks_made_up = len(value) >= 12 and not value.isalpha() and not _WORDS.fullmatch(value)
    is_a_header = name.endswith("authorization")
    return joint[0] in "\"'" or is_a_header or looks_made_up or (is_a_setting and is_whole)
