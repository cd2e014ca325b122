"""The kinds, recoveries and fixed sentences, for C++."""

from json import dumps

from enforce._base import message
from enforce._base.taxonomy import FATAL, RETRYABLE, Recovery
from enforce._catalog.kinds import KIND_CLASSES
from enforce._errors import CheckError
from generators.cpp_text import camel, header, private

SENTENCES = (
    "UNLISTED_NAME",
    "UNLISTED_SUMMARY",
    "UNLISTED_HINT",
    "ASYNCHRONOUS_HINT",
    "FOLLOWS_PREFIX",
    "SHARED_MEMORY_DETAIL",
)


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
