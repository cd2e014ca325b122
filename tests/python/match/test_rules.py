"""Every rule's own examples, through the filter and the matcher."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

import enforce
from enforce._catalog.registry import LIBRARIES
from enforce._match import sources
from enforce._match.matcher import Matcher
from enforce._match.matches import Basis
from enforce._match.rule_files import our_rules, read_rules
from enforce._match.tables import FOLDER, compiled, data, expanded
from support.matching import matches_in

GPU_RULES = our_rules()
RULES = [*GPU_RULES, *our_rules("/jobs")]
MATCHER = Matcher(RULES)
PREFIXES = ["", "[rank3]: ", "2026-01-05T10:00:07Z stderr F "]
# Shorter stretches are idioms, such as a host's name or a list of three vendors.
LONGEST_REPEAT = 50


def examples(key, wanted):
    return [
        pytest.param(rule, text, id=f"{rule.id}-{number}")
        for rule in RULES
        if wanted(rule)
        for number, text in enumerate(getattr(rule, key))
    ]


@pytest.mark.parametrize("file", sorted({rule.file for rule in RULES}), ids=lambda file: file[-24:])
def test_our_files_pass_the_checks_that_a_users_must(file):
    assert all(rule.matches for rule in read_rules(file))


def test_no_two_rules_share_an_id():
    ids = [rule.id for rule in RULES]
    assert sorted(ids) == sorted(set(ids))


@pytest.mark.parametrize(("rule", "text"), examples("matches", lambda rule: rule.is_failure))
def test_a_line_that_a_rule_matches_is_picked_and_is_a_wording_of_its_meaning(rule, text):
    is_anchored = any("^" in expanded(pattern).replace("[^", "") for pattern in rule.patterns)
    assert MATCHER.select(text.encode())
    for prefix in PREFIXES[: 1 if is_anchored else None]:
        (match,) = matches_in(MATCHER, prefix + text)
        assert (match.meaning.cause, match.meaning.kind, match.basis) == (
            rule.meaning.cause,
            rule.meaning.kind,
            Basis.wording,
        )


@pytest.mark.parametrize(("rule", "text"), examples("ignores", lambda rule: rule.is_failure))
def test_a_line_that_a_rule_ignores_is_not_reported_by_it(rule, text):
    assert rule.id not in [match.meaning.rule for match in matches_in(MATCHER, text)]


@pytest.mark.parametrize(("rule", "text"), examples("matches", lambda rule: rule.is_harmless))
def test_a_harmless_line_reports_nothing(rule, text):
    assert matches_in(MATCHER, text) == []


@pytest.mark.parametrize(("rule", "text"), examples("ignores", lambda rule: rule.is_harmless))
def test_a_harmless_rule_changes_nothing_for_a_line_that_it_ignores(rule, text):
    others = Matcher([each for each in RULES if each is not rule])
    assert matches_in(MATCHER, text) == matches_in(others, text)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_each_pattern_has_an_example_that_no_other_of_its_rule_satisfies(rule):
    satisfied = [
        [pattern for pattern in rule.patterns if compiled(pattern).search(example)]
        for example in rule.matches
    ]
    assert [pattern for pattern in rule.patterns if [pattern] not in satisfied] == []


@pytest.mark.parametrize("source", data("sources.toml")["source"], ids=lambda each: each["example"])
def test_each_way_to_name_a_library_has_an_example_that_needs_it(source, monkeypatch):
    line = source["example"]
    assert enforce.classify(line).status_name
    before = sources.find_sources(line, line.lower())
    others = [each for each in data("sources.toml")["source"] if each is not source]
    monkeypatch.setitem(data("sources.toml"), "source", others)
    assert sources.find_sources(line, line.lower()) != before


@pytest.mark.parametrize(("opening", "example"), data("openings.toml").items())
def test_each_opening_has_an_example_that_only_it_adopts(opening, example):
    assert [each for each in data("openings.toml") if re.match(expanded(each), example)] == [
        opening
    ]
    with pytest.raises(enforce.Error), enforce.guard("step"):
        raise RuntimeError(example)


def test_every_built_in_library_can_be_named_in_a_line():
    built_in = {name for name, library in LIBRARIES.items() if library.is_built_in}
    spellings = set(data("sources.toml")["spellings"])
    assert set(data("parts.toml")["library"].split("|")) == built_in | spellings


def test_no_rule_for_a_gpu_failure_is_vetoed_by_words_elsewhere_in_the_line():
    assert [rule.id for rule in GPU_RULES if rule.exclusions] == []


def every_pattern():
    for rule in RULES:
        yield from (*rule.patterns, *rule.exclusions)
    yield from (*data("parts.toml").values(), *data("basis.toml").values(), *data("openings.toml"))
    yield from (each["pattern"] for each in data("sources.toml")["source"])
    yield from data("statuses.toml")["patterns"].values()
    for path in Path(FOLDER).glob("*.py"):
        constants = ast.walk(ast.parse(path.read_text()))
        texts = (str(each.value) for each in constants if isinstance(each, ast.Constant))
        yield from (text for text in texts if "(?" in text)


def test_no_pattern_or_long_part_of_one_is_written_twice():
    patterns, owners = list(every_pattern()), defaultdict(list)
    for pattern in patterns:
        for start in range(max(len(pattern) - LONGEST_REPEAT, 0) + 1):
            owners[pattern[start : start + LONGEST_REPEAT]].append(pattern)
    assert {tuple(each) for each in owners.values() if len(each) > 1} == set()
