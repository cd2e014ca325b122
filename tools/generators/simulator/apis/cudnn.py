"""cuDNN 9."""

import ctypes

from generators.simulator.api import WHEELS, Api, cuda_releases


def _describe(code: int) -> str:
    describe = ctypes.CDLL(str(WHEELS / "cudnn/lib/libcudnn.so.9")).cudnnGetErrorString
    describe.restype = ctypes.c_char_p
    return str(describe(code).decode())


API = Api(
    releases={"v9": cuda_releases()["v13"]},
    headers=["cudnn.h"],
    status_type="cudnnStatus_t",
    function_names=r"cudnn[A-Z]\w+",
    structures={
        "cudnnConvolutionFwdAlgoPerf_t": "determinism",
        "cudnnConvolutionBwdDataAlgoPerf_t": "determinism",
        "cudnnConvolutionBwdFilterAlgoPerf_t": "determinism",
        "cudnnFraction_t": "",
    },
    describe=_describe,
)
