"""The kinds, recoveries and fixed sentences, for C++."""

from json import dumps

from enforce._base import message
from enforce._base.taxonomy import FATAL, RETRYABLE, Kind, Recovery
from enforce._catalog.kinds import KIND_CLASSES
from enforce._errors import CheckError, Error
from generators.cpp_text import any_of, camel, header, private

SENTENCES = (
    "UNLISTED_NAME",
    "UNLISTED_SUMMARY",
    "UNLISTED_HINT",
    "ASYNCHRONOUS_HINT",
    "REFUSED_HINT",
    "FOLLOWS_PREFIX",
    "SHARED_MEMORY_DETAIL",
    "UNIDENTIFIED_LINE",
    "GUESS_WORDS",
    "OTHERS_HINT",
    "UNSEEN_HINT",
    "OWN_HINT",
    "ASK_LESS_HINT",
    "MOSTLY_FREE_HINT",
    "PINNED_HINT",
)


def kinds_header() -> str:
    return header(
        ['"detail/base/config.hpp"'],
        "",
        "#if ENFORCE_DETAIL_SUPPORTED",
        "",
        "namespace enforce {",
        "inline namespace v3 {",
        "",
        "/// What went wrong, in the same word on every vendor.",
        "enum class Kind : unsigned char {",
        *(f"  {kind}," for kind in Kind),
        "};",
        "",
        "/// What can help.",
        "enum class Recovery : unsigned char {",
        *(f"  {recovery}," for recovery in Recovery),
        "};",
        "",
        "}  // namespace v3",
        "}  // namespace enforce",
        "",
        "#endif",
    )


def _when_late(cls: type[Error]) -> Kind:
    """Loops, `len` hints and look-ups take these builtins for an answer, and go on in silence."""
    swallowed = (LookupError, TypeError, ValueError, NotImplementedError)
    return Kind.precondition if issubclass(cls, swallowed) else cls.kind


def taxonomy_header() -> str:
    def is_among(recoveries: frozenset[Recovery]) -> str:
        return any_of("recovery", (f"Recovery::{each}" for each in sorted(recoveries)))

    classes = {kind: KIND_CLASSES[kind] for kind in Kind}
    return header(
        ['"../../kinds.hpp"'],
        "",
        "#define ENFORCE_DETAIL_EACH_KIND(X) \\",
        " \\\n".join(
            f"  X({kind}, {cls.__name__}, {cls.__mro__[1].__name__})"
            for kind, cls in classes.items()
        ),
        *private(
            "struct KindFacts { const char* name; bool is_check; Recovery recovery; "
            "Kind when_late; const char* summary; };",
            "inline constexpr KindFacts kKinds[] = {",
            *(
                f'  {{"{kind}", {dumps(issubclass(cls, CheckError))}, '
                f"Recovery::{cls.recovery}, Kind::{_when_late(cls)}, {dumps(cls.summary)}}},"
                for kind, cls in classes.items()
            ),
            "};",
            "",
            "struct RecoveryFacts { const char* name; const char* advice; };",
            "inline constexpr RecoveryFacts kRecoveries[] = {",
            *(f'  {{"{each}", {dumps(message.ADVICE[each])}}},' for each in Recovery),
            "};",
            "",
            f"constexpr bool is_retryable(Recovery recovery) {{ return {is_among(RETRYABLE)}; }}",
            f"constexpr bool is_fatal(Recovery recovery) {{ return {is_among(FATAL)}; }}",
            "",
            *(
                f"inline constexpr const char* k{camel(name)} = {dumps(getattr(message, name))};"
                for name in SENTENCES
            ),
        ),
    )
