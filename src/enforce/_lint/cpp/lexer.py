"""Blanking what is not code. A text here has one character for each byte, so offsets hold."""

import re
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
_SPLICE = re.compile(r"\\[ \t]*\n")
_DIRECTIVE = re.compile(r"^[ \t\f]*#[ \t]*(\w*)([^\n]*)", re.MULTILINE)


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
