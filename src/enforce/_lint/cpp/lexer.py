"""Blanking what is not code. A text here has one character for each byte, so offsets hold."""

import re
from collections import defaultdict
from typing import NamedTuple

_NOT_CODE = re.compile(
    r"""(?=[/"'])(?:
      (?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?<=R)"(?P<fence>[^()\s\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
    | "(?:[^"\\\n]|\\.)*+"?
    | (?<![0-9a-fA-F])'(?:[^'\\\n]|\\.){1,10}' | '"'
    )""",
    re.VERBOSE | re.DOTALL,
)
WORD = re.compile(r"[A-Za-z_]\w*")

_SPLICE = re.compile(r"\\[ \t]*\n")
_DIRECTIVE = re.compile(r"^[ \t\f]*#[ \t]*(\w*)([^\n]*)", re.MULTILINE)
_OPENS = re.compile(r"\s*+\(")
_IN_ARGUMENTS = re.compile("[(),]")
_GROUP = re.compile(r"\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]|(?<=\w)<[^<>()]*>")
_DEEPEST_GROUP = 12
_LONGEST_CALL = 20_000


class Directive(NamedTuple):
    name: str
    rest: str
    start: int
    end: int


class Lexed(NamedTuple):
    code: str  # with no comment or directive, and only blanks in its literals
    comments: list[tuple[int, int]]
    directives: list[Directive]


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def places_of_words(code: str) -> dict[str, list[int]]:
    places = defaultdict(list)
    for match in WORD.finditer(code):
        places[match[0]].append(match.start())
    return dict(places)


def arguments_at(code: str, start: int) -> list[tuple[int, int]]:
    """Where each argument is, as a preprocessor sees them, if a parenthesis opens at `start`."""
    opening = _OPENS.match(code, start)
    if not opening:
        return []
    found, depth, start = [], 1, opening.end()
    for mark in _IN_ARGUMENTS.finditer(code, start, start + _LONGEST_CALL):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not depth or (depth == 1 and mark[0] == ","):
            found.append((start, mark.start()))
            start = mark.end()
        if not depth:
            return found
    return []


def count_arguments(text: str) -> int:
    """Of a call or a declaration, given what is between its parentheses."""
    text = text.replace("->", ".").strip()
    for _ in range(_DEEPEST_GROUP):
        text, count = _GROUP.subn("_", text)
        if not count:
            break
    return 0 if text in ("", "void") else text.count(",") + 1


def lex(data: bytes, start: int) -> Lexed:
    comments: list[tuple[int, int]] = []
    directives: list[Directive] = []

    def blank_comment_or_literal(match: re.Match[str]) -> str:
        if match["comment"]:
            comments.append((match.start(), match.start() + len(match[0].rstrip())))
            return blank(match)
        return f'"{blank(match)[2:]}"' if len(match[0]) > 1 else " "

    def blank_directive(match: re.Match[str]) -> str:
        directives.append(Directive(match[1], match[2], *match.span()))
        return blank(match)

    text = " " * start + data[start:].decode("latin-1").replace("\r\n", " \n").replace("\r", "\n")
    text = _NOT_CODE.sub(blank_comment_or_literal, _SPLICE.sub(blank, text))
    text = re.sub(r'R(?=")', " ", text)  # what is left of a raw string is an ordinary one
    return Lexed(_DIRECTIVE.sub(blank_directive, text), comments, directives)
