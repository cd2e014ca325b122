"""NVML."""

from generators.simulator.api import Api


def _describe(code: int) -> str:
    # No package has the library itself, but NVIDIA's binding has its texts.
    import pynvml

    return str(pynvml.NVMLError._errcode_to_string.get(code, "Unknown Error"))


API = Api(
    headers=["nvml.h"],
    variants=["-DNVML_NO_UNVERSIONED_FUNC_DEFS"],
    status_type="nvmlReturn_t",
    function_names=r"nvml[A-Z]\w+",
    structures={
        "nvmlMemory_t": "total free used",
        "nvmlMemory_v2_t": "version total free used",
        "nvmlPciInfo_t": "busIdLegacy bus busId",
        "nvmlProcessInfo_t": "pid usedGpuMemory gpuInstanceId computeInstanceId",
        "nvmlProcessInfo_v1_t": "pid usedGpuMemory",
    },
    describe=_describe,
)
