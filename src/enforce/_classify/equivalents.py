"""The same status in another library."""

from functools import cache

from enforce._base.taxonomy import Kind
from enforce._catalog.registry import LIBRARIES, entry_of, table
from enforce._errors import GpuError

# What each NVIDIA library is called on AMD.
ON_AMD = {name: each.name for each in LIBRARIES.values() for name in each.facts.counterpart_of}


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
