"""C++ names, as a linker spells them and as people do."""

import ctypes
import re
from functools import cache
from typing import Any

_MANGLED = re.compile(r"_Z\w{1,4000}")


@cache
def _demangler() -> tuple[Any, Any]:
    # Our native module has loaded the C++ library already.
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    return demangle, ctypes.CDLL(None).free


def demangled(name: str) -> str:
    mangled = _MANGLED.fullmatch(name.removesuffix(".kd"))
    if mangled is None:
        return name
    demangle, free = _demangler()
    result = ctypes.c_void_p(demangle(mangled[0].encode(), None, None, None))
    if not result:
        return name
    try:
        return ctypes.string_at(result).decode(errors="replace")
    finally:
        free(result)
