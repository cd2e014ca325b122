"""Each library's statuses and facts, for C++."""

from json import dumps

from enforce._catalog.registry import Library, name_at, table
from generators.cpp_text import camel, header, private


def library_header(library: Library) -> str:
    name, success = camel(library.name), next(iter(library.successes))
    succeeds = " || ".join(f"code == {code}" for code in library.successes.values())
    entries = [
        f'  {{{code}, "{name_at(cls, code)}", Kind::{cls.kind}, Recovery::{cls.recovery},\n'
        f"   {dumps(cls.summary)},\n   {dumps(cls.hint or '')}}},"
        for code, cls in sorted(table(library.name).by_code.items())
    ]
    recogniser = [
        "",
        "// A porting layer may define this name as another library's.",
        f"#ifndef {success}",
        f"template <class T> {name} library_tag(const T*, decltype(T::{success})*);",
        "#endif",
    ]
    return header(
        ['"../detail/catalog/library.hpp"'],
        *private(
            f"inline constexpr Status k{name}Statuses[] = {{",
            *entries,
            "};",
            "",
            f"struct {name} {{",
            f'  static constexpr Library kLibrary{{"{library.name}", k{name}Statuses, '
            f"{len(entries)}}};",
            f"  static constexpr int kSuccesses = {len(library.successes)};",
            f"  static constexpr bool succeeded(int code) {{ return {succeeds}; }}",
            "};",
            # RCCL has NCCL's very type, so the call site tells the two apart.
            *([] if library.facts.shares_type_with else recogniser),
        ),
    )
