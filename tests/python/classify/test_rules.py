"""Every rule's own examples, through the filter and the reader."""

import pytest

from enforce._match.matcher import Matcher
from enforce._match.rule_files import our_rules, read_rules

GPU_RULES = our_rules()
RULES = [*GPU_RULES, *our_rules("/jobs")]
READER = Matcher(RULES)
PREFIXES = ["", "[rank3]: ", "2026-01-05T10:00:07Z stderr F "]


def reports(reader, text):
    block = f"step 1\n{text}\nstep 2\n".encode()
    lines = (block[start:end].decode() for _, start, end, _ in reader.select(block))
    return list(filter(None, map(reader.read, lines)))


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
def test_a_line_that_a_rule_matches_gets_its_meaning(rule, text):
    is_anchored = any("^" in pattern.replace("[^", "") for pattern in rule.patterns)
    for prefix in PREFIXES[: 1 if is_anchored else None]:
        (report,) = reports(READER, prefix + text)
        assert (report.meaning.cause, report.meaning.kind) == (
            rule.meaning.cause,
            rule.meaning.kind,
        )


@pytest.mark.parametrize(("rule", "text"), examples("ignores", lambda rule: rule.is_failure))
def test_a_line_that_a_rule_ignores_is_not_reported_by_it(rule, text):
    assert rule.id not in [report.meaning.rule for report in reports(READER, text)]


@pytest.mark.parametrize(("rule", "text"), examples("matches", lambda rule: rule.is_harmless))
def test_a_harmless_line_reports_nothing(rule, text):
    assert reports(READER, text) == []


@pytest.mark.parametrize(("rule", "text"), examples("ignores", lambda rule: rule.is_harmless))
def test_a_harmless_rule_changes_nothing_for_a_line_that_it_ignores(rule, text):
    others = Matcher([each for each in RULES if each is not rule])
    assert reports(READER, text) == reports(others, text)
