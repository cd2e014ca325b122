"""Finding where a line says which library has failed."""

import string
from typing import NamedTuple

from enforce._match.keywords import Term, terms_of
from enforce._match.tables import compiled, data, expanded

_WORDS = data("sources.toml")


class Source(NamedTuple):
    start: int
    end: int
    library: str
    place: str | None  # as in data/sources.toml
    is_vague: bool


def terms() -> list[Term]:
    libraries = data("parts.toml")["library"].split("|")
    names = [keyword for name in libraries for keyword in (*_spelled_out(name), f"check_{name}")]
    phrases = [each.get("found_by", each["pattern"]) for each in _WORDS["source"]]
    (calls,) = terms_of(expanded("(?&driver_call)"))
    terms = [term for each in phrases if "(?&" not in each for term in terms_of(each)]
    return [[[*names, *calls[0]], [*_WORDS["failure_words"], "(): "]], *terms]


def _spelled_out(name: str) -> list[str]:
    """A short name with what may follow it, so that "cuda:0" and "NCCL INFO" cost nothing."""
    if len(name) > len("cuda"):
        return [name]
    words = [" " + letter for letter in string.ascii_lowercase.replace("i", "")]
    words += [" in" + letter for letter in string.ascii_lowercase.replace("f", "") + " "]
    after_a_space = [*words, " (", " :"] if name == "nccl" else [" "]
    return [name + each for each in (*string.ascii_lowercase, *"_-,)]", ": ", ". ", *after_a_space)]


def find_sources(line: str, lower: str) -> list[Source]:
    """In the order of their ends."""
    found: dict[int, Source] = {}
    taken: set[int] = set()
    for given in _WORDS["source"]:
        if not any(word in lower for word in given.get("needs", _WORDS["failure_words"])):
            continue
        for words in compiled(given["pattern"]).finditer(line):
            name = words[words.lastindex].lower() if words.lastindex else given["library"]
            library = _WORDS["spellings"].get(name, name)
            source = Source(*words.span(), library, given.get("place"), "is_vague" in given)
            if words.end() - 1 not in taken or "place" in given:
                found.setdefault(words.end(), source)
                taken.update(range(*words.span()))
    return [found[end] for end in sorted(found)]


def is_about_a_gpu_failure(line: str, lower: str) -> bool:
    has_failure_word = any(word in lower for word in _WORDS["failure_words"])
    return has_failure_word and compiled(_WORDS["gpu_word"]).search(line) is not None
