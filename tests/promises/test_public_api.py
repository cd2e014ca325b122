"""The names that the manual shows. To change one, put the upgrade step in CHANGELOG.md."""

import enum
import inspect
import re
from pathlib import Path

import attrs

import enforce
from enforce._probe.model import Backend
from enforce.cli._main import build_parser
from support.compilers import INCLUDE, cxx
from support.statuses import EVERY_CLASS

HERE = Path(__file__).parent


def describe(name, member):
    if isinstance(member, enum.EnumType):
        return [f"{name}.{each}" for each in member]
    if isinstance(member, type) and issubclass(member, Exception):
        return [f"class {name}({', '.join(base.__name__ for base in member.__bases__)})"]
    if isinstance(member, type) and attrs.has(member):
        return [f"{name}.{field.name}" for field in attrs.fields(member)]
    if inspect.ismodule(member):
        names = getattr(member, "__all__", ())
        return [
            line for each in names for line in describe(f"{name}.{each}", getattr(member, each))
        ]
    parameters = inspect.signature(member).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters]
    return [f"{name}{inspect.Signature(bare)}"]


def python_api():
    fields = sorted({*dir(enforce.Error)} - {*dir(Exception)})
    return [
        *describe("enforce", enforce),
        *describe("Backend", Backend),
        *(f"enforce.Error.{name}" for name in fields if not name.startswith("_")),
    ]


def macros():
    text = "".join(path.read_text() for path in sorted(INCLUDE.rglob("*.h*")))
    return re.findall(r"^#define ((?!ENFORCE_DETAIL_)\w+(?:\([^)]*\))?)", text, re.MULTILINE)


def flags(parser):
    for action in parser._actions:
        yield from (f"{parser.prog} {flag}" for flag in action.option_strings)
        for command in (action.choices or {}).values():
            yield from flags(command)


def test_the_public_names_and_signatures_are_the_listed_ones():
    actual = [*python_api(), *macros(), *flags(build_parser())]
    assert set(actual) == set((HERE / "public_api.txt").read_text().splitlines())


def test_every_status_class_keeps_its_name():
    actual = {f"{cls.library}.{cls.__name__} {cls.code}" for cls in EVERY_CLASS}
    assert actual == set((HERE / "status_classes.txt").read_text().splitlines())


def test_the_cpp_declarations_keep_their_signatures():
    cxx("-fsyntax-only", HERE / "public_api.cpp")
