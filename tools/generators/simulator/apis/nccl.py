"""NCCL."""

import ctypes

from generators.simulator.api import WHEELS, Api


def _describe(code: int) -> str:
    describe = ctypes.CDLL(str(WHEELS / "nccl/lib/libnccl.so.2")).ncclGetErrorString
    describe.restype = ctypes.c_char_p
    return str(describe(code).decode())


API = Api(
    # Its builds for CUDA 12 and 13 have one interface.
    releases={"v2": sorted(WHEELS.glob("*/include"))},
    headers=["nccl.h"],
    other_headers=["nccl_device/host.h"],
    status_type="ncclResult_t",
    function_names=r"nccl[A-Z]\w+",
    structures={"ncclConfig_t": "blocking", "ncclUniqueId": "internal"},
    describe=_describe,
)
