"""Write the C++ tables and the status pages from the Python catalog: python tools/generate.py"""

from collections.abc import Iterable
from json import dumps
from pathlib import Path

from enforce._base import message
from enforce._base.taxonomy import FATAL, RETRYABLE, Recovery
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.registry import LIBRARIES, Library, entry_of, name_at, names_of, table
from enforce._errors import CheckError, GpuError

ROOT = Path(__file__).parents[1]
NOTICE = "Written by tools/generate.py from the Python catalog. Do not edit."
SENTENCES = (
    "UNLISTED_NAME",
    "UNLISTED_SUMMARY",
    "UNLISTED_HINT",
    "ASYNCHRONOUS_HINT",
    "FOLLOWS_PREFIX",
    "SHARED_MEMORY_DETAIL",
)


def generated_files() -> dict[Path, str]:
    headers, pages = ROOT / "cpp/include/enforce", ROOT / "docs/statuses"
    files = {
        headers / "detail/catalog/taxonomy.hpp": taxonomy_header(),
        headers / "detail/catalog/libraries.hpp": header(
            f'"../../backends/{name}.hpp"' for name in LIBRARIES
        ),
        pages / "README.md": index_page(),
    }
    for name, library in LIBRARIES.items():
        files[headers / f"backends/{name}.hpp"] = library_header(library)
        files[pages / f"{name}.md"] = library_page(library)
    return files


def header(includes: Iterable[str], *lines: str) -> str:
    opening = [f"// {NOTICE}", "// clang-format off", "#pragma once", ""]
    return "\n".join([*opening, *(f"#include {name}" for name in includes), *lines, ""])


def private(*lines: str) -> list[str]:
    opening = ["", "#pragma GCC visibility push(hidden)", "namespace enforce::detail {", ""]
    return [*opening, *lines, "", "}  // namespace enforce::detail", "#pragma GCC visibility pop"]


def camel(name: str) -> str:
    return name.title().replace("_", "")


def taxonomy_header() -> str:
    def any_of(recoveries: frozenset[Recovery]) -> str:
        return " || ".join(f"recovery == Recovery::{each}" for each in sorted(recoveries))

    return header(
        ["<cstdint>"],
        "",
        "namespace enforce {",
        "inline namespace v1 {",
        "",
        "/// What went wrong, in the same word on every vendor.",
        "enum class Kind : std::uint8_t {",
        *(f"  {kind}," for kind in KIND_CLASSES),
        "};",
        "",
        "/// What can help.",
        "enum class Recovery : std::uint8_t {",
        *(f"  {recovery}," for recovery in Recovery),
        "};",
        "",
        "}  // namespace v1",
        "}  // namespace enforce",
        "",
        "#define ENFORCE_DETAIL_EACH_KIND(X) \\",
        " \\\n".join(
            f"  X({kind}, {cls.__name__}, {cls.__mro__[1].__name__})"
            for kind, cls in KIND_CLASSES.items()
        ),
        *private(
            "struct KindFacts { const char* name; bool is_check; Recovery recovery; "
            "const char* summary; };",
            "inline constexpr KindFacts kKinds[] = {",
            *(
                f'  {{"{kind}", {dumps(issubclass(cls, CheckError))}, '
                f"Recovery::{cls.recovery}, {dumps(cls.summary)}}},"
                for kind, cls in KIND_CLASSES.items()
            ),
            "};",
            "",
            "struct RecoveryFacts { const char* name; const char* advice; };",
            "inline constexpr RecoveryFacts kRecoveries[] = {",
            *(f'  {{"{each}", {dumps(message.ADVICE[each])}}},' for each in Recovery),
            "};",
            "",
            f"constexpr bool is_retryable(Recovery recovery) {{ return {any_of(RETRYABLE)}; }}",
            f"constexpr bool is_fatal(Recovery recovery) {{ return {any_of(FATAL)}; }}",
            "",
            *(
                f"inline constexpr const char* k{camel(name)} = {dumps(getattr(message, name))};"
                for name in SENTENCES
            ),
        ),
    )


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


def page(title: str, *lines: str) -> str:
    return "\n".join([f"<!-- {NOTICE} -->", f"# {title}", "", *lines, ""])


def markdown_table(heads: list[str], rows: Iterable[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)]


def index_page() -> str:
    libraries = (
        [f"[`{name}`]({name}.md)", each.facts.title, f"`{each.error.__name__}`"]
        for name, each in LIBRARIES.items()
    )
    kinds = (
        [
            f"`{kind}`",
            f"`{cls.__name__}`",
            ", ".join(f"`{base.__name__}`" for base in cls.__bases__),
            f"`{cls.recovery}`",
            cls.__doc__ or cls.summary,
        ]
        for kind, cls in KIND_CLASSES.items()
    )
    recoveries = (
        [f"`{each}`", advice, "retryable" * (each in RETRYABLE) + "fatal" * (each in FATAL)]
        for each, advice in message.ADVICE.items()
    )
    return page(
        "Statuses",
        "The kinds and recoveries are model-labelled, from the vendors' headers and documentation.",
        "",
        "## Libraries",
        "",
        *markdown_table(["Library", "Covers", "Python class"], libraries),
        "",
        "## Kinds",
        "",
        *markdown_table(["Kind", "Class", "Bases in Python", "Usual recovery", "Meaning"], kinds),
        "",
        "## Recoveries",
        "",
        *markdown_table(["Recovery", "What to do", "Counts as"], recoveries),
    )


def library_page(library: Library) -> str:
    def row(cls: type[GpuError]) -> list[str]:
        old_code = f" ({entry_of(cls).old_code} in cuDNN 8)" if entry_of(cls).old_code else ""
        meaning = f"{cls.summary} {cls.hint or ''}".strip().replace("__", r"\_\_")
        return [
            f"{cls.code}{old_code}",
            "<br>".join(f"`{name}`" for name in names_of(cls)),
            f"`{cls.__name__}`",
            f"`{cls.kind}`",
            f"`{cls.recovery}`",
            meaning,
        ]

    successes = ", ".join(f"`{name}` ({code})" for name, code in library.successes.items())
    return page(
        f"Statuses of {library.facts.title}",
        f"The classes are in `enforce.backends.{library.name}`, and each is an "
        f"`enforce.{library.error.__name__}`. Success is {successes}.",
        "",
        *markdown_table(
            ["Code", "Name", "Class", "Kind", "Recovery", "Meaning, and what to try"],
            map(row, table(library.name).classes),
        ),
    )


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
