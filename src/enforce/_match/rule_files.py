"""Rules for wordings, and the files that hold them. Ours and users' have one format."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cache, cached_property, partial
from typing import Any

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.lookup import error_of_kind, find_library, lookup
from enforce._errors import compose
from enforce._logs.records import Level, Record
from enforce._match.basis import reaches, record_of
from enforce._match.causes import Action, Cause, Ends, Standing
from enforce._match.keywords import SHORTEST_KEYWORD, terms_of, turns_on_numbers
from enforce._match.matches import Meaning, Probe, meaning_of
from enforce._match.tables import FOLDER, compiled, data, expanded

VARIABLE = "ENFORCE_RULES"

_OF_ANY_PROGRAM = "own_words.toml"  # read last, so that a closer rule wins between equals
_LARGEST_FILE = 2**22

_VERDICTS = ("kind", "status", "cause", "harmless", "fields")
_CHOICES: dict[str, dict[str, Enum]] = {
    choice.__name__.lower(): {name.lower(): member for name, member in choice.__members__.items()}
    for choice in (Kind, Cause, Recovery, Action, Standing, Ends, Level)
}
_TEXTS = ("id", "status", "library", "summary", "hint", *_CHOICES)
_LISTS = ("pattern", "unless", "matches", "ignores")
_SWITCHES = ("harmless", "fields")


class RuleError(ValueError):
    """A rule file that cannot be used. The message has its name, the rule and the reason."""


class Rule:
    """One `[[rule]]`. No pattern is compiled, and nothing looked up, until a line needs it."""

    def __init__(self, given: Mapping[str, Any], file: str, *, is_users: bool) -> None:
        self._given = given
        self.file = file
        self.is_users = is_users
        self.id: str = given["id"]
        self.is_harmless: bool = given.get("harmless", False)
        self.gives_only_fields: bool = given.get("fields", False)
        self.is_failure = not (self.is_harmless or self.gives_only_fields)
        self.level = Level[given.get("level", "info")]
        self.patterns, self.exclusions, self.matches, self.ignores = (
            _as_list(given.get(key, [])) for key in _LISTS
        )
        self.terms = [terms_of(expanded(pattern)) for pattern in self.patterns]  # for the filter

    def probes(self, index: int) -> list[Probe]:
        """What may come out otherwise, for one of its patterns, on a line with other numbers."""
        asked = filter(turns_on_numbers, map(expanded, (self.patterns[index], *self.exclusions)))
        return [partial(_is_found, compiled(each)) for each in asked]

    def search(self, index: int, record: Record) -> re.Match[str] | None:
        """The match of one of its patterns, unless the level or an exclusion rules it out."""
        words = compiled(self.patterns[index]).search(record.text)
        if words is None or any(compiled(each).search(record.text) for each in self.exclusions):
            return None
        return words if reaches(self.level, record, words.start()) else None

    @cached_property
    def meaning(self) -> Meaning:
        given, hints = self._given, {} if self.is_users else data("statuses.toml")["hints"]
        hint = hints.get(given.get("kind", given.get("cause")))
        return meaning_given({"hint": hint, **given} if hint else given)


def meaning_given(given: Mapping[str, Any]) -> Meaning:
    def chosen(*keys: str) -> dict[str, Any]:
        return {key: _CHOICES[key][given[key]] for key in keys if key in given}

    words = {key: given[key] for key in ("summary", "hint") if key in given}
    fields: Any = words | chosen("recovery")
    library = find_library(given["library"]).name if "library" in given else None
    if "status" in given:
        meaning = meaning_of(compose(lookup(given["status"], library), **fields))
    elif "kind" in given:
        meaning = meaning_of(error_of_kind(Kind(given["kind"]), library, **fields))
    else:
        meaning = Meaning(Cause.unknown, Standing.CAUSE, **words)
    return meaning._replace(rule=given["id"], **chosen("cause", "standing", "action", "ends"))


def load_rules(paths: Iterable[str] = (), *, jobs: bool = False) -> list[Rule]:
    """The rules of these files, of those in ENFORCE_RULES, and ours. Raises RuleError.

    `jobs` adds our rules for the causes that are not GPU errors.
    """
    named = [*map(os.fspath, paths), *filter(None, os.environ.get(VARIABLE, "").split(os.pathsep))]
    theirs = [rule for path in dict.fromkeys(named) for rule in read_rules(path)]
    return [*theirs, *our_rules(), *(our_rules("/jobs") if jobs else ())]


@cache
def our_rules(subfolder: str = "") -> list[Rule]:
    """These are checked by the tests, and not on the error path."""
    folder = f"{FOLDER}/rules{subfolder}"
    names = sorted(os.listdir(folder), key=lambda name: (name == _OF_ANY_PROGRAM, name))  # noqa: PTH208
    paths = [f"{folder}/{name}" for name in names if name.endswith(".toml")]
    return [Rule(given, path, is_users=False) for path in paths for given in _tables(path)]


def read_rules(path: str) -> list[Rule]:
    """The rules of a file, checked."""
    rules: dict[str, Rule] = {}
    for number, given in enumerate(_tables(path), 1):
        try:
            _check_form(given)
            rule = Rule(given, path, is_users=True)
            _check_sense(rule)
            if rules.setdefault(rule.id, rule) is not rule:
                raise ValueError("an earlier rule has this id")
        except (ValueError, LookupError) as problem:
            raise RuleError(f"{path}: rule {given.get('id', number)!r}: {problem}") from None
    return list(rules.values())


def _tables(path: str) -> list[dict[str, Any]]:
    try:
        with open(os.path.expanduser(path), "rb") as file:  # noqa: PTH111, PTH123 (pathlib is slow to import)
            content = file.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise ValueError(f"a rule file may have at most {_LARGEST_FILE >> 20} MiB")
        document = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as problem:
        raise RuleError(f"{path}: {problem.strerror}") from None
    except UnicodeError:
        raise RuleError(f"{path}: this is not UTF-8 text, which TOML must be") from None
    except (tomllib.TOMLDecodeError, RecursionError) as problem:
        raise RuleError(f"{path}: this is not TOML: {problem}") from None
    except ValueError as problem:
        raise RuleError(f"{path}: {problem}") from None
    tables = document.pop("rule", [])
    if document:
        raise RuleError(f"{path}: unknown key {next(iter(document))!r}: begin a rule with [[rule]]")
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise RuleError(f"{path}: begin each rule with [[rule]], in double brackets")
    return tables


def _check_form(given: Mapping[str, Any]) -> None:
    for key, value in given.items():
        if key in _TEXTS and not isinstance(value, str):
            raise ValueError(f"{key} must be a string")
        if key in _SWITCHES and not isinstance(value, bool):
            raise ValueError(f"{key} must be true or false")
        if key in _LISTS and not all(isinstance(each, str) for each in _as_list(value)):
            raise ValueError(f"{key} must be a string or a list of strings")
        if key not in (known := (*_TEXTS, *_LISTS, *_SWITCHES)):
            raise ValueError(f"unknown key {key!r}: choose from {', '.join(sorted(known))}")
        if key in _CHOICES and value not in _CHOICES[key]:
            raise ValueError(f"unknown {key} {value!r}: choose from {', '.join(_CHOICES[key])}")
    for key in ("id", "pattern"):
        if not given.get(key):
            raise ValueError(f"it has no {key}")
    verdicts = [key for key in _VERDICTS if given.get(key)]
    if len(verdicts) != 1 and verdicts not in (["kind", "cause"], ["status", "cause"]):
        has = f", but has {' and '.join(verdicts)}" if verdicts else ""
        raise ValueError(f"it needs one of kind, status, cause, harmless and fields{has}")


def _check_sense(rule: Rule) -> None:
    for pattern in (*rule.patterns, *rule.exclusions):
        try:
            compiled(pattern)
        except (re.error, KeyError, OverflowError, RecursionError) as problem:
            raise ValueError(f"the pattern {pattern!r} is wrong: {problem}") from None
    if rule.is_failure:
        if not all(term for terms in rule.terms for term in terms):
            raise ValueError(
                f"each alternative of a pattern needs {SHORTEST_KEYWORD} characters of plain text "
                "in a row, to find its lines by (and no verbose flag, comment or numbered escape)"
            )
        if rule.meaning.cause is Cause.gpu_error and rule.meaning.kind is None:
            raise ValueError("the cause gpu_error needs a kind or a status")
    for example in (*rule.matches, *rule.ignores):
        is_matched = any(rule.search(at, record_of(example)) for at in range(len(rule.patterns)))
        if is_matched and example in rule.ignores:
            raise ValueError(f"it matches {example!r}, which is in its ignores")
        if not is_matched and example in rule.matches:
            raise ValueError(f"it does not match {example!r}, which is in its matches")


def _is_found(pattern: re.Pattern[str], line: str) -> bool:
    return pattern.search(line) is not None


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
