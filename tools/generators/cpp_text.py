"""What every generated header is made of."""

from collections.abc import Iterable

from generators import NOTICE


def header(includes: Iterable[str], *lines: str) -> str:
    opening = [f"// {NOTICE}", "// clang-format off", "#pragma once", ""]
    return "\n".join([*opening, *(f"#include {name}" for name in includes), *lines, ""])


def private(*lines: str) -> list[str]:
    opening = ["", "#pragma GCC visibility push(hidden)", "namespace enforce::detail {", ""]
    return [*opening, *lines, "", "}  // namespace enforce::detail", "#pragma GCC visibility pop"]


def camel(name: str) -> str:
    return name.title().replace("_", "")


def any_of(variable: str, values: Iterable[object]) -> str:
    return " || ".join(f"{variable} == {value}" for value in values) or "false"
