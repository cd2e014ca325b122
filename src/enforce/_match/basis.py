"""Telling a failure that is reported from words that merely occur, by what stands around them."""

import builtins
import re

from enforce._logs.records import Form, Level, Record
from enforce._match.matches import Basis, Meaning

_REACH = 600
_FLAGS = re.ASCII | re.IGNORECASE | re.VERBOSE

_COMPLAINT = re.compile(
    r"""(?<![\w/.-])(?:err(?:or|no|msg)?|fail(?:s|ed|ure|ing)?|fatal|critical|exception|panic\w*
        |abort\w*|assert\w*|caught|got|hit|met|encountered|detected|return(?:s|ed)|raised|threw
        |thrown|crash\w*|died|killed|terminat\w+|unable|cannot|can't|couldn't|could\ not|not\ enough
        |impossible|timed\ out|due\ to|because|reason|status|code|result|warn(?:ing)?|problem
        )(?![a-z_/-]|\.\w)
    | (?-i:[a-zA-Z](?:Error|Exception|Warning|[aA]ssert))\b | what\(\) | _(?:check|call)\b""",
    _FLAGS,
)
_NESTED_EXCEPTION = re.compile(r"\b[\w.]{1,200}(?:Error|Exception): $")
# What follows one of these is data, whatever it says.
_LABEL = re.compile(
    r"""(?:^|[\s,;({\['"|\#*-])(?:\w{1,20}_)?
        (?:sample|example|prompt|question|answer|query|input|text|content|caption|title|label|target
          |reference|prediction|pred|completion|generat(?:ed|ion)|response|reply|output|decoded
          |user|assistant|human|doc|note|tip|hint|todo|config|settings?|options?|args|pattern
          |expect(?:ed|ing)?|[qa]|\w{1,20}[_-](?:on|if|for|when|errors|codes)(?:_\w{1,20})?)s?
        (?:\ ?[\#\[]?[\d/]{1,12}\]?)?['"*]{0,2}\ ?(?::(?!:)|=)(?!\ ?[-\d])
    | \.py::\w | ^\+{1,4}\ | ^\$\ | \b[ez]?grep\ """,
    _FLAGS,
)
_FOUND_BY_GREP = re.compile(r"^\S{1,300}\.(?:log|out|err|txt|md|rst):(?:\d+:)?[^\s\d]")
_OPEN_QUOTE = re.compile(r"""(?<!\w)(?:'[^']*|"[^"]*|`[^`']*|[\w.-]*/[\w./-]*)$""")
_IN_A_COLLECTION = re.compile(r"""[\[{,] ?['"][^'"]*$|\w=$""")
_PERSON = re.compile(
    r"""(?<![\w/.\[:-])(?:(?-i:I)(?:'m|'ve|\ [a-z]{2})|my|we|you|what(?!\()|why|how|whether
        |usually|often|typically|sometimes|such\ as|e\.g|for\ example|means)(?![\w/=-])""",
    _FLAGS,
)
_RUNS_ON = re.compile(
    r"""\w*['"`]?\ (?:errors?\ )?(?:is\ (?:an?|the|one|when|what|usually|often|handled|expected)
        |are|means?|happens|occurs|indicates|can|usually|typically|often|handl(?:er|ing))\b""",
    _FLAGS,
)
_NAMES_A_MESSAGE = re.compile(
    r"\b(?:the|this|that|an?)\ (?:error|message|words?)\ ['\"`]?$", _FLAGS
)
_NAMES_A_TOPIC = re.compile(
    r"(?:\b(?:for|of|on|about|from|to|like|as|than|against|and|or)|^\w+ing)(?:\ an?|\ the)?\W+$",
    _FLAGS,
)
_CLAUSE_END = re.compile(r".*(?:[:\])>|!,;.]\s|\s[-=]+\s|\s\s|\]|::)")
_PLAIN_WORD = re.compile(
    r"(?<!\S)(?!(?:[Tt]he|[Aa]n?|has|is|was|[Dd]evice|[Rr]ank|Cuda)\ )[A-Za-z][a-z]+(?=\ )"
)
_PREDICATE = re.compile(r"(?:is|has|out|does|only|requires?|needs?) ")
_WORDS_OF_A_SUBJECT = 2
# These are about a program's own values, which they quote.
_ABOUT_VALUES = (LookupError, ValueError, TypeError, AttributeError, NameError, OSError)


def is_an_error(record: Record, start: int) -> bool:
    """Whether the line says that something failed, apart from the words at `start`."""
    if record.exception or record.form is Form.uncaught:
        return True
    is_put_so = record.level is Level.error or record.form is Form.complaint
    return record.level > Level.warning and (is_put_so or _complains(_lead(record, start)))


def is_talk(record: Record, start: int, end: int) -> bool:
    """Whether the words are in a sentence about them."""
    if record.exception or record.form is Form.uncaught or record.level is Level.error:
        return False
    lead = _lead(record, start)
    if _complains(_PERSON.split(lead, 1)[0].rpartition(": ")[0]):
        return False  # the sentence is part of an error's message
    is_a_question = record.text.rstrip().endswith("?") and not _complains(lead)
    is_a_subject = _RUNS_ON.match(record.text, end) or _NAMES_A_MESSAGE.search(lead)
    return bool(is_a_question or is_a_subject or _PERSON.search(lead))


def basis_of(record: Record, start: int, end: int, meaning: Meaning) -> Basis:
    """`start` and `end` are those of the first words in the line that stand for a failure."""
    is_quoted = is_data(record, start) or is_talk(record, start, end)
    is_worded = not is_quoted and _is_put_as_a_failure(record, start, end, meaning)
    return Basis.wording if is_worded else Basis.mention


def is_data(record: Record, start: int) -> bool:
    """Whether what is at `start` is a value, a setting, a test's id or a sample."""
    if _FOUND_BY_GREP.match(record.text):
        return True
    lead = _lead(record, start)
    if record.exception:
        cls = getattr(builtins, record.exception, RuntimeError)
        is_quoted = _OPEN_QUOTE.search(lead) is not None
        if isinstance(cls, type) and issubclass(cls, _ABOUT_VALUES):
            return is_quoted or cls is KeyError
        return is_quoted and _LABEL.search(lead) is not None
    label = _LABEL.search(lead)
    return label is not None and not _complains(lead[: label.start()])


def _is_put_as_a_failure(record: Record, start: int, end: int, meaning: Meaning) -> bool:
    lead = _lead(record, start)
    if record.exception or record.form is Form.uncaught:
        return True
    is_a_topic = _NAMES_A_TOPIC.search(_NESTED_EXCEPTION.sub("", lead)) is not None
    if not is_a_topic and (record.form is Form.kernels or _NESTED_EXCEPTION.search(lead)):
        return True
    if record.level is Level.info and meaning.ends is None:
        return False
    if record.level is Level.error or _complains(_NESTED_EXCEPTION.sub("", lead)):
        return True
    if _IN_A_COLLECTION.search(lead) or is_a_topic:
        return False
    if meaning.ends is not None or _complains(record.text[start:end]):
        return True
    longest_subject = _WORDS_OF_A_SUBJECT if _PREDICATE.match(record.text, start) else 0
    return len(_PLAIN_WORD.findall(_CLAUSE_END.sub("", lead, count=1))) <= longest_subject


def _lead(record: Record, start: int) -> str:
    return record.text[max(len(record.text) - len(record.message), start - _REACH) : start]


def _complains(text: str) -> bool:
    return _COMPLAINT.search(text) is not None
