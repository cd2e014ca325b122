"""Each library's statuses, for <enforce/enforce.h>."""

from enum import Enum
from json import dumps
from string import ascii_lowercase

from enforce._base import message
from enforce._base.taxonomy import FATAL, Kind, Recovery
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.registry import LIBRARIES, Library, name_at, table
from enforce._errors import Error, GpuError
from generators.cpp_text import header

FIELDS = ("CODE", "ROLE", "NAME", "KIND", "RECOVERY", "ADVICE", "SUMMARY", "HINT")


class Role(Enum):
    """What a check makes of a status."""

    SUCCESS = "s"
    FAILURE = "f"
    RUNNING = "r"
    UNLOADING = "u"
    SYSTEM = "e"  # errno says more
    WRAPPER = "w"  # it comes with the driver's own status


def statuses_header() -> str:
    advice = [message.ADVICE[each] for each in Recovery]
    return header(
        ['"compiler.h"'],
        "",
        "// A table is one literal: its library's name, and then these strings for each status.",
        '// The code "+" stands for any positive one, and "*" for any at all.',
        '// The advice is a place in ENFORCE_DETAIL_C_ADVICE, counted from "a".',
        *(f"#define ENFORCE_DETAIL_FIELD_{name} {index}" for index, name in enumerate(FIELDS)),
        f"#define ENFORCE_DETAIL_FIELDS {len(FIELDS)}",
        *(f"#define ENFORCE_DETAIL_ROLE_{role.name} '{role.value}'" for role in Role),
        f"#define ENFORCE_DETAIL_C_SHARED_MEMORY_DETAIL {dumps(message.SHARED_MEMORY_DETAIL)}",
        f"#define ENFORCE_DETAIL_C_ADVICE {{{', '.join(map(dumps, advice))}}}",
        f"#define ENFORCE_DETAIL_C_ADVICE_SIZE {max(map(len, advice)) + 1}",
        "",
        "#if ENFORCE_DETAIL_C_ON_HOST",
        "",
        "// A porting layer defines NVIDIA's names as AMD's, and the statuses are then AMD's too.",
        *(
            f"#define ENFORCE_DETAIL_LIBRARY_{name} {_choice(library)}"
            for name, library in LIBRARIES.items()
        ),
        *(line for library in LIBRARIES.values() for line in _table(library)),
        "",
        "#else",
        "",
        *(f'#define ENFORCE_DETAIL_LIBRARY_{name} ""' for name in LIBRARIES),
        "",
        "#endif",
    )


def _choice(library: Library) -> str:
    """The expression for a library's table. The compiler works it out, and keeps only that one."""
    own, success = f"enforce_detail_{library.name}_table()", next(iter(library.successes))
    for other in LIBRARIES.values():
        theirs = next(iter(other.successes))
        if library.name in other.facts.counterpart_of and theirs != success:
            # An unoptimised build works out only the sizes.
            seen = f"ENFORCE_DETAIL_C_QUOTE({success})"
            is_ported = f"sizeof {seen} == sizeof {dumps(theirs)} && {seen}[0] == '{theirs[0]}'"
            return f"({is_ported} ? enforce_detail_{other.name}_table() : {own})"
    return own


def _table(library: Library) -> list[str]:
    successes: dict[object, str] = {x: name for name, x in reversed([*library.successes.items()])}
    if library.facts.positive_is_warning:
        successes["+"] = message.UNLISTED_NAME
    unlisted = KIND_CLASSES[Kind.internal]
    return [
        "",
        f"ENFORCE_DETAIL_C_FUNCTION const char* enforce_detail_{library.name}_table(void) {{",
        f"  return ENFORCE_DETAIL_C_LONG {_literals(library.name)}",
        *(
            f"    {_literals(code, Role.SUCCESS.value, name, '', '', '', '', '')}"
            for code, name in sorted(successes.items(), key=str)
        ),
        *(
            _row(
                code,
                _role(library, code, cls),
                name_at(cls, code),
                cls,
                cls.summary,
                _hint(library, cls),
            )
            for code, cls in sorted(table(library.name).by_code.items())
        ),
        _row(
            "*",
            Role.FAILURE,
            message.UNLISTED_NAME,
            unlisted,
            message.UNLISTED_SUMMARY,
            message.UNLISTED_HINT,
        )
        + ";",
        "}",
    ]


def _row(code: object, role: Role, name: str | None, cls: type[Error], *words: str | None) -> str:
    advice = ascii_lowercase[[*Recovery].index(cls.recovery)]
    return f"    {_literals(code, role.value, name, cls.kind, cls.recovery, advice, *words)}"


def _role(library: Library, code: int, cls: type[GpuError]) -> Role:
    facts = library.facts
    special = {
        facts.unloading_code: Role.UNLOADING,
        facts.system_error_code: Role.SYSTEM,
        facts.driver_error_code: Role.WRAPPER,
    }
    return Role.RUNNING if cls.kind is Kind.not_ready else special.get(code, Role.FAILURE)


def _hint(library: Library, cls: type[GpuError]) -> str | None:
    if cls.kind is not Kind.kernel_fault or cls.recovery not in FATAL:
        return cls.hint
    # C has no launch check for ENFORCE_SYNC to act on, so it names the runtime's own switch.
    switch = f"{library.facts.platform}_LAUNCH_BLOCKING"
    return message.join_present(
        " ", cls.hint, message.ASYNCHRONOUS_HINT.replace("ENFORCE_SYNC", switch)
    )


def _literals(*fields: object) -> str:
    """Each field, and a NUL after it. A digit starts a new literal, or it would join the NUL."""
    texts = [dumps(f"{'' if each is None else each}")[1:-1] for each in fields]
    joined = "".join('" "' * (at > 0 and x[:1].isdigit()) + rf"{x}\0" for at, x in enumerate(texts))
    return f'"{joined}"'
