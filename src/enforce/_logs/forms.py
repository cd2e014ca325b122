"""A line's level and form: what its shape says, whatever its subject."""

import re

from enforce._base.message import format_rows
from enforce._logs import prefixes
from enforce._logs.records import Form, Level

_REACH = 400
_ROW_NAMES = ("call", "at", "kernel", "on", "during", "attempts", "follows", "recovery", "hint")
ROW = re.compile(
    "  ({}) ".format(
        "|".join(row[2:-2] for row in format_rows((name, "_") for name in (*_ROW_NAMES, "stack")))
    )
)
# The lines that are worth reading in any part of a log.
WATCH = (
    r"Error: |Exception: |AssertionError|NotImplementedError|KeyboardInterrupt"
    r"|  (?:call|at|kernel|on|recovery): "
)

_EXCEPTION = re.compile(
    r"((?:\w{1,60}\.){0,12}_?(?:[A-Z]\w{0,80}(?:Error|Interrupt)|(?:[A-Z]\w{0,80})?Exception)"
    r"(?:\([\w.]{1,80}\))?)(?::(?! ?[-+]?\d+\.\d)|\s*$)"
)
_CPP_EXCEPTION = re.compile(r"what\(\):  \S|uncaught exception of type ")
_KERNELS = re.compile(r"\bkernel: |\bNVRM: |^(?:<\d>)?\[ *\d+\.\d{6}\] |^\[\w{3} \w{3} [ \d]\d ")

# WARN is the level of NCCL's failures too, so it says nothing.
_LEVEL_IN_PREFIX = re.compile(
    r"\b(?i:(trace|debug|info|notice)|(?<!NCCL )(warn(?:ing)?)|(error|critical|fatal))\b(?![./])"
    r"|(?<![^\s\[:])(?<!stdout )(?<!stderr )(?:(I)|(W)|([EF]))(?:\d{3,8})?(?=[ \]])"
)
_TAGS = r"(?:[^\s:]{1,80}(?::\d+)*(?:\(\))?:\ ?(?:line\ \d+:\ )?){0,3}?"
_LEVEL_IN_MESSAGE = re.compile(
    rf"""{_TAGS}(?:[\w-]{{1,20}}\ )?(?:(INFO|DEBUG)\b|(WARNING\b|(?<!NCCL\ )WARN\b|\w*[Ww]arning:)
        |((?:ERROR|FATAL|CRITICAL)\b(?![_=])))
    | {_TAGS}((?:[Ff]atal\ [Ee]rror|[Ee]rror|[Ff]atal|panic)(?::(?!\W*[-\d.e]+%?\W*(?:$|\ \w+[:=]))|!))
    | .{{0,80}}\blevel="?(?:(info|debug)|(warn)|(error|fatal))""",
    re.VERBOSE,
)
_LEVELS = (Level.info, Level.warning, Level.error)
_LEVELS_IN_MESSAGE = (*_LEVELS, Level.error, *_LEVELS)

_COMPLAINT = re.compile(
    rf"""{_TAGS}(?i:(?:failed|unable)\ to\ |(?:cannot|can't|could\ not|couldn't)\ \w
        |(?:an\ )?error\ (?:in|at|on|while|when|during|from|occurred|[a-z]{{2,20}}ing)\b)
    | .{{0,80}}\b(?i:(?:exiting|aborting|quitting|stopping|terminat(?:ed|ing))\ (?:due\ to|with|on)
        \ .{{0,40}}(?:error|failure))
    | (?:[\w-]{{1,30}}\ ){{1,4}}[Ee]rror(?::\ (?![-\d.\[(]|nan|inf|tensor)|\ at\ \S+:\d)""",
    re.VERBOSE,
)
_GOES_ON = re.compile(
    r"""attempt\ \d+\ failed,\ (?:trying\ again|shrinking)
    | \bretrying\b | \bwill\ (?:be\ )?retr(?:y|ied)\b | \bretry\ in\ \d | \btrying\ again\b
    | \bskipping\b | \bskipped\ (?:the\ |this\ |current\ )?(?:batch|step|sample|iteration)
    | \b(?:reducing|halving|decreasing|lowering)\ (?:the\ )?batch
    | \btrying\ (?:with\ )?(?:a\ )?(?:smaller\ )?batch
    | \bfall(?:ing|s)\ back\b | (?:^|[-,.;:(]\ ?)(?:ignoring|ignored|continuing|recovered|handled)\b
    | \bnon-fatal\b""",
    re.VERBOSE | re.IGNORECASE,
)
_GIVES_UP = re.compile(
    r"""\b(?:not|never|no\ longer|after|despite|without|stop(?:ped)?|cannot|can't)\ (?:be\ )?
        (?:retr(?:y|ying|ied)|trying|falling|reducing|skipping)
    | \bgiv(?:ing|e|es)\ up\b | \bgave\ up\b | \bexhausted\ \w{0,8}\ ?retr | retries\ exhausted
    | \b(?:try|consider|before|by)\ (?:reducing|halving|decreasing|lowering|retrying|skipping)
    | retrying\ (?:\w+\ ){0,2}(?:failed|did\ not|will\ not|won't)""",
    re.VERBOSE | re.IGNORECASE,
)


def says_it_goes_on(text: str) -> bool:
    return _GOES_ON.search(text) is not None and _GIVES_UP.search(text) is None


def level_and_form(text: str) -> tuple[Level, Form, str | None]:
    """The third is the class of the exception that the message is, if it is one."""
    start = prefixes.length_of(text)
    message = text[start : start + _REACH]
    marked = _LEVEL_IN_PREFIX.search(text, 0, start)
    level = _LEVELS[(marked.lastindex - 1) % 3] if marked and marked.lastindex else Level.none
    if exception := _EXCEPTION.match(message):
        return level, Form.raised, exception[1]
    if _CPP_EXCEPTION.search(text, 0, start + _REACH):
        return level, Form.uncaught, None
    if not marked and (marked := _LEVEL_IN_MESSAGE.match(message)) and marked.lastindex:
        level = _LEVELS_IN_MESSAGE[marked.lastindex - 1]
    if level > Level.warning and says_it_goes_on(text):
        level = Level.warning
    if _KERNELS.search(text, 0, start + len("kernel: ")):
        return level, Form.kernels, None
    if ROW.search(text):
        return level, Form.row, None
    return level, Form.complaint if _COMPLAINT.match(message) else Form.plain, None
