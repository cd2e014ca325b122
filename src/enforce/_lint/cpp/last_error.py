"""Where a project looks at the runtime's last error, or may."""

import re
from collections.abc import Iterator

from enforce._lint.cpp.bodies import end_of_body
from enforce._lint.cpp.callers import Callers
from enforce._lint.cpp.lexer import WORD, arguments_at, blank, places_of_words
from enforce._lint.cpp.outline import Definition, Outline
from enforce._lint.cpp.project import Project
from enforce._lint.functions import LAST_ERROR, status_type_names, status_types

# The call itself is the last group.
CLEAR = re.compile(
    r"(?:[;{})]|[^:]:|\belse|\A|\bstatic_cast<void>\s*\(|(?:ignore|unused|\b_)\s*=)\s*+(?:::)?"
    r"((?:cuda|hip|gpu)\w*GetLastError)\s*\(\s*\)(?=[\s)]*;)"
)

# CUB's two give the last error in place of a success.
_LOOKS = LAST_ERROR | {"ENFORCE_LAUNCH_SUCCESS", "CubDebug", "CubDebugExit"}
_DEEPEST_LOOK = 5  # macros and functions around the call
_ON_FAILURE = re.compile(r"\bif\s*\([^;{|]*(!=\s*\w+Success|Success\s*!=)[^;{|]*\{")
_CHECK = re.compile(r"(?i:check|assert|verify|ensure|throw|error)|[Cc]hk|CHK|Err|ERR|(^|_)err")
_OF_THE_GPU = re.compile(
    r"cuda|hip|gpu|kernel|launch|last|sync|(check|chk).*err|err.*(check|chk)", re.IGNORECASE
)
_NOT_A_CHECK = re.compile(
    r"(cuda|hip|cu|nvrtc|nccl)(Get)?Error(Name|String|_t)?|(cuda|hip)Error[A-Z]\w*"
    r"|[a-z_]*err(or)?s?|ENFORCE\w*"
)
_TEMPLATE_ARGUMENTS = re.compile(r"\s*+<[^<>;]*>|")
_ALONE = re.compile(r"\s*+(;|\Z)")
_STARTS_A_STATEMENT = re.compile(r"(\A|[;{})]|[^:]:|\belse|\bdo)\s*\Z")
_DECLARED_OR_SET = re.compile(r"\b(\w++)(?:\s*+=\s*+(?:::)?(\w++)\s*\(|[\s&]++(\w++)\s*+[=;,)])")


def _on_success(body: str) -> str:
    """Without its clears, and the blocks that run only after a failure."""
    body = CLEAR.sub(blank, body) if "GetLastError" in body else body
    for block in _ON_FAILURE.finditer(body):
        end = end_of_body(body, block.end(), len(body)) or len(body)
        body = body[: block.end()] + " " * (end - block.end()) + body[end:]
    return body


def _is_named_like_a_check(name: str) -> bool:
    return bool(_CHECK.search(name)) and not (
        name in status_types() or _NOT_A_CHECK.fullmatch(name)
    )


def _status_variables(project: Project, outline: Outline) -> set[str]:
    return {
        declared or first
        for first, called, declared in _DECLARED_OR_SET.findall(outline.code)
        if called in status_types() or (declared and first in status_type_names())
    }


class LastError:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lookers: set[Definition] = set()
        self._names: set[str] = set()  # theirs
        self._shared: dict[str, bool] = {}
        self._last_looks: dict[Definition, int] = {}
        self._callers = Callers(project, self._looks_after)
        names = set(_LOOKS)
        for _ in range(_DEEPEST_LOOK):
            found = {user for name in names for user in self._calling(name)} - self._lookers
            self._lookers |= found
            self._names |= {each.name for each in found} - {"main"}
            # Were any function to pass a look on, nearly all of a project would be one.
            names = {each.name for each in found if each.macro or _CHECK.search(each.name)}
            self._shared.clear()

    def _calling(self, name: str) -> Iterator[Definition]:
        for outline in self._project.outlines_with(name):
            if self._is_look(name, outline):
                users = outline.users.get(name, ())
                yield from (each for each in users if name in _on_success(each.body))

    def _is_look(self, name: str, seen_from: Outline) -> bool:
        if name not in self._names:
            return name in _LOOKS
        if own := seen_from.macros.get(name) or seen_from.functions.get(name):
            return name in _LOOKS or not self._lookers.isdisjoint(own)
        if name not in self._shared:
            # A name as common as `run` does not become a look by one definition among many.
            votes = [each in self._lookers for each in self._project.definitions(name)]
            is_macro = bool(self._project.macros(name))
            self._shared[name] = any(votes) and (is_macro or 2 * sum(votes) >= len(votes))
        return name in _LOOKS or self._shared[name]

    def looks_in(self, code: str, words: dict[str, list[int]], outline: Outline) -> list[int]:
        places = {at for word in words if self._is_look(word, outline) for at in words[word]}
        if any(each.endswith("GetLastError") for each in words):
            places -= {each.start(1) for each in CLEAR.finditer(code)}
        return sorted(places.union(self.unknown_checks_in(code, words, outline)))

    def unknown_checks_in(
        self, code: str, words: dict[str, list[int]], outline: Outline, depth: int = 0
    ) -> Iterator[int]:
        """Uses of what is named like a check and is given no status: it must find its own."""
        for name in filter(_is_named_like_a_check, words):
            places = [at for at in words[name] if self._finds_its_own(name, code, at, outline)]
            if places and self._is_unknown(name, outline, depth):
                yield from places

    def _is_unknown(self, name: str, seen_from: Outline, depth: int) -> bool:
        """Whether the project does not define it, or only by another such check."""
        definitions = self._project.definitions(name, seen_from)[:_DEEPEST_LOOK]
        return not definitions or (
            depth < 2
            and any(
                at >= 0
                for each in definitions
                for at in self.unknown_checks_in(
                    each.body, places_of_words(each.body), each.outline, depth + 1
                )
            )
        )

    def _finds_its_own(self, name: str, code: str, at: int, outline: Outline) -> bool:
        end = at + len(name)
        if _ALONE.match(code, end):
            return bool(_STARTS_A_STATEMENT.search(code[max(at - 200, 0) : at]))
        skipped = _TEMPLATE_ARGUMENTS.match(code, end)
        is_of_the_gpu = bool(_OF_THE_GPU.search(name))
        if not (is_of_the_gpu or name.isupper()):
            return False
        arguments = arguments_at(code, skipped.end() if skipped else end)
        given = code[arguments[0][0] : arguments[-1][1]] if arguments else None
        if given is None or not given.strip():
            return given is not None
        return is_of_the_gpu and not any(self._is_status(w, outline) for w in WORD.findall(given))

    def _is_status(self, word: str, outline: Outline) -> bool:
        return (
            word in status_types()
            or word in self._project.once(_status_variables, outline)
            or not status_types().keys().isdisjoint(self._project.expansion(word, outline))
        )

    def is_seen_by_a_caller(self, function: Definition | None) -> bool:
        return function is not None and self._callers.any_passes(function)

    def _looks_after(self, caller: Definition, at: int) -> bool:
        if caller not in self._last_looks:
            looks = self.looks_in(caller.body, places_of_words(caller.body), caller.outline)
            self._last_looks[caller] = max(looks, default=-1)
        return at < self._last_looks[caller]
