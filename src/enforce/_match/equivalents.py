"""The same status in another library."""

import re
from functools import cache

from enforce._base.taxonomy import Kind
from enforce._catalog.registry import LIBRARIES, entry_of, table
from enforce._errors import GpuError, compose
from enforce._match.matches import Match, Sign, meaning_of

# What each NVIDIA library is called on AMD.
ON_AMD = {
    name: each.name for each in list(LIBRARIES.values()) for name in each.facts.counterpart_of
}

_AMD_WORD = r"(?ai)\b(?:hip(?![a-z])|(?-i:hip[A-Z])|hipblas|rocm|rccl|miopen|rocblas|amdgpu)"


def _origin(cls: type[GpuError]) -> type[GpuError]:
    same = entry_of(cls).same_as
    return cls if same is None else _origin(same)


@cache
def _by_origin(library: str) -> dict[type[GpuError], type[GpuError]]:
    return {_origin(cls): cls for cls in reversed(list(table(library).classes))}


def equivalent(cls: type[GpuError], library: str) -> type[GpuError] | None:
    return cls if cls.library == library else _by_origin(library).get(_origin(cls))


def on_other_vendor(cls: type[GpuError]) -> list[type[GpuError]]:
    pairs = [*ON_AMD.items(), ("cublas", "rocblas")]
    others = [b if a == cls.library else a for a, b in pairs if cls.library in (a, b)]
    found = (equivalent(cls, library) or _only_one_of_its_kind(cls, library) for library in others)
    return list(filter(None, found))


def _only_one_of_its_kind(cls: type[GpuError], library: str) -> type[GpuError] | None:
    # These kinds are narrow enough for one status to stand for another.
    if cls.kind not in (Kind.out_of_memory, Kind.arch_mismatch, Kind.not_initialized):
        return None
    alike = [each for each in list(table(library).classes) if each.kind is cls.kind]
    return alike[0] if len(alike) == 1 else None


def mentions_amd(line: str) -> bool:
    return re.search(_AMD_WORD, line) is not None


def as_on_amd(match: Match) -> Match:
    """The match as it is meant by a build for ROCm, which keeps the words of the one for CUDA."""
    meaning = match.meaning
    if match.is_own_message or match.is_by_a_users_rule:
        return match
    if meaning.library not in ON_AMD or meaning.code is None:
        summary = meaning.summary and meaning.summary.replace("CUDA out of", "HIP out of")
        library = ON_AMD.get(meaning.library or "", meaning.library)
        return match._replace(meaning=meaning._replace(summary=summary, library=library))
    library, cls = ON_AMD[meaning.library], table(meaning.library).by_code.get(meaning.code)
    namesake = table(library).by_name.get(str(meaning.status_name).lower())
    same = equivalent(cls, library) if cls else None
    twin = (namesake or same) if match.sign is Sign.status_name else (same or namesake)
    if twin is None:
        return match
    on_amd = meaning_of(compose(twin))
    if meaning.rule:  # it has more to say than its status has
        on_amd = meaning._replace(library=library, status_name=twin.status_name, code=twin.code)
    return match._replace(meaning=on_amd, one_of=())
