"""Where a fixed file includes our header: under the same conditions as the code that needs it."""

from collections.abc import Iterator
from typing import NamedTuple

from enforce._lint.cpp.conditionals import Branch
from enforce._lint.cpp.lexer import WORD, Directive
from enforce._lint.cpp.outline import Outline
from enforce._lint.cpp.project import Project
from enforce._lint.findings import Fix
from enforce._lint.source import Edit, insertion

_ALSO_GIVEN_BY = {"enforce/gpu.hpp": "enforce/enforce.hpp"}

_Conditions = tuple[tuple[str, ...], ...]


class _Include(NamedTuple):
    header: str
    conditions: _Conditions
    offset: int

    def serves(self, need: "_Include") -> bool:
        return (
            self.header in (need.header, _ALSO_GIVEN_BY.get(need.header))
            and self.offset <= need.offset
            and self.conditions == need.conditions[: len(self.conditions)]
        )


def _nesting(branch: Branch) -> list[Branch]:
    """From the whole file, down to this branch."""
    return list(branch.lineage())[::-1]


def _openings(branch: Branch) -> list[Directive]:
    """Its own, after those of the branches that must fail first."""
    earlier = branch.siblings[: branch.siblings.index(branch) + 1] if branch.parent else []
    return [each.opening for each in earlier if each.opening]


def _conditions(branches: list[Branch]) -> _Conditions:
    return tuple(
        tuple(f"{d.name} {' '.join(d.rest.split())}" for d in _openings(b)) for b in branches
    )


def can_include(project: Project, outline: Outline) -> bool:
    """Whether the top of a file is surely in no namespace, class or function of an includer."""
    name = outline.path.name
    is_whole = not outline.is_header or any(_is_at_top(outline, d) for d in outline.includes)
    is_known = is_whole or bool(project.once(Project.includes_of, name))
    return is_known and not project.once(_is_included_in_a_scope, name)


def _is_included_in_a_scope(project: Project, base_name: str) -> bool:
    """By itself, or through other headers."""
    names, seen = [base_name], {base_name}
    for name in names:
        is_in_a_scope, includers = project.once(_includers, name)
        if is_in_a_scope:
            return True
        names += includers - seen
        seen |= includers
    return False


def _includers(project: Project, base_name: str) -> tuple[bool, set[str]]:
    """Whether one includes it in a scope, and the names of those that are included in turn."""
    found = project.once(Project.includes_of, base_name)
    names = {outline.path.name for outline, _ in found}
    return (
        not all(_is_at_top(*each) for each in found),
        {each for each in names if project.once(Project.includes_of, each)},
    )


def add_includes(outline: Outline, fixes: list[Fix]) -> list[Edit]:
    def at(header: str, offset: int) -> _Include:
        return _Include(
            header, _conditions(_nesting(outline.conditionals.branch_at(offset))), offset
        )

    present = [at(name, each.end) for each, name in outline.includes.items() if "enforce/" in name]
    needs = [at(each.needs, min(each.edits).start) for each in fixes if each.needs]
    edits = []
    for need in sorted(needs, key=lambda each: (len(each.conditions), each.offset)):
        if not any(each.serves(need) for each in present):
            nesting = _nesting(outline.conditionals.branch_at(need.offset))
            anchor, home, repeated = _place(outline, nesting, need.offset)
            edits.append(_edit(outline, anchor, repeated, need.header))
            kept = need.conditions[: nesting.index(home) + 1 + len(repeated)]
            present.append(_Include(need.header, kept, edits[-1].start))
    return edits


def _place(
    outline: Outline, nesting: list[Branch], offset: int
) -> tuple[Directive | None, Branch, list[Branch]]:
    """The directive to follow, its branch, and the branches whose conditions must be repeated."""
    code, branch_of = outline.code, outline.conditionals.branch_of
    code_start = len(code) - len(code.lstrip())
    earlier = [each for each in outline.directives if each.start < offset]
    # A macro may have opened a namespace, so only these are surely outside any.
    outside = [
        each
        for each in earlier
        if each.end < code_start or (each.name == "include" and _is_at_top(outline, each))
    ]
    homes = {branch_of[each] for each in outside}
    home = next((each for each in reversed(nesting) if each in homes), nesting[0])
    anchor = _end_of_first_includes(outline, [each for each in outside if branch_of[each] is home])
    repeated = nesting[nesting.index(home) + 1 :]
    while repeated:
        # The conditions must mean here what they mean further down.
        settled = max(_may_define(earlier, repeated), default=-1)
        if settled <= (anchor.start if anchor else -1):
            break
        later = (each for each in earlier if each.start >= settled and branch_of[each] is home)
        if found := next((each for each in later if _is_at_top(outline, each)), None):
            return found, home, repeated
        repeated.pop()
    return anchor, home, repeated


def _is_at_top(outline: Outline, directive: Directive) -> bool:
    """Whether it stands between two declarations, in no namespace, class or function."""
    last = outline.code[: directive.start].rstrip()[-1:]
    return last in ";}" and not outline.is_inside_braces(directive.start)


def _end_of_first_includes(outline: Outline, directives: list[Directive]) -> Directive | None:
    together = [d for d in directives if not outline.code[directives[0].start : d.start].strip()]
    includes = [each for each in together if each.name == "include"]
    return next(reversed(includes or together), None)


def _may_define(directives: list[Directive], branches: list[Branch]) -> Iterator[int]:
    words = {word for b in branches for each in _openings(b) for word in WORD.findall(each.rest)}
    for each in directives:
        defines = each.name in ("define", "undef") and words & set(WORD.findall(each.rest)[:1])
        if each.start < branches[-1].start and (defines or each.name == "include"):
            yield each.start


def _edit(outline: Outline, anchor: Directive | None, repeated: list[Branch], header: str) -> Edit:
    source = outline.source
    lines = [source.data[d.start : d.end].strip() for b in repeated for d in _openings(b)]
    text = source.newline.join(
        [*lines, f"#include <{header}>".encode(), *[b"#endif"] * len(repeated)]
    )
    if not anchor:
        return insertion(source.start, text + source.newline)
    return insertion(source.line_end(max(anchor.end - 1, 0)), source.newline + text)
