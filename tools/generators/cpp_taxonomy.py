"""The kinds, recoveries and fixed sentences, for C++."""

from collections.abc import Sequence
from enum import StrEnum
from json import dumps
from typing import TypeVar

from enforce._base import message
from enforce._base.taxonomy import FATAL, RETRYABLE, Kind, Recovery
from enforce._catalog.kinds import KIND_CLASSES
from enforce._errors import CheckError
from generators.cpp_text import any_of, camel, header, private

_E = TypeVar("_E", bound=StrEnum)

# Built programs hold these numbers. A new member takes the next one, wherever Python lists it.
KIND_NUMBERS = {
    Kind.out_of_memory: 0,
    Kind.kernel_fault: 1,
    Kind.hardware: 2,
    Kind.no_device: 3,
    Kind.driver: 4,
    Kind.arch_mismatch: 5,
    Kind.compilation: 6,
    Kind.capture: 7,
    Kind.communication: 8,
    Kind.invalid_call: 9,
    Kind.timed_out: 10,
    Kind.busy: 11,
    Kind.not_ready: 12,
    Kind.not_initialized: 13,
    Kind.unsupported: 14,
    Kind.internal: 15,
    Kind.invalid_argument: 16,
    Kind.invalid_type: 17,
    Kind.out_of_range: 18,
    Kind.not_found: 19,
    Kind.unimplemented: 20,
    Kind.precondition: 21,
    Kind.already_exists: 22,
    Kind.permission_denied: 23,
}
RECOVERY_NUMBERS = {
    Recovery.retry: 0,
    Recovery.free_memory: 1,
    Recovery.wait: 2,
    Recovery.fix_call: 3,
    Recovery.fix_setup: 4,
    Recovery.new_communicator: 5,
    Recovery.restart_process: 6,
    Recovery.replace_device: 7,
}
SENTENCES = (
    "UNLISTED_NAME",
    "UNLISTED_SUMMARY",
    "UNLISTED_HINT",
    "ASYNCHRONOUS_HINT",
    "REFUSED_HINT",
    "FOLLOWS_PREFIX",
    "SHARED_MEMORY_DETAIL",
)


def by_number(enum: type[_E], numbers: dict[_E, int]) -> Sequence[_E]:
    """C++ indexes its tables by these numbers."""
    if sorted(numbers.values()) != list(range(len(enum))):
        raise ValueError(f"each {enum.__name__} needs a number of its own, with none left out")
    return sorted(enum, key=numbers.__getitem__)


KINDS = by_number(Kind, KIND_NUMBERS)
RECOVERIES = by_number(Recovery, RECOVERY_NUMBERS)


def kinds_header() -> str:
    return header(
        ['"detail/base/config.hpp"'],
        "",
        "#if ENFORCE_DETAIL_SUPPORTED",
        "",
        "// The numbers are promised, so these two stay in the first release's namespace.",
        "namespace enforce {",
        "inline namespace v1 {",
        "",
        "/// What went wrong, in the same word on every vendor.",
        "enum class Kind : unsigned char {",
        *(f"  {kind} = {KIND_NUMBERS[kind]}," for kind in KINDS),
        "};",
        "",
        "/// What can help.",
        "enum class Recovery : unsigned char {",
        *(f"  {recovery} = {RECOVERY_NUMBERS[recovery]}," for recovery in RECOVERIES),
        "};",
        "",
        "}  // namespace v1",
        "}  // namespace enforce",
        "",
        "#endif",
    )


def taxonomy_header() -> str:
    def is_among(recoveries: frozenset[Recovery]) -> str:
        return any_of("recovery", (f"Recovery::{each}" for each in sorted(recoveries)))

    classes = {kind: KIND_CLASSES[kind] for kind in KINDS}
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
            "const char* summary; };",
            "inline constexpr KindFacts kKinds[] = {",
            *(
                f'  {{"{kind}", {dumps(issubclass(cls, CheckError))}, '
                f"Recovery::{cls.recovery}, {dumps(cls.summary)}}},"
                for kind, cls in classes.items()
            ),
            "};",
            "",
            "struct RecoveryFacts { const char* name; const char* advice; };",
            "inline constexpr RecoveryFacts kRecoveries[] = {",
            *(f'  {{"{each}", {dumps(message.ADVICE[each])}}},' for each in RECOVERIES),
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
