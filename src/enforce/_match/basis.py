"""Telling a failure that is reported from words that merely occur, by what stands around them."""

import builtins
import re

from enforce._logs.forms import level_and_form
from enforce._logs.records import Form, Level, Record, Writer
from enforce._match.matches import Basis, Match
from enforce._match.tables import compiled, data, expanded

_REACH = 600
_WORDS_OF_A_SUBJECT = 2
# These are about a program's own values, which they quote.
ABOUT_VALUES = (LookupError, ValueError, TypeError, AttributeError, NameError, OSError)


def judged(match: Match, record: Record, start: int, end: int) -> Match:
    """`start` and `end` are those of the first words in the line that stand for a failure."""
    lead = _lead(record, start)
    is_talk = _is_talk(record, lead, start, end)
    label = _pattern("label").search(lead)
    is_data = label and not (_is_raised(record) or _has("complaint", lead[: label.start()]))
    if is_talk or is_data or _has("found_by_grep", record.text):
        return match._replace(basis=Basis.mention, is_talk=is_talk)
    if match.is_own_message or _is_put_as_a_failure(match, record, start, end):
        return match
    return match._replace(basis=Basis.mention)


def record_of(line: str) -> Record:
    level, form, exception = level_and_form(line)
    return Record(line, Writer(), "", 0, 0, level, form, exception=exception)


def reaches(level: Level, record: Record, start: int) -> bool:
    """A line with no level is an error if its form, or what comes before `start`, says so."""
    if record.level is not Level.none or level is not Level.error:
        return record.level >= level
    is_put_so = _is_raised(record) or record.form is Form.complaint
    return is_put_so or _has("complaint", _lead(record, start))


def opens_as_an_emitters(message: str) -> bool:
    """The stricter test, for an exception that a guard would change."""
    return re.match(expanded("|".join(data("openings.toml"))), message, re.ASCII) is not None


def _is_talk(record: Record, lead: str, start: int, end: int) -> bool:
    """Whether the words are in a sentence about them, or in a value that an exception quotes."""
    if record.exception:
        cls = getattr(builtins, record.exception, None)
        is_a_value = isinstance(cls, type) and issubclass(cls, (*ABOUT_VALUES, AssertionError))
        return _has("open_quote", lead) and (is_a_value or _has("label", lead))
    lead = _pattern("exception").sub("", lead)
    opening = _pattern("person").split(lead, 1)[0]
    if _is_raised(record) or record.level is Level.error or _has("complaint", opening):
        return False  # any sentence is part of an error's message
    runs_on = _pattern("runs_on").match(record.text, end) is not None
    is_a_topic = _has("topic", lead) and not _pattern("predicate").match(record.text, start)
    return runs_on or is_a_topic or _has("person", lead)


def _is_put_as_a_failure(match: Match, record: Record, start: int, end: int) -> bool:
    lead, is_an_ending = _lead(record, start), match.meaning.ends is not None
    is_glued = _has("exception", lead) or _has("exception", record.text[start:end])
    if _is_raised(record) or record.form is Form.kernels or is_glued:
        return True
    if record.level is Level.info and not is_an_ending:
        return False
    if record.level is Level.error or _has("complaint", lead):
        return True
    if _has("in_a_collection", lead):
        return False
    words = _pattern("plain_word").findall(_pattern("earlier_clauses").sub("", lead))
    most = _WORDS_OF_A_SUBJECT if _pattern("predicate").match(record.text, start) else 0
    return is_an_ending or len(words) <= most or _has("complaint", record.text[start:end])


def _is_raised(record: Record) -> bool:
    return record.exception is not None or record.form is Form.uncaught


def _lead(record: Record, start: int) -> str:
    return record.text[max(len(record.text) - len(record.message), start - _REACH) : start]


def _pattern(name: str) -> re.Pattern[str]:
    return compiled(data("basis.toml")[name])


def _has(name: str, text: str) -> bool:
    return bool(text) and _pattern(name).search(text) is not None
