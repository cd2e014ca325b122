"""One module for each rule. Its examples are tested, and shown in SARIF and the manual."""

from enforce._lint.rules import (
    call_in_assert,
    evaluated_twice,
    format_string,
    matched_text,
    throws_in_destructor,
    unchecked_call,
    unchecked_cleanup,
    unchecked_launch,
    unchecked_until_later,
)

RULES = (
    unchecked_call.RULE,
    unchecked_launch.RULE,
    call_in_assert.RULE,
    evaluated_twice.RULE,
    throws_in_destructor.RULE,
    format_string.RULE,
    matched_text.RULE,
    unchecked_until_later.RULE,
    unchecked_cleanup.RULE,
)
RULE_NAMES = tuple(each.name for each in RULES)
