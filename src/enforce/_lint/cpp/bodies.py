"""Finding functions' bodies by their braces, which costs far less than parsing them."""

import re
from typing import NamedTuple

from enforce._lint.source import any_in

_OPENING = re.compile(r"\)\s*+(?:(?:const|noexcept|override)\s*+)*+\{")
_BRACE = re.compile("[{}]")
_PUNCTUATION = re.compile("[{};]")
_LONGEST_HEAD = 4000
_NEAREST = 8  # levels of nesting that are looked at
_INNERMOST = re.compile(r"\([^()]*\)|<[^<>()]*>")
_DEFAULT = re.compile(r"\([^=]*+=(?!\s*(0|default|delete)\s*\Z)")
_C_LINKAGE = re.compile(r'\bextern\s*"')

# These read a head in which each pair of parentheses has become "@".
_ATTRIBUTE = re.compile(r"\b(__\w+|alignas|decltype|requires|noexcept|throw)\s*@")
_SCOPE = re.compile(r"\b(namespace|class|struct|union|enum)\b[^@]*\Z")
_CLASS = re.compile(r"\b(?:class|struct|union) (?:[A-Z_]+ (?=\w))?(\w+)")
_MEMBER = re.compile(r"@ ?(noexcept ?)?:(?!:).*\w\Z")
_OPERATOR = re.compile(r"(?:\b(\w+) ?:: ?)?\boperator\b")
_LAMBDA = re.compile(r"\b(\w+) ?= ?\[")
_CALLED = re.compile(r"((?:~ ?)?\b\w+) ?@")


def end_of_body(code: str, start: int, limit: int) -> int | None:
    """Where the brace is that closes the one before `start`."""
    depth = 1
    for brace in _BRACE.finditer(code, start, limit):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


def keep_bodies_with(places: list[int], code: str) -> str:
    """The code with blanks for the bodies that hold none of these places, such as kernels'."""
    pieces, done, end = [], 0, 0
    while opening := _OPENING.search(code, end):
        start = opening.end()
        if (closing := end_of_body(code, start, len(code))) is None:
            break
        end = closing
        if not any_in(places, start, end):
            pieces += [code[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, code[done:]])


class Body(NamedTuple):
    name: str  # for an operator, its class's
    owner: str  # its class
    head: str  # from the end of what comes before it, to its brace
    start: int
    end: int
    is_local: bool  # static, or in a namespace with no name


class Layout(NamedTuple):
    bodies: list[Body]
    with_c_linkage: set[str]
    with_defaults: set[str]  # the functions that are declared with a default argument
    virtual: set[str]
    nestings: list[int]  # where each outermost pair of braces opens, and closes


def layout_of(code: str) -> Layout:
    layout = Layout([], set(), set(), set(), [])
    scopes: list[str] = []  # the head of each class or namespace that is open
    head_start = done = 0
    while mark := _PUNCTUATION.search(code, done):
        head, done = code[max(head_start, mark.start() - _LONGEST_HEAD) : mark.start()], mark.end()
        plain = _without_groups(head) if "(" in head or mark[0] == "{" else ""
        name = "" if _SCOPE.search(plain) else _function_name(plain, scopes)
        if name and any(map(_C_LINKAGE.search, (head, *scopes[-_NEAREST:]))):
            layout.with_c_linkage.add(name)
        if name and "virtual " in plain:
            layout.virtual.add(name)
        if name and _DEFAULT.search(head):
            layout.with_defaults.add(name)
        if mark[0] == "{":
            # A default argument's braces, or a member's in a constructor's list.
            is_in_head = head.count("(") > head.count(")") or bool(name and _MEMBER.search(plain))
            if not scopes:
                layout.nestings.append(mark.start())
            if name or is_in_head:
                start, done = done, (end_of_body(code, done, len(code)) or len(code)) + 1
                if not scopes:
                    layout.nestings.append(done - 1)
                if is_in_head:
                    continue
                is_local = _is_local(head, scopes[-_NEAREST:])
                layout.bodies.append(
                    Body(name, _owner(name, plain, scopes), head, start, done - 1, is_local)
                )
            else:
                scopes.append(plain)
        elif mark[0] == "}" and scopes:
            scopes.pop()
            if not scopes:
                layout.nestings.append(mark.start())
        head_start = done
    return layout


def _without_groups(head: str) -> str:
    """With nothing between its parentheses, and no template's arguments or attributes."""
    head = head.replace("->", " ")
    for _ in range(_NEAREST):
        head, count = _INNERMOST.subn(lambda each: "@" * each[0].startswith("("), head)
        if not count:
            break
    return " ".join(_ATTRIBUTE.sub(" ", head).split())


def _function_name(plain: str, scopes: list[str]) -> str:
    if "operator" in plain and (operator := _OPERATOR.search(plain)):
        return operator[1] or _open_class(scopes) or "operator"
    if "=" in plain.partition("@")[0]:
        variable = _LAMBDA.search(plain)
        return variable[1] if variable else ""
    names = [name.replace(" ", "") for name in _CALLED.findall(plain)]
    # One in capitals is a macro before the function, or else a test's.
    return next((each for each in names if not each.isupper()), names[0] if names else "")


def _open_class(scopes: list[str]) -> str:
    found = _CLASS.findall(scopes[-1]) if scopes else []
    return found[0] if found else ""


def _owner(name: str, plain: str, scopes: list[str]) -> str:
    stated = re.search(rf"\b(\w+) ?:: ?({name} ?@|operator\b)", plain) if "::" in plain else None
    return stated[1] if stated else _open_class(scopes)


def _is_local(head: str, scopes: list[str]) -> bool:
    is_member = any(map(_CLASS.search, scopes))
    is_static = bool(re.search(r"\bstatic\b", head)) and not is_member
    return is_static or any(each.endswith("namespace") for each in scopes)
