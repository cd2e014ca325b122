"""Secrets that show by their form, or by the form of what holds them.

Each pattern begins with plain letters, which `re` finds many times faster than a choice of them.
"""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase

WORDS = re.compile(r"(?:[a-z]{1,15}\d{0,2}[-_])+[a-z]{1,15}\d{0,2}")  # as in hf_hub_download

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_HOLDERS = [
    re.compile(pattern)
    for pattern in (
        r"://[^\s/:@]{0,256}:([^\s/]{1,1024})@",
        r"://[\w.-]{0,256}:(?!\d{1,5}/)([^\s:@]{1,256})@[\w.-]+",  # with a slash, and no port
        r"://([\w-]{20,1024})@",
        r"bearer ([\w.~+/=-]{16,})",
        r"""cookie["']?: ["']?([^\n="']{1,80}=[^\n"']+)""",
        r"hooks\.slack\.com/services/([\w/]+)",
        r"/api/webhooks/\d+/([\w-]+)",
        r"/bot\d+:([\w-]{30,})",
        r" -u ?[\w.@-]{1,80}:(?!\d+\s)(\S+)",
        r" --user[ =][\w.@-]{1,80}:(?!\d+\s)(\S+)",
        r" login (?:[^\n]{0,200}? )?-p (\S+)",
        r"""login(?: |["'], ["'])(?:--\w+(?: |["'], ["'])){0,3}((?=[a-z-]*\d)[\w-]{32,})""",
        r"sshpass -p ?(\S+)",
        r"mysql\w* (?:[^\n]{0,200}? )?-p([^\s\d]\S*)",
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
# Each of a key's lines may have a launcher's prefix, and its end may have been cut off.
_PRIVATE_KEY = re.compile(r"private key-----((?:(?!-----)[\s\S]){1,16000})")
_LINE_OF_A_KEY = re.compile(r"[a-z\d+/]{16,}={0,2}|[a-z\d+/]+={1,2}(?=\\n|\s|$)")


def lowered(text: str) -> str:
    """With each letter in its place, which str.lower() does not promise."""
    return text.lower() if text.isascii() else text.translate(_LOWER)


def find(text: str, lower: str) -> Iterator[tuple[int, int]]:
    for pattern in _TOKENS:
        for found in pattern.finditer(text):
            before = text[max(found.start() - 2, 0) : found.start()]
            is_in_a_word = before[-1:].isalpha() and before not in (r"\n", r"\t")
            if not is_in_a_word and not WORDS.fullmatch(found[1]):
                yield found.span(1)
    for pattern in _HOLDERS:
        yield from (found.span(1) for found in pattern.finditer(lower))
    for key in _PRIVATE_KEY.finditer(lower):
        if "-----begin" in lower[max(key.start() - 30, 0) : key.start()]:
            yield from (line.span() for line in _LINE_OF_A_KEY.finditer(lower, *key.span(1)))
