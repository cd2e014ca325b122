"""Matching one line, as a log's reader hands it over."""

from enforce._logs.reader import LogReader
from enforce._logs.records import Writer


def matches_in(matcher, text):
    records = LogReader(matcher.select, "", Writer()).records([f"{text}\n".encode()])
    return list(filter(None, map(matcher.match, records)))


def match_of(matcher, line):
    return next(iter(matches_in(matcher, line)), None)
