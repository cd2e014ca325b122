"""The same status in another library."""

import re
from functools import cache

from enforce._base.taxonomy import Kind
from enforce._catalog.registry import LIBRARIES, entry_of, is_collective, table
from enforce._errors import GpuError
from enforce._match.matches import Directness, Match, meaning_of_status

# What each NVIDIA library is called on AMD.
ON_AMD = {name: each.name for each in LIBRARIES.values() for name in each.facts.counterpart_of}

_AMD_WORD = r"(?ai)\b(?:hip(?![a-z])|(?-i:hip[A-Z])|hipblas|rocm|rccl|miopen|rocblas|amdgpu)"


def _origin(cls: type[GpuError]) -> type[GpuError]:
    same = entry_of(cls).same_as
    return cls if same is None else _origin(same)


@cache
def _by_origin(library: str) -> dict[type[GpuError], type[GpuError]]:
    return {_origin(cls): cls for cls in reversed(table(library).classes)}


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
    alike = [each for each in table(library).classes if each.kind is cls.kind]
    return alike[0] if len(alike) == 1 else None


def mentions_amd(line: str) -> bool:
    return re.search(_AMD_WORD, line) is not None


def _as_on_amd(report: Match) -> Match:
    """The report as it is meant by a build for ROCm, which keeps the words of the one for CUDA."""
    meaning = report.meaning
    if report.directness >= Directness.OWN_MESSAGE:
        return report
    if meaning.kind is Kind.out_of_memory and meaning.summary == "CUDA out of memory.":
        meaning = meaning._replace(summary="HIP out of memory.")
    library = ON_AMD.get(meaning.library or "")
    if library is None or meaning.library is None:
        return report._replace(meaning=meaning)
    if meaning.code is None:
        return report._replace(meaning=meaning._replace(library=library))
    cls = table(meaning.library).by_code.get(meaning.code)
    twin = cls and (
        equivalent(cls, library) or table(library).by_name.get(str(cls.status_name).lower())
    )
    if twin is None or (
        report.directness is Directness.NAME and twin.status_name != meaning.status_name
    ):
        return report
    return report._replace(meaning=meaning_of_status(twin)._replace(rule=meaning.rule))


def with_platform(report: Match, line: str) -> Match:
    """Rules and NCCL's statuses serve both vendors, so the rest of the line tells which it is."""
    is_shared = report.directness is Directness.WORDING or is_collective(report.meaning.library)
    return _as_on_amd(report) if is_shared and mentions_amd(line) else report
