"""Whether anything can read a status once it is set. Where that is in doubt, something can."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from tree_sitter import Node

from enforce._lint.cpp.last_error import CLEAR, LastError
from enforce._lint.cpp.site import BLOCKS, Site
from enforce._lint.cpp.unit import Call, Unit
from enforce._lint.functions import sets_last_error, status_type_names
from enforce._lint.source import any_in, first_in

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

    @property
    def _last_error(self) -> LastError:
        return self._unit.file.project.once(LastError)

    @cached_property
    def looks(self) -> list[int]:
        """Where the last error is looked at, or may be."""
        unit = self._unit
        return self._last_error.looks_in(unit.code, unit.words, unit.file.outline)

    @cached_property
    def _clears(self) -> list[int]:
        return [each.start(1) for each in CLEAR.finditer(self._unit.code)]

    def is_cleared_unseen(self, launch: Site) -> bool:
        """Whether the last error is always thrown away before anything looks at it."""
        at = first_in(self._clears, launch.end, launch.functions[0].node.end_byte)
        if at is None:
            return False
        above = Site(self._unit, self._unit.node_at(at)).ancestors
        statement = next(each for each in above if each.type.endswith(("statement", "declaration")))
        return (
            statement.parent in launch.ancestors_in_function
            and statement.parent.type in BLOCKS
            and not any(any_in(each, launch.end, at) for each in (self.looks, self._jumps))
        )

    def is_seen_later(self, launch: Site) -> bool:
        """By a look in its function or in a caller. The runtime keeps a failure until then."""
        if self.can_be_read(launch, self.looks, launch.functions[-1].node):
            return True
        function = self._unit.file.outline.function_at(launch.start)
        return self._last_error.is_seen_by_a_caller(function)

    @cached_property
    def seen_as_last_error(self) -> set[Site]:
        """The runtime's dropped statuses that a look follows, with only more of them between."""
        code = self._unit.code
        found: set[Site] = set()
        last_found = 0
        for _, (site, _, function, _) in sorted(self._unit.calls.items(), reverse=True):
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
            found.reads.extend(unit.places_of(unit.file.macros_that_use(name)))
            found.reads.sort()
        return self._variables[name]

    @cached_property
    def _unknown_macros(self) -> list[int]:
        """The checks from outside the project, that could read any variable."""
        unit = self._unit
        capitals = {word: places for word, places in unit.words.items() if word.isupper()}
        return sorted(self._last_error.unknown_checks_in(unit.code, capitals, unit.file.outline))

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
