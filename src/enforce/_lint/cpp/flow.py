"""Whether anything can read a status once it is set. Where that is in doubt, something can."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from tree_sitter import Node

from enforce._lint.cpp.site import BLOCKS, Site
from enforce._lint.cpp.unit import Call, Unit
from enforce._lint.functions import LAST_ERROR, sets_last_error, status_type_names, status_types
from enforce._lint.source import any_in, first_in

_CHECK = re.compile(r"(?i:check|assert|verify|ensure|throw|error)|[Cc]hk|CHK|Err|ERR|(^|_)err")
_OF_THE_GPU = re.compile(r"cuda|hip|gpu|kernel|launch|last|err|sync", re.IGNORECASE)
_NOT_A_CHECK = re.compile(
    r"(cuda|hip|cu|nvrtc|nccl)(Get)?Error(Name|String|_t)?|(cuda|hip)Error[A-Z]\w*"
    r"|[a-z_]*err(or)?s?|ENFORCE_GPU_\w+"
)
_USED_AS_A_MACRO = re.compile(r"\s*([(;]|<[^<>;]*>\s*\()")
_LAST_WORD = re.compile(r"\b(\w+?)(\s+const)?\Z")
_NOTHING = re.compile(r";[\s}]*+")
_UP_TO_A_LOOK = re.compile(rf"{_NOTHING.pattern}(?!else\b|case\b)[^;{{}}]*+")
_INTEGER = re.compile(r"\bint(\s+const)?\Z")
_GIVEN_A_NUMBER = re.compile(r"\w+\s*[={(][\s-]*\d")
_ASSIGNED = re.compile(r"\s*=(?!=)")


class _Variable(NamedTuple):
    declarations: list[int]
    writes: list[int]
    reads: list[int]
    escapes: list[int]  # reads after which other code may hold a reference to it


class Store(NamedTuple):
    variable: str
    site: Site  # the assignment, or the declaration
    is_integer: bool = False  # so it no longer says whose status it is


class Flow:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._variables: dict[str, _Variable] = {}
        self._gotos = unit.places_of(["goto"])
        self._jumps = unit.places_of(["goto", "break", "continue"])

    def can_be_read(self, site: Site, reads: list[int], scope: Node) -> bool:
        loop = site.outermost_loop
        start = max(loop.start_byte, scope.start_byte) if loop else site.end
        if any_in(self._gotos, site.end, scope.end_byte):
            start = scope.start_byte
        return any(
            any_in(reads, *span) for span in ((start, site.start), (site.end, scope.end_byte))
        )

    def is_overwritten(self, site: Site, by: Site, reads: list[int]) -> bool:
        """Whether `by` always runs after `site`, with no read up to its end."""
        return (
            by.statement is not None
            and by.ancestors[1].type in BLOCKS
            and by.ancestors[1] in site.ancestors_in_function
            and not any_in(reads, site.end, by.end)
            and not any_in(self._jumps, site.end, by.start)
        )

    @cached_property
    def looks(self) -> list[int]:
        """Where the last error is looked at, or may be."""
        unit = self._unit
        direct = LAST_ERROR | {"ENFORCE_LAUNCH_SUCCESS"}
        names = direct | unit.file.macros_that_use(direct)
        for at in unit.places_of(names):
            names |= {Site(unit, unit.node_at(at)).function_name} - {"main", ""}
        places = unit.places_of(names | unit.file.macros_that_use(names))
        clears = {at for at in places if at in unit.calls and unit.calls[at].site.is_discarded}
        return sorted({*places, *self._unknown_checks} - clears)

    @cached_property
    def _unknown_checks(self) -> list[int]:
        """Uses of what is named like a check and is given no status: it must find its own."""
        unit = self._unit
        statuses = unit.places_of(unit.status_functions)

        def finds_its_own(name: str, at: int) -> bool:
            if not _USED_AS_A_MACRO.match(unit.code, at + len(name)):
                return False
            if not (call := unit.call_at(at)):
                return unit.starts_a_statement(at)
            is_bare = name.isupper() and unit.code[at + len(name) : call.end].split() == ["()"]
            return not any_in(statuses, at, call.end) and bool(is_bare or _OF_THE_GPU.search(name))

        return sorted(
            at
            for name, places in unit.words.items()
            if _CHECK.search(name)
            and name not in status_types()
            and not _NOT_A_CHECK.fullmatch(name)
            for at in places
            if finds_its_own(name, at)
        )

    @cached_property
    def seen_as_last_error(self) -> set[Site]:
        """The runtime's dropped statuses that a look follows, with only more of them between."""
        code = self._unit.code
        found: set[Site] = set()
        last_found = 0
        for _, (site, _, function) in sorted(self._unit.calls.items(), reverse=True):
            if sets_last_error(function) and site.is_discarded:
                end = site.functions[0].node.end_byte
                look = first_in(self.looks, site.end, end)
                if (look and _UP_TO_A_LOOK.fullmatch(code, site.end, look)) or (
                    site.end < last_found < end and _NOTHING.fullmatch(code, site.end, last_found)
                ):
                    found.add(site)
                    last_found = site.start
        return found

    def unread_store(self, call: Call) -> Store | None:
        """Where a call's status goes, if that is a local variable that nothing then reads."""
        store = self._store_of(call.site)
        if not store or self._unit.macro:
            return None
        variable, site = self._variable(store.variable), store.site
        index = bisect_left(variable.declarations, call.site.start) - 1
        scope = self._scope_of(variable.declarations[index]) if index >= 0 else None
        if not scope or scope not in site.ancestors_in_function:
            return None
        declared_at = variable.declarations[index]
        is_integer = _INTEGER.search(self._unit.before(declared_at)) or (
            self._unit.before(declared_at).endswith("auto")
            and _GIVEN_A_NUMBER.match(self._unit.code, declared_at)
        )
        store = store._replace(is_integer=bool(is_integer))
        if any_in(variable.escapes, scope.start_byte, scope.end_byte):
            return None
        if self.can_be_read(site, self._unknown_macros, scope):
            return None
        if not self.can_be_read(site, variable.reads, scope):
            return store
        at = first_in(variable.writes, site.end, scope.end_byte)
        write = self._unit.node_at(at).parent if at else None
        is_lost = write and self.is_overwritten(site, Site(self._unit, write), variable.reads)
        return store if is_lost else None

    def _store_of(self, call: Site) -> Store | None:
        unit, holder, *above = self._unit, *call.ancestors[:3]
        if holder.type == "assignment_expression":
            target, site = holder.child_by_field_name("left"), Site(unit, holder)
            if not site.statement or holder.children[1].type != "=":
                return None
        else:
            if (
                holder.type in ("initializer_list", "argument_list")
                and holder.named_child_count == 1
            ):
                holder, *above = above
            if holder.type != "init_declarator" or above[0].has_error:
                return None
            target, site = holder.child_by_field_name("declarator"), Site(unit, above[0])
            if len(site.node.children_by_field_name("declarator")) > 1:
                return None
        return Store(unit.text(target), site) if target and target.type == "identifier" else None

    def _scope_of(self, declared_at: int) -> Node | None:
        """The block of a plain local variable."""
        above = Site(self._unit, self._unit.node_at(declared_at)).ancestors
        declaration, *rest = above[1:] if above[0].type == "init_declarator" else above
        if declaration.type != "declaration" or rest[0].type != "compound_statement":
            return None
        marks = self._unit.code[self._unit.start_of_statement(declared_at) : declared_at]
        marks += self._unit.text(declaration).split("=")[0]
        is_special = re.search(r"\b(static|extern|thread_local|volatile)\b|unused", marks, re.I)
        return None if is_special else rest[0]

    def _variable(self, name: str) -> _Variable:
        if name not in self._variables:
            unit = self._unit
            found = self._variables[name] = _Variable([], [], [], [])
            for at in unit.words.get(name, ()):
                for places in self._roles(found, name, at):
                    places.append(at)
            # A macro can read a variable without being given it.
            found.reads.extend(unit.places_of(unit.file.macros_that_use(frozenset([name]))))
            found.reads.sort()
        return self._variables[name]

    @cached_property
    def _unknown_macros(self) -> list[int]:
        """The checks from other files that could read any variable."""
        unit = self._unit
        return [at for at in self._unknown_checks if unit.text(unit.node_at(at)).isupper()]

    def _roles(self, variable: _Variable, name: str, at: int) -> Iterator[list[int]]:
        before = self._unit.before(at)
        type_name = _LAST_WORD.search(before[-40:])
        if type_name and (type_name[1] in status_type_names() or type_name[1] in ("auto", "int")):
            yield variable.declarations
        elif _ASSIGNED.match(self._unit.code, at + len(name)) and not before.endswith(
            (".", ">", "*", "&")
        ):
            yield variable.writes
        else:
            yield variable.reads
            above = Site(self._unit, self._unit.node_at(at)).ancestors
            # `Guard guard(status);` parses as a function's declaration.
            is_bound = any(each.type in ("init_declarator", "parameter_list") for each in above[:2])
            is_captured = any(each.type == "lambda_expression" for each in above)
            if is_bound or is_captured or above[0].type == "pointer_expression":
                yield variable.escapes


@lru_cache(maxsize=1)
def flow_of(unit: Unit) -> Flow:
    return Flow(unit)
