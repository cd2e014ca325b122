"""What an exception reports: by its type and code, by its text, or by its causes."""

import builtins
import os
import re
from collections.abc import Callable

from enforce._base.chains import walk
from enforce._base.companions import companion_of
from enforce._base.text import text_of
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._errors import Error, set_basis
from enforce._frameworks import pytorch
from enforce._frameworks.interface import Status
from enforce._frameworks.pools import holds_a_traceback
from enforce._frameworks.registry import (
    is_for_gpu_failures,
    read_exception,
    was_raised_by_a_gpu_package,
)
from enforce._match.basis import ABOUT_VALUES, opens_as_an_emitters
from enforce._match.equivalents import as_on_amd
from enforce._match.matches import Basis, Match, Sign, meaning_of
from enforce._match.own_messages import error_of
from enforce._match.precedence import within_one_report
from enforce._match.rule_files import VARIABLE
from enforce._match.text import read_text

_PRINTED_EXCEPTION = r"(?ms)^([\w.]+): (.*)"
_AFTER_A_CAUSE = "\nThe above exception was the direct cause of the following exception:\n"
_AFTER_AN_UNRELATED_ONE = "\nDuring handling of the above exception, another exception occurred:\n"
_LONGEST_OPENING = 1000


def classify_exception(exception: BaseException) -> Error | None:
    """What it reports or, failing that, what its text mentions."""
    return reported_by(exception) or reported_by(exception, text_of)


def reported_by(
    exception: BaseException, text_in: Callable[[BaseException], str] | None = None
) -> Error | None:
    """By type, code or an emitter's own form, and never by a mention unless `text_in` gives one."""
    if isinstance(exception, Error):
        return exception
    carried, read = {}, {}
    for place, link in enumerate(walk(exception, stop_at=lambda each: bool(companion_of(each)))):
        if (own := link if isinstance(link, Error) else companion_of(link)) is not None:
            carried[place] = own
        elif (error := _read(link, text_in or _reporting_text)) is not None:
            read[place] = error
    # An error of ours tells more than a wrapper's quotation of it.
    kinds = {error.kind for error in carried.values()}
    errors = carried | {place: each for place, each in read.items() if each.kind not in kinds}
    nearest_first = [errors[place] for place in sorted(errors)]
    return max(nearest_first, key=lambda each: within_one_report(meaning_of(each)), default=None)


def _read(exception: BaseException, text_in: Callable[[BaseException], str]) -> Error | None:
    reading = read_exception(exception)
    if isinstance(reading, Status):
        return error_for_code(*reading)
    text = text_in(exception)
    quoting = type(exception).__name__ if isinstance(exception, ABOUT_VALUES) else None
    match, below = read_text(text, quoting) if text else (None, [])
    if reading is not None and (match is None or match.meaning.kind is not reading):
        match = Match(meaning_of(error_of_kind(reading)), Sign.rule)
    if match and pytorch.speaks_of_hip(exception):
        match = as_on_amd(match)
    if (error := error_of(match, below)) is not None:
        set_basis(error, Basis.wording, by_a_gpu_package=was_raised_by_a_gpu_package(exception))
    return error


def _reporting_text(exception: BaseException) -> str:
    """The part of an exception's text that may report a GPU failure, which is often none."""
    text = text_of(exception)
    if holds_a_traceback(exception):  # then the messages of its last exception and of the causes
        sections = text.rpartition(_AFTER_AN_UNRELATED_ONE)[2].split(_AFTER_A_CAUSE)
        printed = filter(None, (re.search(_PRINTED_EXCEPTION, section) for section in sections))
        return "\n".join(each[0] for each in printed if _printed_one_reports(*each.groups()))
    # The second is as in `except RuntimeError as error: raise RuntimeError(f"step 3: {error}")`.
    for each in (exception, exception.__context__):
        if each is not None and (own := text_of(each)) in text and _reports(type(each), own):
            return own
    return ""


def _printed_one_reports(path: str, message: str) -> bool:
    cls = getattr(builtins, path, RuntimeError)  # the bases of any other class are not known
    is_for_them = is_for_gpu_failures(*path.rpartition(".")[::2])
    return is_for_them or (isinstance(cls, type) and _reports(cls, message))


def _reports(cls: type, message: str) -> bool:
    names = [(str(each.__module__), each.__name__) for each in cls.__mro__]
    if issubclass(cls, Error) or any(is_for_gpu_failures(*name) for name in names):
        return True
    line = message[:_LONGEST_OPENING].lstrip().partition("\n")[0].rstrip()
    # Under torch.ops a failed precondition of ours arrives as a ValueError or the like.
    if not issubclass(cls, RuntimeError | OSError | MemoryError) and " (enforce): " not in line:
        return False
    match = read_text(line)[0] if os.environ.get(VARIABLE) else None
    return opens_as_an_emitters(line) or (match is not None and match.is_by_a_users_rule)
