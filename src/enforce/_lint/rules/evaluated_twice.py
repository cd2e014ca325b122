"""A check macro that names its argument again, and so runs the call again."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule
from enforce._lint.functions import status_type_names

_SUCCESS = (
    r"(?:::)?(?:(?:cuda|hip|nccl|miopenStatus|cutlass::Status::k)Success"
    r"|(?:CU|HIP|NV|NPP|HSA|ROC|AMDSMI)[A-Z_]*_SUCCESS|roc\w+_success)"
)
_TO_TEXT = r"(?:cu|hip|nccl|nv|miopen)\w*(?:Error|Status)(?:String|Name)"
_NOT_EVALUATED = re.compile(
    r"(\b(case|sizeof|decltype|noexcept|(__)?typeof(__)?)[\s(]*|\.|->|::"
    # Macros that only quote their argument.
    r"|(\b|_)(X?STR|STRING|TO_?STR(ING)?|STRINGI[FSZ]\w+|QUOTE)[_\d]*\s*\(\s*)\Z"
)
_CHOICES = ("if_statement", "conditional_expression", "switch_statement")


def _takes_a_status(unit: Unit, macro: Macro, parameter: str) -> bool:
    named = rf"[\s(]*\b{re.escape(parameter)}\b"
    is_tested = re.search(
        rf"\b{re.escape(parameter)}[\s)]*[!=]=\s*{_SUCCESS}|{_SUCCESS}\s*[!=]={named}(?!\s*[(.\[-])"
        rf"|{_TO_TEXT}\s*\({named}\s*[,)]",
        " ".join(macro.body.split()),
    )
    stored_as = re.findall(rf"\b(\w++)\s+(?:const\s+)?\w++\s*={named}[\s)]*;", macro.body)
    if not is_tested and status_type_names().isdisjoint(stored_as):
        return False
    # A macro that this file only ever gives a variable does no harm.
    arguments = unit.file.first_arguments.get(macro.name)
    return not arguments or parameter != macro.parameters[0] or "(" in arguments


def _follows(later: Site, first: Site) -> bool:
    """Whether both can run: they are not in two branches of one choice."""
    for parent in first.ancestors:
        if parent.end_byte >= later.end:
            test = parent.child_by_field_name("condition")
            return parent.type not in _CHOICES or bool(test and first.end <= test.end_byte)
    return False


def _find(unit: Unit) -> Iterator[Hit]:
    macro = unit.macro
    if not macro or not re.search("(?i)success|error|status|result|return_t", macro.body):
        return
    for parameter in macro.parameters:
        places = [
            at for at in unit.words.get(parameter, ()) if not _NOT_EVALUATED.search(unit.before(at))
        ]
        if len(places) < 2 or not _takes_a_status(unit, macro, parameter):
            continue
        is_assigned = re.search(rf"\b{re.escape(parameter)}[\s)]*=(?!=)", macro.body)
        first, *others = (Site(unit, unit.node_at(at)) for at in places)
        if not is_assigned and any(_follows(each, first) for each in others):
            message = f"{macro.name} evaluates '{parameter}' more than once, so a call runs again"
            yield Hit(macro.name_start, macro.body_start, message, macro.name)


RULE = Rule(
    "evaluated-twice",
    "A check macro evaluates its argument more than once, so a call that fails runs again.",
    (
        Example(
            ".h",
            "#define CHECK(call) if ((call) != cudaSuccess) die(cudaGetErrorString(call))",
            "#define CHECK(call) if (cudaError_t e = (call)) die(cudaGetErrorString(e))",
        ),
    ),
    _find,
)
