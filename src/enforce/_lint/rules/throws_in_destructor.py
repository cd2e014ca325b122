"""One of our throwing checks, where a throw calls std::terminate."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.fixes import THROW, WARN, is_editable
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule
from enforce._lint.source import Edit

_STATUS_CHECK = re.compile(r"ENFORCE_(GPU_(SUCCESS|READY|ALLOW|RETRY)|(LAUNCH|STREAM)_SUCCESS)")
# Other projects have macros with these names.
_PRECONDITION = re.compile(r"ENFORCE(_(EQ|NE|LT|LE|GT|GE|NOT_NULL|DEREF|GET|THROW|SOFT))?")
_FUNCTION = re.compile(r"enforce\s*::\s*check\s*\(")


def _throwing_checks(unit: Unit) -> Iterator[tuple[str, int]]:
    has_preconditions = "enforce/enforce.hpp" in unit.file.includes

    def throws(word: str) -> bool:
        return bool(
            _STATUS_CHECK.fullmatch(word) or (has_preconditions and _PRECONDITION.fullmatch(word))
        )

    file = unit.file
    checks = frozenset(filter(throws, file.our_macros_in_macros))
    wrappers = file.macros_that_use(checks) - file.macros_that_use(frozenset(["try"]))
    for word, places in unit.words.items():
        if word == "enforce":
            yield from (("enforce::check", at) for at in places if _FUNCTION.match(unit.code, at))
        elif word in wrappers or throws(word):
            yield from ((word, at) for at in places)


def _is_caught(site: Site) -> bool:
    above = site.ancestors_in_function
    # The function-try-block of a constructor or destructor throws again when its handler ends.
    rethrows = site.functions[0].node.child_by_field_name("type") is None
    return any(
        parent.type == "try_statement"
        and node.type != "catch_clause"
        and not (rethrows and parent == above[-1])
        for node, parent in zip(above, above[1:], strict=False)  # noqa: RUF007
    )


def _find(unit: Unit) -> Iterator[Hit]:
    if unit.macro:
        return
    for name, at in _throwing_checks(unit):
        site = unit.call_at(at) or Site(unit, unit.node_at(at))
        if not (unit.is_new(at) and site.functions and site.functions[0].terminates_on_throw):
            continue
        if not site.is_on_device and not _is_caught(site):
            can_warn = name == THROW and is_editable(site)
            edits = [Edit(at, at + len(name), WARN.encode())] if can_warn else []
            place = site.functions[0].name or "a noexcept lambda"
            yield unit.hit(site, f"{name} throws, which ends the program in {place}", edits)


RULE = Rule(
    "throws-in-destructor",
    "A check that throws is in a destructor or a noexcept function, where a throw terminates.",
    (
        Example(
            ".cpp",
            "Buffer::~Buffer() { ENFORCE_GPU_SUCCESS(cudaFree(data)); }",
            "Buffer::~Buffer() { ENFORCE_GPU_WARN(cudaFree(data)); }",
        ),
    ),
    _find,
)
