"""The calls that are to fail, as users name them and as the watcher is told of them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from enforce._base.taxonomy import Kind
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.lookup import error_for_code, lookup
from enforce._catalog.registry import LIBRARIES as CATALOG
from enforce._catalog.registry import table
from enforce._errors import GpuError
from enforce._watch.functions import LIBRARIES, Function, find_function

MOST_INJECTIONS = 64  # as in plan.hpp
NEVER = 0  # as the Nth call, which has the watcher only record where the calls are made

_KINDS = {
    name.lower(): cls for kind, cls in KIND_CLASSES.items() for name in (kind.name, cls.__name__)
}
_KINDS |= {name.replace("_", ""): cls for name, cls in _KINDS.items()}
_KINDS["oom"] = KIND_CLASSES[Kind.out_of_memory]
_PREFIX = re.compile(r"^(?:cuda|hip|cublas|cudnn|nccl|rocblas|miopen)(?:error|status)?")
_ILLEGAL_ADDRESS = 700  # the usual fault of a kernel, in CUDA and HIP


class Injection(NamedTuple):
    function: Function
    nth: int
    code: int
    fingerprint: int = 0  # only the calls from this place count

    def __str__(self) -> str:
        status = error_for_code(self.function.library, self.code).status_name
        return f"{self.function.name}:{self.nth}={status}"


def read_injections(texts: Sequence[str]) -> list[Injection]:
    """Each is CALL[:N]=STATUS. Raises ValueError, which begins with the one that is wrong."""
    if len(texts) > MOST_INJECTIONS:
        raise ValueError(f"may be given {MOST_INJECTIONS} times at most")
    injections = []
    for text in texts:
        try:
            injections.append(_read_injection(text))
        except ValueError as problem:
            raise ValueError(f"{text}: {problem}") from None
    return injections


def _read_injection(text: str) -> Injection:
    match = re.fullmatch(r"([^:=]+)(?::([^=]*))?=(.+)", text)
    if match is None:
        raise ValueError("give CALL[:N]=STATUS, as in cudaMalloc:3=cudaErrorMemoryAllocation")
    name, nth, status = match.groups("1")
    if not re.fullmatch(r"[0-9]{1,18}", nth.strip()) or int(nth) == 0:
        raise ValueError(f"{nth!r} is not the number of a call, which counts from 1")
    function = find_function(name)
    return Injection(function, int(nth), read_status(status, function.library))


def read_status(text: str, library: str) -> int:
    """A name, with or without its prefix, a number, or a kind. Raises ValueError."""
    for code in table(library).by_code:
        name = error_for_code(library, code).status_name or ""
        if _PREFIX.sub("", _plain(name)) == _plain(text) and not _is_old(library, code):
            return code
    kind = _KINDS.get(text.strip().lower().removeprefix("enforce."))
    if kind is None:
        named = _status_class(text, library).code
        assert named is not None
        return named
    codes = [code for code, cls in table(library).by_code.items() if issubclass(cls, kind)]
    # An older release's number for a status comes last.
    codes.sort(key=lambda code: (code != _ILLEGAL_ADDRESS, _is_old(library, code), code))
    if not codes:
        raise ValueError(f"no status of {library} is a {kind.__name__}")
    return codes[0]


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", "")


def _is_old(library: str, code: int) -> bool:
    return code in CATALOG[library].facts.renumbered_codes


def _status_class(text: str, library: str) -> type[GpuError]:
    try:
        return lookup(text, library)
    except LookupError as problem:
        try:
            owner = lookup(text).library
        except (LookupError, TypeError):
            raise ValueError(str(problem)) from None
        raise ValueError(f"{text} is a status of {owner}, and the call gives {library}'s") from None


def write_plan(folder: Path, injections: Sequence[Injection]) -> None:
    orders = (
        f"fail {symbol} {number} {each.nth} {each.fingerprint} {each.code}\n"
        for number, each in enumerate(injections)
        for symbol in each.function.symbols
    )
    (folder / "plan").write_text("".join([*orders, *_meanings()]))


def _meanings() -> Iterator[str]:
    for library in LIBRARIES:
        for code, cls in table(library).by_code.items():
            if cls.kind is Kind.out_of_memory:
                yield f"out_of_memory {library} {code}\n"
            elif error_for_code(library, code).fatal:
                yield f"fatal {library} {code}\n"
