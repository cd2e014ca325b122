"""Searching upwards from a function, through those that use it.

With no types to go by, a use counts if its name, its qualifier and its number of arguments fit.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from enforce._lint.cpp.lexer import arguments_at, count_arguments
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project

_ANY_CLASS = "."  # as an owner, and as the qualifier of a call on an object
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
    name, owner, arity = definition.name, definition.owner, definition.arity
    owners = [owner] if owner in ("", name) else [owner, _ANY_CLASS]
    places = [definition.outline] if definition.is_local else [definition.outline, None]
    return [_Target(name, each, arity, place) for each in owners for place in places]


def _uses_in(user: Definition, name: str) -> Iterator[_Use]:
    body = user.body
    for use in re.finditer(rf"{name}\b(?<!\w{name})", body):
        before = _QUALIFIER.search(body[max(use.start() - 80, 0) : use.start()])
        qualifier = (before[2] or _ANY_CLASS) if before else ""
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


def _is_virtual(project: Project, name: str) -> bool:
    return any(name in each.layout.virtual for each in project.outlines_with(name))


def _uses_by_owner(project: Project, name: str, used_in: Outline | None) -> dict[str, list[_Use]]:
    """Under each class whose function a use may mean, and under "" for one of no class."""
    own = used_in.functions.get(name, ()) if used_in else ()
    owners = project.once(_owners, name), {each.owner for each in own}
    found = defaultdict(list)
    for use in _uses_of_name(project, name, used_in):
        named = use.qualifier or use.user.owner
        if use.qualifier == _ANY_CLASS:
            meant = [] if use.arguments is None else [_ANY_CLASS]
        elif named == "std" or not (named or use.user.macro):
            meant = [] if named else [""]
        elif named and any(named in each for each in owners):
            is_overridden = not use.qualifier and project.once(_is_virtual, name)
            meant = [_ANY_CLASS if is_overridden else named]
        else:  # a namespace, or a class that inherits it
            meant = [_ANY_CLASS, ""]
        if use.qualifier != _ANY_CLASS:
            meant.append(name)  # a constructor or an operator is known by its class
        for owner in meant:
            found[owner].append(use)
    return found


def _uses_of(project: Project, target: _Target) -> list[_Use]:
    name, owner, arity, used_in = target

    def fits(use: _Use) -> bool:
        if name == owner or arity in (None, use.arguments):
            return True
        if use.arguments is None:  # a pointer to it, unless the name is a common one
            return len(project.once(_owners, name)) <= 1
        return use.arguments < (arity or 0) and project.once(_has_defaults, name)

    return list(filter(fits, project.once(_uses_by_owner, name, used_in).get(owner, ())))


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
