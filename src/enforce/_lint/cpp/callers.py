"""Searching upwards from a function, through those that use it.

With no types to go by, a use counts if its name, its qualifier and its number of arguments fit.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from enforce._lint.cpp.lexer import arguments_at, count_arguments
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project

_OF_AN_OBJECT = "."
_ON_DEVICE = re.compile("__device__|__global__")
_QUALIFIER = re.compile(r"(?:(\.|->)|(\w+)\s*(?:<[^;{}]*>\s*)?::)\s*(?:template\s+)?\Z")
_TEMPLATE_ARGUMENTS = re.compile(r"\s*+<[^;{}]{0,400}?>(?=\s*+\()|")


class _Target(NamedTuple):
    """All that a use can tell of a definition."""

    name: str
    owner: str
    arity: int | None
    used_in: Outline | None  # None stands for the files that do not define the name


class _Use(NamedTuple):
    user: Definition
    at: int  # in its body
    qualifier: str
    arguments: int | None  # None where it is not called


def _targets_of(definition: Definition) -> list[_Target]:
    if definition.name == "main":
        return []
    own = _Target(definition.name, definition.owner, definition.arity, definition.outline)
    return [own] if definition.is_local else [own, own._replace(used_in=None)]


def _uses_in(user: Definition, name: str) -> Iterator[_Use]:
    body = user.body
    for use in re.finditer(rf"{name}\b(?<!\w{name})", body):
        before = _QUALIFIER.search(body[max(use.start() - 80, 0) : use.start()])
        qualifier = (before[2] or _OF_AN_OBJECT) if before else ""
        skipped = _TEMPLATE_ARGUMENTS.match(body, use.end())
        spans = arguments_at(body, skipped.end() if skipped else use.end())
        if spans:
            yield _Use(
                user, use.start(), qualifier, count_arguments(body[spans[0][0] : spans[-1][1]])
            )
        elif not re.search(rf"\b{name}\s*[,)>=]", user.head):  # or else it is a parameter
            yield _Use(user, use.start(), qualifier, None)


def _uses_of_name(project: Project, name: str, used_in: Outline | None) -> list[_Use]:
    # Programs side by side each have their own `run`. A header's may be an overload of a file's.
    outlines = [used_in] if used_in else list(project.outlines_with(name))
    if not (used_in or any(d.outline.is_header or d.owner for d in project.definitions(name))):
        outlines = [each for each in outlines if name not in each.functions]
    users = (user for each in outlines for user in each.users.get(name, ()))
    on_the_host = (
        each for each in users if not _ON_DEVICE.search(each.head) or "__host__" in each.head
    )
    return [use for user in on_the_host for use in _uses_in(user, name)]


def _owners(project: Project, name: str) -> set[str]:
    return {each.owner for each in project.definitions(name)}


def _has_defaults(project: Project, name: str) -> bool:
    return any(name in each.layout.with_defaults for each in project.outlines_with(name))


def _uses_of(project: Project, target: _Target) -> list[_Use]:
    name, owner, arity, used_in = target
    owners = project.once(_owners, name) | {owner}

    def fits(use: _Use) -> bool:
        if name == owner:  # a constructor or an operator, which is known by its class
            return use.qualifier != _OF_AN_OBJECT
        if use.qualifier == _OF_AN_OBJECT:
            is_ours = bool(owner) and use.arguments is not None
        elif named := use.qualifier or use.user.owner:
            # Another name may be a namespace's, or that of a class that inherits it.
            is_ours = named == owner or (named not in owners and named != "std")
        else:
            is_ours = not owner or bool(use.user.macro)
        if not is_ours or arity is None:
            return is_ours
        if use.arguments is None:  # a pointer to it, unless the name is a common one
            return len(owners) == 1
        return use.arguments == arity or (
            use.arguments < arity and project.once(_has_defaults, name)
        )

    return list(filter(fits, project.once(_uses_of_name, name, used_in)))


class Callers:
    """`test` is given a function or macro, and the place in its body by which the search came.

    The search goes no higher than one for which `is_last` holds.
    """

    def __init__(
        self,
        project: Project,
        test: Callable[[Definition, int], bool],
        is_last: Callable[[Definition], bool] = lambda caller: False,
    ) -> None:
        self._is_last = is_last
        self._project = project
        self._test = test
        self._known: dict[_Target, bool] = {}

    def any_passes(self, definition: Definition) -> bool:
        came_from: dict[_Target, _Target | None] = dict.fromkeys(_targets_of(definition))
        queue = list(came_from)
        for target in queue:
            if self._known.get(target) is False:
                continue
            uses = self._project.once(_uses_of, target)
            if target in self._known or any(self._test(each.user, each.at) for each in uses):
                below: _Target | None = target
                while below:
                    self._known[below], below = True, came_from[below]
                return True
            users = (each.user for each in uses if not self._is_last(each.user))
            for above in (each for user in users for each in _targets_of(user)):
                if above not in came_from:
                    came_from[above] = target
                    queue.append(above)
        self._known |= dict.fromkeys(queue, False)
        return False
