"""What a line's wording says beyond its failure: whether it is an exception, or only a warning."""

import re
from typing import NamedTuple

_REACH = 400
_NAME = r"(?:\w{1,60}\.){0,12}_?(?:[A-Z]\w{0,80})?(?:Error|Exception|Interrupt)(?:\([\w.]{1,80}\))?"
_EXCEPTION = re.compile(rf"(?<![\w.'\"`(=/<])({_NAME})(?:: ?|\s*$)")
# What may stand before an exception that begins its line: a prefix, and no word of a sentence.
_ENDS_A_PREFIX = re.compile(
    r"""(?: ^\W{0,4} | [\])|>\d]:? | \t | \b(?:ERROR|CRITICAL|FATAL|E)\W{0,3} | std(?:out|err)\ F
    | \d\ [\w.-]{1,100}\ [\w.-]{1,40}: | [\])]\ -) \s*$""",
    re.VERBOSE,
)
_MILD_LEVEL = re.compile(
    r"""(?<!NCCL\ )\bWARN(?:ING)?\b | \b[Ww]arning(?:\]|:) | \wWarning:\ | \[warn\]
    | (?:^|[\s\[:])W\d{3,8}\ \d\d: | \d:\ [WI]\ \S | \[W\ \w | \[W\]""",
    re.VERBOSE,
)
_SEVERE_LEVEL = re.compile(r"\b(?:ERROR|CRITICAL|FATAL)\b")
_GOES_ON = re.compile(
    r"""attempt\ \d+\ failed,\ (?:trying\ again|shrinking)
    | \bretrying\b | \bwill\ (?:be\ )?retr(?:y|ied)\b | \bretry\ in\ \d | \btrying\ again\b
    | \bskipp(?:ing|ed)\ (?:the\ |this\ |current\ )?(?:batch|step|sample|iteration)
    | \b(?:reducing|halving|decreasing|lowering)\ (?:the\ )?batch
    | \btrying\ (?:with\ )?(?:a\ )?(?:smaller\ )?batch
    | \bfall(?:ing|s)\ back\b | \b(?:ignoring|continuing|recovered)\b | \(ignored\) | \bhandled\b
    | \bnon-fatal\b | failed\ call\ to\ cuInit""",
    re.VERBOSE | re.IGNORECASE,
)
_GIVES_UP = re.compile(
    r"""\b(?:not|never|no\ longer|after|despite|without|stop(?:ped)?|cannot|can't)\ (?:be\ )?
        (?:retr(?:y|ying|ied)|trying|continuing|ignoring|falling|recovered|handled|reducing)
    | \bgiv(?:ing|e|es)\ up\b | \bgave\ up\b | \bexhausted\ \w{0,8}\ ?retr | retries\ exhausted
    | \b(?:try|consider|before|by)\ (?:reducing|halving|decreasing|lowering|retrying|continuing)
    | retrying\ (?:\w+\ ){0,2}(?:failed|did\ not|will\ not|won't)""",
    re.VERBOSE | re.IGNORECASE,
)


class Wording(NamedTuple):
    """The same for all lines of one shape."""

    exception: str | None  # the class of the one that the line holds
    begins_with_exception: bool
    is_uncaught_in_cpp: bool
    is_warning: bool
    says_it_goes_on: bool


def wording_of(text: str) -> Wording:
    exception = _EXCEPTION.search(text, 0, _REACH)
    if exception and exception[1] in ("Error", "Interrupt"):
        exception = None
    before = text[: exception.start() if exception else _REACH]
    mild, severe = _MILD_LEVEL.search(before), _SEVERE_LEVEL.search(before)
    return Wording(
        exception and exception[1],
        bool(exception and _ENDS_A_PREFIX.search(before) and " INFO" not in before),
        "what():  " in text or "uncaught exception of type" in text,
        bool(mild and not (severe and severe.start() < mild.start())),
        bool(_GOES_ON.search(text) and not _GIVES_UP.search(text)),
    )


def message_of(text: str, exception: str) -> str:
    return text.partition(exception)[2].removeprefix(":").strip()
