"""The two generated files of a front: functions.txt and generated.hpp."""

import json
import re
import textwrap
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from generators.simulator import apis
from generators.simulator.api import Api
from generators.simulator.headers import Headers, without_comments

FRONTS = Path(__file__).parents[3] / "cpp/src/simulator/fronts"
_NOTICE = "Written by tools/generate_simulator.py from the vendor's headers. Do not edit."


def front_names() -> list[str]:
    return [module.name for module in iter_modules(apis.__path__)]


def generated_files(front: str) -> dict[Path, str]:
    api: Api = import_module(f"{apis.__name__}.{front}").API
    releases = {name: Headers(api, folders) for name, folders in api.releases.items()}
    functions = sorted({name for headers in releases.values() for name in headers.functions()})
    return {
        FRONTS / front / "functions.txt": f"# {_NOTICE}\n{_wrapped(functions)}\n",
        FRONTS / front / "generated.hpp": _header(front, api, releases),
    }


def _wrapped(words: list[str]) -> str:
    return textwrap.fill(" ".join(words), 100, break_long_words=False, break_on_hyphens=False)


def _header(front: str, api: Api, releases: dict[str, Headers]) -> str:
    words = _words_in_sources(front)
    found = {name: _declarations(api, headers, words) for name, headers in releases.items()}
    versions: dict[str, set[str]] = {}
    for declarations in found.values():
        for name, text in declarations.items():
            versions.setdefault(name, set()).add(text)
    parts = ["\n".join(min(texts) for texts in versions.values() if len(texts) == 1)]
    for release, declarations in found.items():
        if own := [text for name, text in declarations.items() if len(versions[name]) > 1]:
            parts.append("\n".join([f"namespace {release} {{", *own, "}"]))
    if api.describe:
        parts.append(_status_table(api, releases))
    if api.more:
        parts.append(api.more())
    opening = f"// {_NOTICE}\n// clang-format off\n#pragma once\n\n#include <cstdint>"
    return "\n\n".join([opening, f"namespace simulator::{front} {{", *filter(None, parts), "}\n"])


def _words_in_sources(front: str) -> set[str]:
    sources = [path for path in (FRONTS / front).rglob("*.?pp") if path.name != "generated.hpp"]
    text = without_comments("".join(path.read_text() for path in sources))
    # The compiler and the C library define constants too.
    return set(re.findall(r"\b(?!_|U?INT\d*_M|SIZE_MAX|EOF|NULL)\w+", text))


def _declarations(api: Api, headers: Headers, words: set[str]) -> dict[str, str]:
    constants = sorted(words & headers.constants())
    statements = [f"CONSTANT({name})" for name in constants]
    for name, fields in api.structures.items():
        statements += [f"STRUCTURE({name})", *(f"FIELD({name}, {each})" for each in fields.split())]
    answers = iter(headers.ask(statements))
    declarations = {name: f"constexpr auto {name} = {next(answers)};" for name in constants}
    for name, fields in api.structures.items():
        shape = next(answers)
        declarations[name] = _structure(
            name, shape, {each: next(answers) for each in fields.split()}
        )
    return declarations


def _structure(name: str, shape: str, fields: dict[str, str]) -> str:
    size, alignment = map(int, shape.split())
    lines, end = [f"struct alignas({alignment}) {name} {{"], 0

    def pad_to(offset: int) -> None:
        if offset < end:
            raise ValueError(f"two of the fields of {name} overlap")
        if offset > end:
            lines.append(f"  char unused_{end}[{offset - end}];")

    for field, answer in sorted(fields.items(), key=lambda item: int(item[1].split()[0])):
        offset, length, count, element = answer.split()
        pad_to(int(offset))
        lines.append(f"  {element} {field.replace('.', '_')}{f'[{count}]' * (count != '0')};")
        end = int(offset) + int(length)
    pad_to(size)
    return "\n".join([*lines, "};"])


def _status_table(api: Api, releases: dict[str, Headers]) -> str:
    assert api.describe
    names: dict[int, str] = {}
    for headers in reversed(releases.values()):
        statuses = headers.statuses()
        for name, code in zip(
            statuses, headers.ask(f"CONSTANT({each})" for each in statuses), strict=True
        ):
            names.setdefault(int(code), name)
    rows = [
        f'  {{{code}, "{name}", {json.dumps(api.describe(code))}}},'
        for code, name in sorted(names.items())
    ]
    row = "struct StatusRow { int code; const char* name; const char* text; };"
    return "\n".join([row, "inline constexpr StatusRow kStatuses[] = {", *rows, "};"])
