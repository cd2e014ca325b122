"""A runtime call whose own status is dropped, though the last error is read just after it."""

from collections.abc import Iterator

from enforce._lint.cpp.flow import flow_of
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule


def _find(unit: Unit) -> Iterator[Hit]:
    for call in unit.new_calls:
        if call.site in flow_of(unit).seen_as_last_error:
            message = f"the status of {call.name} is dropped, and seen only as the last error"
            yield unit.hit(call.site, message)


RULE = Rule(
    "unchecked-until-later",
    "A runtime call's status is dropped, and only the look at the last error after it can see it.",
    (
        Example(
            ".cu",
            "void grow(void** p) { cudaMalloc(p, 64); CHECK(cudaGetLastError()); }",
            "void grow(void** p) { CHECK(cudaMalloc(p, 64)); }",
        ),
    ),
    _find,
    fails_the_run=False,
)
