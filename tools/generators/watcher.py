"""The watcher's list of functions, with how much of the stack it must pass on to each."""

import re
import textwrap
from collections import defaultdict
from importlib import import_module

from enforce._lint.functions import status_types
from enforce._watch.functions import LIBRARIES, call_name
from generators.simulator.api import Api
from generators.simulator.headers import Headers

# cpp/src/watcher/entries.cpp has an entry for each of these numbers of words.
WIDTHS = (6, 20, 48)
# Another release than ours may give a function more parameters.
_SPARE_WORDS = 2

_APIS = {
    "cuda": "cuda_runtime",
    "cuda_driver": "cuda_driver",
    "hip": "hip_runtime",
    "cublas": "cublas",
    "cudnn": "cudnn",
    "nccl": "nccl",
}
# `lint` has read more releases, and the headers that are not installed here. Its names for cuBLAS
# are macros, which the library's first API has as functions that give no status.
_FROM_LINT = {
    "cudaError_t": "cuda",
    "CUresult": "cuda_driver",
    "hipError_t": "hip",
    "cudnnStatus_t": "cudnn",
    "ncclResult_t": "nccl",
    "rocblas_status": "rocblas",
    "miopenStatus_t": "miopen",
}
# What compilers generate calls these. CUDA's crt/ headers and clang's source declare them.
_FOR_COMPILERS = {
    "cuda": {
        "__cudaGetKernel": 0,
        "__cudaLaunchKernel": 3,
        "__cudaLaunchKernel_ptsz": 3,
        "__cudaRegisterFunction": 4,
    },
    "hip": {"__hipRegisterFunction": 4},
}
_PRIVATE = re.compile("GetExportTable")
_DEFAULT_VALUE = re.compile(r"=[^,]*")
_NOTICE = """\
# Written by tools/generate_watcher.py from the vendors' headers. Do not edit.
# A line has a library, how many words of the stack its functions are passed, and their symbols.
"""


def function_list() -> str:
    lines = []
    for library in LIBRARIES:
        by_width = defaultdict(list)
        for symbol, width in sorted(_widths(library).items()):
            by_width[width].append(symbol)
        for width, symbols in sorted(by_width.items()):
            start = f"{library} {width} "
            lines += textwrap.wrap(
                " ".join(symbols), 100, initial_indent=start, subsequent_indent=start
            )
    return _NOTICE + "\n".join(lines) + "\n"


def _widths(library: str) -> dict[str, int]:
    symbols = {name for name, status in status_types().items() if _FROM_LINT.get(status) == library}
    measured = list(_FOR_COMPILERS.get(library, {}).items())
    if library in _APIS:
        api: Api = import_module(f"generators.simulator.apis.{_APIS[library]}").API
        for folders in api.releases.values():
            headers = Headers(api, folders)
            symbols |= headers.functions()
            measured += _stack_words(headers)
    # cuGetProcAddress gives any version of a function for one name.
    needs: dict[str, int] = {}
    for symbol, words in measured:
        needs[call_name(symbol)] = max(words + _SPARE_WORDS, needs.get(call_name(symbol), 0))
    return {
        symbol: min(each for each in WIDTHS if each >= needs.get(call_name(symbol), WIDTHS[-1]))
        for symbol in symbols | _FOR_COMPILERS.get(library, {}).keys()
        if not _PRIVATE.search(symbol)
    }


def _stack_words(headers: Headers) -> list[tuple[str, int]]:
    declared = sorted(headers.parameters())
    answers = headers.ask(
        f"print_stack_words(static_cast<void (*)({_DEFAULT_VALUE.sub('', parameters)})>(nullptr))"
        for _, parameters in declared
    )
    return [(name, int(words)) for (name, _), words in zip(declared, answers, strict=True)]
