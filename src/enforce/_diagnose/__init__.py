"""From a job's records to its diagnosis: how it ended, then why, and last what to do."""

from enforce._logs.patterns import Patterns

SIGNS = Patterns(__file__)
