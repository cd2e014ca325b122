"""Reading `#if` with no knowledge of the build: the code is seen once for each branch that matters.

Two branches side by side are no program: each may open the same brace, or launch the same kernel.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from enforce._lint.cpp.lexer import Directive
from enforce._lint.source import any_in

_MOST_VIEWS = 12

_DEVICE = r"\(*(defined)?\(?(__CUDA_ARCH__|__HIP_DEVICE_COMPILE__|__CUDACC_RTC__|__HIPCC_RTC__)"
_FALSE_ON_THE_HOST = re.compile(rf"(\(*0\)*|false)(&&[^|]*)?|{_DEVICE}\)*([>&][^|]*)?")
_TRUE_ON_THE_HOST = re.compile(rf"\(*1\)*|true|!{_DEVICE}\)*(\|\|.*)?")
_IN_RELEASE = re.compile(r"(defined)?\(?NDEBUG\)?")
_IN_DEBUG = re.compile(rf"(!{_IN_RELEASE.pattern}|(defined)?\(?_?DEBUG\)?)(&&[^|]*)?")


@dataclass(eq=False)
class Branch:
    start: int
    end: int
    parent: "Branch | None" = None
    siblings: list["Branch"] = field(default_factory=list)  # itself too
    opening: Directive | None = None
    condition: str = ""
    is_debug_only: bool = False
    is_dead: bool = False  # never compiled for the host
    is_certain: bool = False  # so those after it are dead

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def lineage(self) -> Iterator["Branch"]:
        branch: Branch | None = self
        while branch:
            yield branch
            branch = branch.parent


class Conditionals:
    def __init__(self, directives: list[Directive], size: int) -> None:
        current = Branch(0, size + 1)
        self._branches = [current]
        self._directives = directives
        self.branch_of: dict[Directive, Branch] = {}  # the one that the next line is in
        for directive in directives:
            if directive.name.startswith("if"):
                current = self._open(directive, current, [])
            elif directive.name.startswith(("el", "endif")) and current.parent:
                current.end = directive.start
                siblings, current = current.siblings, current.parent
                if directive.name != "endif":
                    current = self._open(directive, current, siblings)
            self.branch_of[directive] = current

    def _open(self, directive: Directive, parent: Branch, siblings: list[Branch]) -> Branch:
        condition = "!" * directive.name.endswith("ndef") + "".join(directive.rest.split())
        is_shut_out = bool(siblings) and siblings[-1].is_certain
        branch = Branch(directive.end, parent.end, parent, siblings, directive, condition)
        branch.is_debug_only = bool(
            parent.is_debug_only
            or _IN_DEBUG.fullmatch(condition)
            or (siblings and _IN_RELEASE.fullmatch(siblings[0].condition))
        )
        branch.is_dead = (
            is_shut_out or parent.is_dead or bool(_FALSE_ON_THE_HOST.fullmatch(condition))
        )
        branch.is_certain = is_shut_out or bool(_TRUE_ON_THE_HOST.fullmatch(condition))
        siblings.append(branch)
        self._branches.append(branch)
        return branch

    def branch_at(self, offset: int) -> Branch:
        before = bisect_left(self._directives, offset, key=lambda each: each.start)
        return self.branch_of[self._directives[before - 1]] if before else self._branches[0]

    def first_view(self, code: str) -> str:
        """The code with the first live branch of each conditional."""
        return self._showing(self._choose(set(), is_last=False), code)

    def views(self, code: str, places: list[int]) -> Iterator[str]:
        """The code with one branch of each conditional, until each place has been in one."""
        unseen = [b for b in self._branches if not b.is_dead and any_in(places, b.start, b.end)]
        for count in range(1, _MOST_VIEWS + 1):
            if not unseen:
                return
            # The last view takes all that are left, so that the time stays linear.
            chosen = self._choose(set(unseen), is_last=count == _MOST_VIEWS)
            unseen = [each for each in unseen if each not in chosen]
            yield self._showing(chosen, code)

    def _choose(self, wanted: set[Branch], is_last: bool) -> set[Branch]:
        for branch in reversed(self._branches):
            if branch in wanted and branch.parent:
                wanted.add(branch.parent)
        chosen = {self._branches[0]}
        for branch in self._branches:
            if branch.parent in chosen and branch is branch.siblings[0]:
                live = [each for each in branch.siblings if not each.is_dead]
                first = [each for each in live if each in wanted]
                chosen.update(first if is_last and first else (first or live)[:1])
        return chosen

    def _showing(self, chosen: set[Branch], code: str) -> str:
        pieces, done = [], 0
        for branch in self._branches:
            if branch not in chosen and branch.parent in chosen:
                end = min(branch.end, len(code))
                pieces += [code[done : branch.start], " " * (end - branch.start)]
                done = end
        return "".join([*pieces, code[done:]])
