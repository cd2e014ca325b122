"""Knowing a status by its name. A table is loaded only when a line has its prefix."""

import re
from collections.abc import Iterator

from enforce._catalog.registry import LIBRARIES, names_of, table
from enforce._errors import GpuError
from enforce._match.keywords import SHORTEST_KEYWORD, Term

_WORD = re.compile(r"[A-Za-z]\w*", re.ASCII)
# The starts of other programs' spellings: TensorFlow's HIP_ERROR_NoDevice, and pynvml's classes.
_OTHER_PREFIXES = {"hip_error_": "hip", "nvmlerror_": "nvml"}
_SAYS_ONLY_FAILURE = r"(?:err(?:or)?|fail(?:ed|ure)?|status|timeout|unknown)?"
_COMPLAINT = r"(?:error|err|status|failure|failed|returned|result)"
_REACH = 80


def _squashed(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


class Names:
    """The names of the statuses that are declared when it is made."""

    def __init__(self) -> None:
        libraries = list(LIBRARIES.values())
        vendors = tuple(_squashed(each.name) for each in libraries if each.is_built_in)
        self._prefixes: dict[str, str] = {}
        self._listed: dict[str, list[type[GpuError]]] = {}
        for library in libraries:
            prefix = library.facts.prefix.lower()
            if library.is_built_in and _squashed(prefix).startswith(vendors):
                self._prefixes.setdefault(prefix, library.name)
                continue
            for cls in list(table(library.name).classes):
                for name in names_of(cls):
                    self._listed.setdefault(name.rpartition("::")[2], []).append(cls)
        self._prefixes |= _OTHER_PREFIXES
        self.any_has_digits = re.search(r"\d", "".join(self._listed)) is not None

    def terms(self) -> list[Term]:
        # A bare "nccl" is in every line that NCCL logs.
        starts = [
            keyword
            for prefix, library in self._prefixes.items()
            for keyword in (table(library).by_name if prefix == library else [prefix])
        ]
        listed = [(name, cls) for name, classes in self._listed.items() for cls in classes]
        starts += [name for name, cls in listed if _tells_its_library(name, cls)]
        common = [
            sorted([_qualifiers(cls), [name]], key=lambda each: len(each[0]) < SHORTEST_KEYWORD)
            for name, cls in listed
            if not _tells_its_library(name, cls)
        ]
        return [[starts], *common]

    def find(self, line: str) -> Iterator[tuple[int, int, type[GpuError]]]:
        prefixes = tuple(self._prefixes)
        for match in _WORD.finditer(line):
            word = match[0]
            if word.lower().startswith(prefixes) and (known := self._built_in(word.lower())):
                yield *match.span(), known
            for cls in self._listed.get(word, ()):
                if _tells_its_library(word, cls) or _is_qualified(line, match.start(), cls):
                    yield *match.span(), cls

    def _built_in(self, word: str) -> type[GpuError] | None:
        for prefix, library in self._prefixes.items():
            if not word.startswith(prefix):
                continue
            if prefix not in _OTHER_PREFIXES:
                if cls := table(library).by_name.get(word):
                    return cls
                continue
            rest = _squashed(word.removeprefix(prefix))
            for cls in list(table(library).classes):
                own = _squashed(str(cls.status_name).removeprefix(LIBRARIES[library].facts.prefix))
                if rest in (own, cls.__name__.lower().removesuffix("error")):
                    return cls
        return None


def _tells_its_library(name: str, cls: type[GpuError]) -> bool:
    """As POOL_FULL does for "pool", where FULL and POOL_ERROR could be anyone's."""
    library, squashed = _squashed(cls.library or ""), _squashed(name)
    is_a_plain_word = name.isalpha() and (name.islower() or name.isupper() or name.istitle())
    says_little = re.fullmatch(re.escape(library) + _SAYS_ONLY_FAILURE, squashed)
    return squashed.startswith(library) and not (says_little or is_a_plain_word)


def _qualifiers(cls: type[GpuError]) -> list[str]:
    library = LIBRARIES[cls.library or ""]
    types = [each if isinstance(each, str) else each.__name__ for each in library.status_types]
    return [library.name, *(name for name in types if not re.search(r"(?:^|::|\.)Status$", name))]


def _is_qualified(line: str, start: int, cls: type[GpuError]) -> bool:
    """Whether it stands as in "PoolStatus.FULL", "pool::Status::FULL" or "pool error 3: FULL"."""
    library, *types = map(re.escape, _qualifiers(cls))
    scope = "|".join([rf"{library}(?:::|\.)\w{{1,40}}", *types])
    phrase = rf"{library}\b[\w ]{{0,30}}{_COMPLAINT}(?:\W{{1,4}}(?:with|status|code|\d+)){{0,3}}"
    pattern = re.compile(rf"(?ai)\b(?:(?:{scope})(?:::|\.)|{phrase}\W{{1,4}})$")
    return pattern.search(line, max(start - _REACH, 0), start) is not None
