"""`enforce explain`."""

import re
from argparse import Namespace
from contextlib import suppress
from typing import Any

from enforce._base.message import ADVICE
from enforce._base.text import shorten
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.lookup import error_for_code, find_library, lookup, suggest
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import Error, GpuError, compose, headline, title
from enforce._logs.text import as_plain
from enforce._match.equivalents import on_other_vendor
from enforce._match.own_messages import error_of
from enforce._match.rule_files import RuleError, load_rules
from enforce._match.text import read_text
from enforce.cli._output import Exit, Page, UsageError, complain, print_json

_NUMBER = re.compile(r"(?:(?P<library>[a-z_-]{3,12})[ :]+)?(?P<code>-?\d{1,18}|0x[\da-f]{1,16})")
_LONGEST_ECHO = 80


def run(arguments: Namespace) -> Exit:
    what = as_plain(" ".join(arguments.what)).strip(" \t\r\n\ufeff'\"`.,:;")
    if not what:
        raise UsageError("say what to explain: a name, a number or an error line")
    try:
        library = arguments.library and find_library(arguments.library).name
    except ValueError as problem:
        raise UsageError(str(problem)) from None
    code = None
    if (number := _NUMBER.fullmatch(what.lower())) and number["library"] in (None, *LIBRARIES):
        library = number["library"] or library
        code = int(number["code"], 16 if "x" in number["code"] else 10)
    libraries = [library] if library else list(LIBRARIES)
    name = what.rpartition(".")[2].rpartition("::")[2].lower() if " " not in what else ""
    successes = [
        success
        for each in libraries
        for success, value in LIBRARIES[each].successes.items()
        if value == code or success.lower() == name
    ]
    if code is not None:
        errors: list[Error] = [
            error_for_code(each, code) for each in libraries if code in table(each).by_code
        ]
    else:
        errors = [] if successes else _by_name(name, library) or _by_text(what, library)
    near = [] if errors or successes or code is not None else suggest(what, library)

    if arguments.json:
        print_json(matches=list(map(_record, errors)), successes=successes, suggestions=near)
    elif errors:
        if len(errors) > 1 and code is None and not name:
            print("The text does not tell which, so it is one of these:\n")
        _show(errors)
    elif successes:
        print(f"{successes[0] if library or name else code} is a success, not an error.")
    else:
        where = f" in {library}" if library else ""
        advice = f" Did you mean {' or '.join(near)}?" if near else ""
        complain(f"no GPU error{where} matches {shorten(what, _LONGEST_ECHO)!r}.{advice}")
    return Exit.FINE if errors or successes else Exit.FOUND


def _by_name(name: str, library: str | None) -> list[Error]:
    with suppress(LookupError):
        return [compose(lookup(name, library))]
    kinds = KIND_CLASSES.items()
    return [compose(cls) for kind, cls in kinds if name in (kind, cls.__name__.lower())]


def _by_text(text: str, library: str | None) -> list[Error]:
    try:
        # `classify` would only warn of a bad file.
        load_rules()
    except RuleError as problem:
        raise UsageError(str(problem)) from None
    match, below = read_text(text)
    if match is None:  # a description that is pasted alone still is one
        match, below = read_text(f"{library or 'cuda'} failure: {text}")
        if match is None or match.meaning.status_name is None:
            return []
    if match.one_of:
        wanted = [cls for cls in match.one_of if cls.library == library] or match.one_of
        return [compose(cls) for cls in wanted]
    return list(filter(None, [error_of(match, below)]))


def _classes_to_catch(error: Error) -> list[str]:
    cls = type(error)
    exact = [f"{cls.__module__}.{cls.__name__}"] if error.status_name else []
    return [f"enforce.{KIND_CLASSES[error.kind].__name__}", *exact]


def _equivalents(error: Error) -> list[type[GpuError]]:
    return on_other_vendor(type(error)) if isinstance(error, GpuError) and error.code else []


def _record(error: Error) -> dict[str, Any]:
    equivalents = [
        {"library": cls.library, "status_name": cls.status_name, "code": cls.code}
        for cls in _equivalents(error)
    ]
    return error.to_dict() | {"catch": _classes_to_catch(error), "equivalents": equivalents}


def _show(errors: list[Error]) -> None:
    page = Page()
    for error in errors:
        twins = [title(compose(cls)) for cls in _equivalents(error)]
        on_amd = error.library and LIBRARIES[error.library].facts.platform == "HIP"
        page.block(
            headline(error),
            [
                ("kind", error.kind),
                ("recovery", f"{error.recovery}: {ADVICE[error.recovery]}"),
                ("hint", error.hint),
                ("catch", "\n".join(_classes_to_catch(error))),
                ("NVIDIA" if on_amd else "AMD", "\n".join(twins)),
            ],
        )
