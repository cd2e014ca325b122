"""A format string among a check's parts, which are printed one after another."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.checks import is_our_macro
from enforce._lint.cpp.lexer import arguments_at
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.rules.rule import Example, Rule

# How many arguments come before the parts.
_OPERANDS = {
    **{f"ENFORCE_{each}": 2 for each in ("EQ", "NE", "LT", "LE", "GT", "GE")},
    **{f"ENFORCE_{each}": 1 for each in ("NOT_NULL", "WARN_NOT_NULL", "DEREF", "SOFT", "THROW")},
    **{f"ENFORCE_GPU_{each}": 1 for each in ("SUCCESS", "WARN", "ERROR")},
    "ENFORCE": 1,
}
_LITERAL = re.compile(r'(\s*+"[^"]*+")++\s*+')
# printf's, and those of fmt and std::format.
_PLACEHOLDER = re.compile(
    r"(?<!%)%[-+#0]*(\d+|\*)?(\.(\d+|\*))?(hh?|ll?|[zjtL])?[diuoxXfFeEgGcsp](?![a-z])"
    r"|(?<!\{)\{\d*(:[^{}\s\"]*)?\}"
)


def _find(unit: Unit) -> Iterator[Hit]:
    outline = unit.file.outline
    for name in unit.words.keys() & _OPERANDS.keys():
        for at in unit.words[name]:
            arguments = arguments_at(unit.code, at + len(name))
            # The last part has no value after it to put in.
            for start, end in arguments[_OPERANDS[name] : -1]:
                text = outline.source.text(start + unit.shift, end + unit.shift)
                mark = _LITERAL.fullmatch(unit.code, start, end) and _PLACEHOLDER.search(text)
                if mark and is_our_macro(unit.file, name):
                    first, last = at + unit.shift, arguments[-1][1] + 1 + unit.shift
                    owner = unit.macro or outline.function_at(at)
                    message = f"{name} prints {mark[0]} as it is, and the values after it"
                    yield Hit(first, last, message, owner.name if owner else "")
                    break


_RUN = "#include <enforce/enforce.hpp>\nvoid run() {{ ENFORCE(rows < 3, {}); }}"

RULE = Rule(
    "format-string",
    "One of enforce's C++ checks is given a format string, such as `%d` or `{}`.",
    "A check prints its parts one after another, so the message reads `got %d rows5`. Code that "
    "was ported from other projects' checks often has this.",
    (Example(".cpp", _RUN.format('"got %d rows", rows'), _RUN.format('"got ", rows, " rows"')),),
    _find,
)
