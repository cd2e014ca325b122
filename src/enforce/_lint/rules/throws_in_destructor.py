"""A throwing check, ours or the project's, where a throw calls std::terminate."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.checks import always_throws, is_our_macro
from enforce._lint.cpp.fixes import warn_instead
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.rules.rule import Example, Rule

_THROWS = re.compile(
    r"ENFORCE(_(GPU_(SUCCESS|READY|ALLOW|RETRY)|(LAUNCH|STREAM)_SUCCESS"
    r"|EQ|NE|LT|LE|GT|GE|NOT_NULL|DEREF|GET|THROW|SOFT))?"
)
_FUNCTION = re.compile(r"enforce\s*::\s*check\s*\(")
_MAY_TERMINATE = re.compile(r"~\s*\w+\s*\(\s*(void\s*)?\)|noexcept\b|throw\s*\(\s*\)")
_OPENED = re.compile(r"\b(\w++)\s*+\(\s*+(?:::)?\Z")


def _our_checks(unit: Unit) -> Iterator[tuple[str, int]]:
    file = unit.file
    for word, places in unit.words.items():
        if word == "enforce":
            yield from (("enforce::check", at) for at in places if _FUNCTION.match(unit.code, at))
        elif ours := file.our_words_in(word):
            throws = any(_THROWS.fullmatch(each) and is_our_macro(file, each) for each in ours)
            if throws and (word in ours or "try" not in file.project.expansion(word, file.outline)):
                yield from ((word, at) for at in places)


def _projects_checks(unit: Unit) -> Iterator[tuple[str, int]]:
    """Those that are given a GPU call."""
    file = unit.file
    for at in unit.places_of(filter(file.meaning, unit.words)):
        check = _OPENED.search(unit.code, max(at - 100, 0), at)
        if check and file.project.once(always_throws, check[1], file.outline):
            yield check[1], check.start()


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
    if unit.macro or not _MAY_TERMINATE.search(unit.code):
        return
    for name, at in (*_our_checks(unit), *_projects_checks(unit)):
        site = unit.call_at(at) or Site(unit, unit.node_at(at))
        if not (site.functions and site.functions[0].terminates_on_throw):
            continue
        if not site.is_on_device and not _is_caught(site):
            place = site.functions[0].name or "a noexcept lambda"
            message = f"{name} throws, which ends the program in {place}"
            yield unit.hit(site, message, warn_instead(unit, site, name))


_BUFFER = (
    "struct Buffer {{ ~Buffer() {{ {}(cudaFree(nullptr)); }} }};\nvoid run() {{ Buffer buffer; }}"
)

RULE = Rule(
    "throws-in-destructor",
    "A check that throws, enforce's or your own, is in a destructor or a `noexcept` function.",
    "A throw there ends the program. After a fault every call fails, so this happens just as the "
    "first error is on its way to a handler, and hides it.",
    (Example(".cpp", _BUFFER.format("ENFORCE_GPU_SUCCESS"), _BUFFER.format("ENFORCE_GPU_WARN")),),
    _find,
)
