"""What every generated header is made of."""

from collections.abc import Iterable

from generators import NOTICE


def header(includes: Iterable[str], *lines: str) -> str:
    opening = [f"// {NOTICE}", "// clang-format off", "#pragma once", ""]
    return "\n".join([*opening, *(f"#include {name}" for name in includes), *lines, ""])


def private(*lines: str) -> list[str]:
    opening = ["", "ENFORCE_DETAIL_BEGIN_PRIVATE", "namespace enforce::detail {", ""]
    return [*opening, *lines, "", "}  // namespace enforce::detail", "ENFORCE_DETAIL_END_PRIVATE"]


def camel(name: str) -> str:
    return name.title().replace("_", "")


def any_of(variable: str, values: Iterable[object]) -> str:
    return " || ".join(f"{variable} == {value}" for value in values) or "false"
