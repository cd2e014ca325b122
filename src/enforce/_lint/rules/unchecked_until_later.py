"""A runtime call whose own status is dropped, though the last error is read just after it."""

from collections.abc import Iterator

from enforce._lint.cpp.flow import flow_of
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.rules.rule import Example, Rule


def _find(unit: Unit) -> Iterator[Hit]:
    for call in unit.new_calls:
        if call.site in flow_of(unit).seen_as_last_error:
            message = f"the status of {call.name} is dropped, and seen only as the last error"
            yield unit.hit(call.site, message)


RULE = Rule(
    "unchecked-until-later",
    "A runtime call's status is dropped, and the last error is read just after it.",
    "The failure is seen, but not which call gave it.",
    (
        Example(
            ".cu",
            "void run() { cudaMalloc(&data, 64); CHECK(cudaGetLastError()); }",
            "void run() { CHECK(cudaMalloc(&data, 64)); }",
        ),
    ),
    _find,
    fails_the_run=False,
)
