"""The functions that the watcher sees, by the names that programs are written with."""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

LIST = Path(__file__).with_name("functions.txt")
LIBRARIES = ("cuda", "cuda_driver", "hip", "cublas", "cudnn", "nccl", "rocblas", "miopen")

# What headers and compilers add to a name. In cuDNN, programs spell the version out themselves.
_ADDED = re.compile(r"^__|(?:_v[2-5]|R0[06]00)(?=_|$)|_(?:ptsz|ptds|spt)$")
_LONGEST_NAME = 200


class Function(NamedTuple):
    name: str
    library: str
    symbols: list[str]


def call_name(symbol: str) -> str:
    """Such as cuMemcpyHtoD, for cuMemcpyHtoD_v2_ptds."""
    return symbol if symbol.startswith("cudnn") else _ADDED.sub("", symbol)


def find_function(name: str) -> Function:
    """By its name or a symbol, in any letter case. Raises ValueError, with the nearest name."""
    functions = _functions()
    key = name.strip()[:_LONGEST_NAME].lower()
    if found := functions.get(key) or functions.get(call_name(key)):
        return found
    nearest = [functions[each].name for each in get_close_matches(key, functions, n=1)]
    advice = f": did you mean {nearest[0]}?" if nearest else ""
    raise ValueError(f"no call that enforce watches is named {name[:_LONGEST_NAME]!r}{advice}")


@cache
def _functions() -> dict[str, Function]:
    functions: dict[str, Function] = {}
    for line in LIST.read_text("ascii").splitlines():
        library, _, *symbols = line.split()
        for symbol in symbols if library != "#" else []:
            name = call_name(symbol)
            functions.setdefault(name.lower(), Function(name, library, [])).symbols.append(symbol)
    # In C++, the header turns one into the other unless the pointer is a void**.
    functions["cudamallochost"].symbols.append("cudaHostAlloc")
    return functions
