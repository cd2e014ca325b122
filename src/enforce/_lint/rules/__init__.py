"""One module for each rule. Its examples are run by the tests, and shown in SARIF."""

from enforce._lint.rules import (
    call_in_assert,
    evaluated_twice,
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
    matched_text.RULE,
    unchecked_until_later.RULE,
    unchecked_cleanup.RULE,
)
