"""MSVC cannot be run here, so what it would be given is held to its documented rules."""

import functools
import re

import pytest

from support.compilers import C_TESTS, CPP_TESTS, INCLUDE, find_tool, in_full
from support.processes import run

# Those that MSVC has had since Visual Studio 2019.
BUILTINS = {"FUNCTION", "FILE", "LINE", "addressof", "is_constant_evaluated"}
WINDOWS_HEADERS = {"errno.h", "stdio.h", "stdlib.h", "string.h"}
# With no __extension__, the strict build under Wine refuses the rest of GNU's syntax.
GNU = (
    r"__attribute__|__extension__|__atomic|__asm|__auto_type|__int128|__PRETTY|__thread|pragma GCC"
)
STRING = r'''(?<!')"(?:\\.|[^"\\\n])*"'''
SOURCES = {
    "c": (["-xc"], C_TESTS / "every_macro.c"),
    "c++": (["-xc++", "-std=c++17"], CPP_TESTS / "every_macro.cpp"),
    "testing": (["-xc++", "-std=c++17", "-DENFORCE_TESTING"], CPP_TESTS / "every_macro.cpp"),
}


@pytest.fixture(scope="module", params=["c", "c++", in_full("testing")])
def preprocess(request, tmp_path_factory):
    """With MSVC's macros predefined, and every header but ours empty."""
    empty = tmp_path_factory.mktemp("headers")
    flags, source = SOURCES[request.param]
    flags = [*flags, "--target=x86_64-pc-windows-msvc", "-U__clang__", "-U__SIZEOF_INT128__"]
    command = [find_tool("clang"), *flags, "-nostdinc", f"-I{INCLUDE}", f"-I{empty}", source]
    # Each one that is missing is listed by its bare name.
    missing = [x for x in run(*command, "-M", "-MG").stdout.split()[1:] if x[0] not in "/\\"]
    assert {
        x for x in missing if x.endswith(".h") and not x.startswith(("cuda", "driver"))
    } <= WINDOWS_HEADERS
    for name in missing:
        (empty / name).touch()
    return functools.cache(lambda *more: run(*command, "-E", "-P", *more).stdout)


def test_it_is_given_nothing_of_gnus(preprocess):
    code = re.sub(STRING, '""', preprocess())
    assert "enforce_detail" in code
    assert re.findall(GNU, code) == []
    assert set(re.findall(r"__builtin_(\w+)", code)) <= BUILTINS


def test_the_macros_that_only_microsofts_windows_h_has_do_no_harm(preprocess):
    """MinGW's lacks `small`, and its C++ library takes `min` and `max` away again."""
    assert preprocess("-Dmin(a,b)=", "-Dmax(a,b)=", "-Dsmall=char") == preprocess()


def arguments_at(text):
    """The arguments of the call whose opening parenthesis is just before `text`."""
    arguments, depth = [""], 0
    for character in text:
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth < 0:
            break
        if character == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += character
    return [each.strip() for each in arguments]


def test_no_macro_needs_the_traditional_preprocessor_to_split_what_is_handed_on(preprocess):
    macros = re.findall(r"^#define (ENFORCE\w*)\((.*?)\) (.*)", preprocess("-dM"), re.MULTILINE)
    named = {name: len(re.findall(r"\w+", parameters)) for name, parameters, _ in macros}
    unsplit = [
        (name, call[1])
        for name, _, body in macros
        for call in re.finditer(r"(?<!ENFORCE_DETAIL_SPLIT\()\b(ENFORCE\w+)\(", body)
        if "__VA_ARGS__" in arguments_at(body[call.end() :])[: named.get(call[1], 0)]
    ]
    assert len(macros) > 10
    assert unsplit == []


def test_no_string_is_too_long_for_it(preprocess):
    for literals in re.findall(rf"(?:{STRING}\s*)+", preprocess()):
        pieces = re.findall(STRING, literals)
        assert max(map(len, pieces)) < 16380
        assert sum(map(len, pieces)) < 65535
