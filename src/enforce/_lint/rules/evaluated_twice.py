"""A check macro that names its argument again, and so runs the call again."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.arguments import evaluations
from enforce._lint.cpp.lexer import arguments_at
from enforce._lint.cpp.macros import Macro
from enforce._lint.cpp.outline import Outline
from enforce._lint.cpp.project import Project
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.functions import status_type_names
from enforce._lint.rules.rule import Example, Rule

_SUCCESS = (
    r"(?:::)?(?:(?:cuda|hip|nccl|miopenStatus|cutlass::Status::k)Success"
    r"|(?:CU|HIP|NV|NPP|HSA|ROC|AMDSMI)[A-Z_]*_SUCCESS|roc\w+_success)"
)
_TO_TEXT = r"(?:cu|hip|nccl|nv|miopen)\w*(?:Error|Status)(?:String|Name)"
_CALL = re.compile(r"[\w>]\s*\(")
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
    # A macro that is only ever given a variable does no harm.
    project, outline = unit.file.project, unit.file.outline
    index = macro.parameters.index(parameter)
    given = _calls_given(outline, macro.name, index)
    if outline.is_header:
        given |= project.once(_calls_given_elsewhere, macro.name, index)
    return given != {False}


def _calls_given(outline: Outline, name: str, index: int) -> set[bool]:
    """For each use of a macro, whether this argument is a call."""
    uses = re.finditer(rf"{name}\b(?<!\w{name})", outline.code)
    spans = (span for use in uses for span in arguments_at(outline.code, use.end())[index:][:1])
    return {bool(_CALL.search(outline.code, *span)) for span in spans}


def _calls_given_elsewhere(project: Project, name: str, index: int) -> set[bool]:
    users = (each for each in project.outlines_with(name) if name not in each.macros)
    return {is_call for each in users for is_call in _calls_given(each, name, index)}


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
        if len(unit.words.get(parameter, ())) < 2:
            continue
        found = evaluations(unit.file.project, unit.file.outline, macro, parameter)
        places = [macro.body_start + at - unit.shift for at in found]
        if len(places) < 2 or not _takes_a_status(unit, macro, parameter):
            continue
        is_assigned = re.search(rf"\b{re.escape(parameter)}[\s)]*=(?!=)", macro.body)
        first, *others = (Site(unit, unit.node_at(at)) for at in places)
        if not is_assigned and any(_follows(each, first) for each in others):
            message = f"{macro.name} evaluates '{parameter}' more than once, so a call runs again"
            yield Hit(macro.name_start, macro.body_start, message, macro.name)


RULE = Rule(
    "evaluated-twice",
    "A check macro evaluates its argument more than once.",
    "A call that has failed runs again, and the message is about the second try, which may have "
    "succeeded.",
    (
        Example(
            ".cpp",
            "#define MUST(call) if ((call) != cudaSuccess) die(cudaGetErrorString(call))\n"
            "void run() { MUST(cudaSetDevice(0)); }",
            "#define MUST(call) if (cudaError_t e = (call)) die(cudaGetErrorString(e))\n"
            "void run() { MUST(cudaSetDevice(0)); }",
        ),
    ),
    _find,
)
