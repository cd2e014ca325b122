"""Secrets that show by the name that they are given to, as in `api_key=abc`."""

import re
from collections.abc import Iterator

from enforce._base.secrets.forms import WORDS

_LONGEST_NAME = 80
_SHORTEST_KEY = 20

_SECRET = r"""
    token | secrets? | pass(?:word|wd|phrase) | credentials? | authorization
    | (?:api|access|secret|private|auth|account|license|encryption|signing|master)[-_ ]?keys?
    | (?:^|[-_.]) (?:pass|pat|auth) | [-_.]pwd
"""
_SECRET_NAME = re.compile(rf"(?:{_SECRET})$", re.VERBOSE)
# A variable's name may go on, as HF_TOKEN_WRITE does, unless it goes on to tell about the secret.
_SECRET_VARIABLE = re.compile(rf"(?:{_SECRET})(?:_[a-z\d]+)*$ | _key$", re.VERBOSE)
_ABOUT_A_SECRET = re.compile(
    r"_(?:file|path|dir|url|ids?|name|type|len|length|count|limit|size|sock|ttl|method|mode)$"
)
# In a language model, most tokens are words.
_TOKEN_OF_A_MODEL = re.compile(
    r"(?:^|[-_.])(?:pad|eos|bos|unk|sep|cls|mask|next|last|first|new|per|start|end|stop|special"
    r"|image|video|audio|placeholder|max|num)[-_]?token"
)
_NAME_BEFORE = re.compile(r"(?:(?:api|access|secret|license) )?[\w.-]*$", re.ASCII)
_NO_SECRET = re.compile(r"none|null|true|false|[<\[{(*$].*")
_CODE = re.compile(r"[a-z_][a-z_.\d]*[(\[].*")

_JOINT = r"""
    (?:\\?["'])? \]?
    (?: \ ?=>?\ ? | :\ ?(?:str\ =\ )? | ,\  | \ \.{3,}\  | \ +[|│]\  | >
      | \ (?:(?:provided|is):?\ )? )
"""
_VALUE = r"""
    [\[(]\s*(?P<list>\\?["'][^\])]{1,2048})[\])]
  | b?\\?(?P<quote>["'])(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){1,2048})\\?(?P=quote)
  | (?:(?:bearer|basic|token)\ )?(?P<bare>[^\s"'<]{0,2048}[^\s"'<,;)}\]])
"""
_NAME_ENDS = "token secrets? pass(?:word|wd|phrase)? credentials? auth(?:orization)? keys? pat pwd"
_NAME_ENDS += " sig(?:nature)?"
# One for each ending, since `re` finds plain letters many times faster than a choice of them.
_NAMED_VALUES = [
    re.compile(rf"{end}(?=(?:_[a-z\d]{{1,20}}){{0,3}}(?P<joint>{_JOINT})(?:{_VALUE}))", re.VERBOSE)
    for end in _NAME_ENDS.split()
]


def is_named_like_a_secret(name: str) -> bool:
    lower = name.lower()
    if _TOKEN_OF_A_MODEL.search(lower) or _ABOUT_A_SECRET.search(lower):
        return False
    return bool((_SECRET_VARIABLE if name.isupper() else _SECRET_NAME).search(lower))


def find(text: str, lower: str) -> Iterator[tuple[int, int]]:
    for pattern in _NAMED_VALUES:
        for found in pattern.finditer(lower):
            if span := _secret_in(found, text, lower):
                yield span


def _secret_in(found: re.Match[str], text: str, lower: str) -> tuple[int, int] | None:
    form, joint = str(found.lastgroup), found.start("joint")
    start, end = found.span(form)
    first = max(found.start() - _LONGEST_NAME, 0)
    named = _NAME_BEFORE.search(lower, first, joint)
    assert named
    name, ahead = named[0], lower[first : named.start()].rpartition("\n")[2]
    if _NO_SECRET.fullmatch(found[form]) or (form == "bare" and _CODE.fullmatch(found[form])):
        return None
    if ahead.endswith(("?", "&")) and found["joint"] == "=":  # in a URL
        is_secret = name.endswith(("sig", "signature", "key")) or is_named_like_a_secret(name)
        length = len(found[form].partition("&")[0])
        return (start, start + length) if is_secret and length else None
    is_in_a_connection_string = name == "pwd" and ahead.endswith(";")
    # Most keys are a dictionary's, and are short or are words.
    is_a_long_key = name.endswith(("_key", "-key")) and len(found[form]) >= _SHORTEST_KEY
    is_told_by_its_value = is_in_a_connection_string or (is_a_long_key and found[form].isalnum())
    if not (is_told_by_its_value or is_named_like_a_secret(text[named.start() : joint])):
        return None
    is_whole = form != "bare" or lower[end : end + 1] in ("", "\n", "\r")
    is_given = _is_given(name, found["joint"], found[form], ahead, is_whole)
    return (start, end) if is_given else None


def _is_given(name: str, joint: str, value: str, ahead: str, is_whole: bool) -> bool:
    """`token=abc` gives one, and so does `--token abc`. "Invalid token: see above" does not."""
    if "=" in joint or name.startswith("--"):
        return not value.startswith("-")
    if _looks_made_up(value) or (name.endswith("authorization") and is_whole):
        return True
    if ":" not in joint:
        return False
    is_a_setting = not ahead.strip(" \t-<>") or not name.replace(" ", "").isalpha()
    return joint[0] in "\"'\\" or (is_whole and (is_a_setting or "pass" in name))


def _looks_made_up(value: str) -> bool:
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    is_a_path_or_a_name = value.startswith(("/", "./", "~/")) or WORDS.fullmatch(value)
    is_another_setting = "=" in value.rstrip("=")
    return len(value) >= 8 and has_both and not (is_a_path_or_a_name or is_another_setting)
