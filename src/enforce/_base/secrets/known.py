"""Secrets whose values we know, from the environment and the job's arguments."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from urllib.parse import quote, quote_plus

from enforce._base.secrets.names import is_named_like_a_secret

_SHORTEST = 6  # a shorter value would be found in ordinary words and numbers
_NAME_OF_A_FILE = re.compile(r"[~.]*/\S*\.[a-z]{2,5}")


def known_secrets(arguments: Sequence[str], variables: Mapping[str, str]) -> list[re.Pattern[str]]:
    named = [(name, value) for name, value in pairwise(arguments) if name[:1] == "-"]
    named += [*(each.partition("=")[::2] for each in arguments), *variables.items()]
    values = {value for name, value in named if is_named_like_a_secret(name)}
    lines = {line.strip() for value in values for line in value.splitlines()}
    lines = {
        each for each in lines if len(each) >= _SHORTEST and not _NAME_OF_A_FILE.fullmatch(each)
    }
    return [_pattern(spelling) for line in lines for spelling in _spellings(line)]


def _spellings(value: str) -> set[str]:
    raw = value.encode(errors="surrogateescape")
    return {value, repr(value)[1:-1], json.dumps(value)[1:-1], quote(raw, ""), quote_plus(raw)}


def _pattern(value: str) -> re.Pattern[str]:
    """A password that is a word would be given away by the longer words that it is cut out of."""
    alone = rf"(?<![a-zA-Z]{value})(?![a-zA-Z])" if value.isalpha() else ""
    return re.compile(re.escape(value) + alone)
