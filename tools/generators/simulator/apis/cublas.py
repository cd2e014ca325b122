"""cuBLAS and cuBLASLt, which share their statuses and their handles."""

import ctypes

from generators.simulator.api import WHEELS, Api, cuda_releases


def _describe(code: int) -> str:
    describe = ctypes.CDLL(str(WHEELS / "cu13/lib/libcublasLt.so.13")).cublasLtGetStatusString
    describe.restype = ctypes.c_char_p
    return str(describe(code).decode())


API = Api(
    releases={"v13": cuda_releases()["v13"]},
    headers=["cublas_v2.h", "cublasLt.h", "cublasXt.h"],
    status_type="cublasStatus_t",
    function_names=r"cublas[A-Z]\w+",
    structures={"cublasLtMatmulHeuristicResult_t": "wavesCount"},
    describe=_describe,
)
