"""What a job's ordinary output shows: that it went on, had worked, or did not reach its end."""

import re
from collections import Counter
from functools import lru_cache

from enforce._logs.clock import Moment, moment_in
from enforce._logs.records import Level, Link, Record
from enforce._native import shape_of

_REACH = 400
_STACK_FRAME = re.compile(
    r"""\bframe\ \#\d | (?:^|\s)\#\d+\s+(?:0x)?\d | \+\ ?0(?:\)|\ ?\[|\ \() | \[0\]$ | \bFile\ "
    | ^\s*(?:at|from)\ \S+[(:] | ^\W*$ | @\s+0\s""",
    re.VERBOSE,
)
_OF_DYING = re.compile(
    r"""error|fail|exception|fault|abort|fatal|trace|stack|debug|exit|shut|clean|terminat|kill
    |\bstop|cancel|destroy|leak|signal|\bnot\b|n't\b|\bno\b|please|\busage:|^\s|wandb: |\bsee\b""",
    re.VERBOSE | re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?:\b[A-Za-z']+,? ){6}")
_EPILOGUE = re.compile(
    r"""\bjob\W{0,2}(?:statistics|summary|id|information|efficiency|report|usage)\b | epilog
    |\bresources?\ (?:usage|used|requested) | \b(?:ended|finished|completed|done)\ (?:at|on)\b
    |\bend(?:ing)?\ (?:time|date|of\ job) | ^real\s+0m""",
    re.VERBOSE | re.IGNORECASE,
)
_STARTS_AGAIN = re.compile(
    r"""\bresum(?:e|ed|ing)\ (?:training\ |the\ run\ )?from\ (?!none|null|false)
    | \brestarting\ (?:the\ )?(?:job|training|run)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_FULL_BAR = "100%|"

_STEP = re.compile(
    r"""\b(?:step|iter|iteration|epoch|batch|update|episode)s?['"]?[ :=\[(\#]{1,8}0(?!\w)
    | loss['"]?[ :=]{1,4}0 | 0\ ?(?:it/s|s/it|tokens/s|s/step|ms/step) | HTTP/0\.0"\ 0""",
    re.VERBOSE | re.IGNORECASE,
)
_STARTING_UP = re.compile(
    r"""error:|cancelled|traceback|loading|download|fetching|file\ "|timeout|nccl|sanity|\ 0%\||rank
    (?!\ ?\d+\])|^\s*\|""",
    re.VERBOSE | re.IGNORECASE,
)
_LATE_STEP = re.compile(r"\b(?:step|iter|iteration)\W{1,3}[1-9]\d+\b.*loss|\b[1-9]\d+/\d+ \[", re.I)
_FEW_STEPS = 3
_A_LOOP = 20
_WORK_IS_DONE = re.compile(
    r"""\b(?:training|run|job|inference|evaluation|simulation)\ (?:is\ |has\ )?
        (?:successfully\ )?(?:complete|completed|finished|done|succeeded)\b
    | \b(?:finished|completed|done)\ (?:training|successfully) | stopped:\ .max_\w+=\d+.\ reached""",
    re.VERBOSE | re.IGNORECASE,
)

_BAR = re.compile(r"(\d+)%\|[^|]*\|[^|]*$")
_BLOCK_SIZE = 4096


def is_a_stack_frame(record: Record) -> bool:
    return _traits(record.shape[:_REACH])[0]


def may_be_last_words(record: Record) -> bool:
    """Whether a process that is dying may have printed it."""
    _, is_of_dying, is_a_sentence, _, _ = _traits(record.shape[:_REACH])
    is_in_a_message = record.link is Link.below and is_a_sentence
    return is_of_dying or is_in_a_message or record.level is Level.warning


def begins_an_epilogue(record: Record) -> bool:
    """What a job's script or its scheduler prints when the program has ended."""
    return _traits(record.shape[:_REACH])[3]


def says_it_resumes(record: Record) -> bool:
    return _traits(record.shape[:_REACH])[4]


def is_a_full_bar(record: Record) -> bool:
    return _FULL_BAR in record.text


@lru_cache(maxsize=1024)
def _traits(shape: str) -> tuple[bool, ...]:
    patterns = (_STACK_FRAME, _OF_DYING, _SENTENCE, _EPILOGUE, _STARTS_AGAIN)
    return tuple(pattern.search(shape) is not None for pattern in patterns)


def lines_of(text: bytes) -> list[str]:
    return [line[:_REACH] for line in text.decode(errors="replace").splitlines() if line.strip()]


def shows_work(lines: list[str]) -> bool:
    """Whether the job was in the midst of its work: past its start, and not yet done."""
    shapes: Counter[str] = Counter()
    steps = 0
    for line in dict.fromkeys(reversed(lines)):
        shape = shape_of(line)
        is_a_step, is_ordinary = _sort_of(shape)
        if not is_ordinary or " 0%|" in line:
            continue
        shapes[shape] += 1
        steps += is_a_step
        if (
            steps >= _FEW_STEPS
            or shapes[shape] >= _A_LOOP
            or (is_a_step and _LATE_STEP.search(line))
        ):
            return True
    return False


@lru_cache(maxsize=1024)
def _sort_of(shape: str) -> tuple[bool, bool]:
    is_ordinary = not (_STARTING_UP.search(shape.replace(" 0%|", "")) or _STACK_FRAME.search(shape))
    return _STEP.search(shape) is not None, is_ordinary


def says_its_work_is_done(lines: list[str]) -> bool:
    return any(_WORK_IS_DONE.search(line) for line in lines[-_FEW_STEPS:])


def last_time_in(lines: list[str]) -> Moment | None:
    return next(filter(None, map(moment_in, reversed(lines[-2 * _A_LOOP :]))), None)


def sign_of_a_cut(tail: bytes, lines: list[str], size: int) -> str | None:
    """Pasted text has no last line end either, so a line must show that it is cut."""
    last = lines[-1] if lines else ""
    if (bar := _BAR.search(last)) and bar[1] != "100":
        return "its last progress bar is left part way"
    if tail.endswith((b"\n", b"\r")) or not last:
        return None
    start, shapes = shape_of(last), set(map(shape_of, lines[:-1]))
    is_a_part = start not in shapes and any(shape.startswith(start) for shape in shapes)
    is_open = any(last.count(opening) > last.count(close) for opening, close in ("()", "[]", "{}"))
    is_cut = is_a_part or is_open or size % _BLOCK_SIZE == 0
    return "its last line is cut short" if is_cut else None
