"""Add what the vendors' to-string functions say to the match keys of `classify`.

    python tools/collect_descriptions.py cuda=/path/to/libcudart.so.13 nvml=libnvidia-ml.so.1

Wordings change between releases and old logs keep the old ones, so nothing is ever removed. The
driver and NVML answer only on a machine that has them.
"""

import ctypes
import json
import re
import sys
from pathlib import Path

from enforce._catalog.registry import table

DESCRIPTIONS = Path(__file__).parents[1] / "src/enforce/_match/data/descriptions.json"
FUNCTIONS = {
    "cuda": "cudaGetErrorString",
    "cuda_driver": "cuGetErrorString",
    "cublas": "cublasGetStatusString",
    "cusparse": "cusparseGetErrorString",
    "nccl": "ncclGetErrorString",
    "nvml": "nvmlErrorString",
    "hip": "hipGetErrorString",
    "hsa": "hsa_status_string",
}
# The others return the text. cuDNN, cuTENSOR and NVRTC are left out, since they give only the name.
WITH_AN_OUTPUT_ARGUMENT = ("cuda_driver", "hsa")
LONGEST_KEY = 80


def describe(library: str, path: str, code: int) -> str:
    function = getattr(ctypes.CDLL(path), FUNCTIONS[library])
    text = ctypes.c_char_p()
    if library in WITH_AN_OUTPUT_ARGUMENT:
        function(code, ctypes.byref(text))
    else:
        function.restype = ctypes.c_char_p
        text.value = function(code)
    return (text.value or b"").decode()


def match_key(description: str) -> str:
    """The first clause, since logs often cut what follows it."""
    words = re.sub(r"^[A-Z_]+: ", "", description)  # HSA puts the status's name first
    clause = re.split(r" \(| - |\. |\.$|\n", words)[0].strip().lower()
    return clause if len(clause) <= LONGEST_KEY else clause[:LONGEST_KEY].rpartition(" ")[0]


def main(arguments: list[str]) -> None:
    known: dict[str, dict[str, int]] = json.loads(DESCRIPTIONS.read_text(encoding="utf-8"))
    for library, _, path in (argument.partition("=") for argument in arguments):
        for_no_status = match_key(describe(library, path, 123456))
        for code, cls in table(library).by_code.items():
            key = match_key(describe(library, path, code))
            says_something = key != for_no_status or "unknown" in str(cls.status_name).lower()
            if " " in key and says_something:
                known.setdefault(library, {}).setdefault(key, code)
    DESCRIPTIONS.write_text(json.dumps(known, indent=1, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
