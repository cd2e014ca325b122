"""The tables of patterns that give a line's shape, and the signs in a job's output."""

import re
from collections import Counter

import pytest

from enforce._diagnose import SIGNS
from enforce._logs.patterns import PATTERNS

TABLES = [(each, name) for each in (PATTERNS, SIGNS) for name in each.examples]


def finds(name, pattern, example):
    # The parts of a prefix are only ever tried where the last one ended.
    start = len("10:11:12 ") if example.startswith("10:11:12 n7") else 0
    compiled = re.compile(pattern)
    return compiled.match(example, start) if name == "prefix_part" else compiled.search(example)


@pytest.mark.parametrize(("patterns", "name"), TABLES, ids=[name for _, name in TABLES])
def test_each_alternative_has_an_example_that_only_it_matches(patterns, name):
    alternatives = patterns.alternatives(name)
    for example, own in zip(patterns.examples[name], alternatives, strict=True):
        assert [each for each in alternatives if finds(name, each, example)] == [own], example


def test_no_pattern_is_written_twice():
    written = Counter(each for table, name in TABLES for each in table.examples[name].values())
    assert [each for each, count in written.items() if count > 1] == []
