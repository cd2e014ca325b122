"""Recognising the status enums of cuda-python and hip-python, without importing either."""

import sys
from functools import lru_cache

from enforce._catalog.libraries import LIBRARIES, Library

_BY_TYPE_NAME = {
    name: library
    for library in LIBRARIES.values()
    if library.name != "rccl"
    for name in library.type_names
}
_AMD_PACKAGES = ("hip", "rocm")
# hip-python-interop gives CUDA's type names to enums that hold HIP's values.
_INTEROP = {"cuda": "hip", "cuda_driver": "hip", "nvrtc": "hiprtc"}


@lru_cache(maxsize=256)
def library_of_type(cls: type) -> Library | None:
    """The library whose statuses have this type, if any."""
    library = _BY_TYPE_NAME.get(cls.__name__)
    if library is None or not issubclass(cls, int):
        return None
    if library.name == "nccl" and cls.__module__.partition(".")[0] in _AMD_PACKAGES:
        return LIBRARIES["rccl"]
    if library.name in _INTEROP and getattr(sys.modules.get(cls.__module__), "HIP_PYTHON", False):
        return LIBRARIES[_INTEROP[library.name]]
    return library
