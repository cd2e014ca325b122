"""HIP's runtime. Its newest headers also declare the layout that ROCm 5 used."""

import json
import sys
from pathlib import Path

from generators.simulator.api import Api

# Triton, which comes with PyTorch's CUDA build, carries ROCm 7's headers.
_HEADERS = sorted(Path(sys.prefix).glob("torch-cuda/lib/*/*/triton/backends/amd/include"))
# ROCm 5, which Debian has, gives only a status's name. These are a later release's, in lower case.
_DESCRIPTIONS = Path(__file__).parents[4] / "src/enforce/_match/data/descriptions.json"

_IN_BOTH_LAYOUTS = """
    name gcnArchName totalGlobalMem major minor pciBusID warpSize multiProcessorCount
    maxThreadsPerMultiProcessor maxThreadsPerBlock maxThreadsDim maxGridSize sharedMemPerBlock
    maxSharedMemoryPerMultiProcessor totalConstMem memPitch regsPerBlock l2CacheSize clockRate
    memoryClockRate memoryBusWidth canMapHostMemory concurrentKernels cooperativeLaunch
    managedMemory concurrentManagedAccess
"""


def _describe(code: int) -> str:
    texts = {each: text for text, each in json.loads(_DESCRIPTIONS.read_text())["hip"].items()}
    return str({0: "no error", **texts}.get(code, "unknown error")).replace("rocm", "ROCm")


API = Api(
    releases={"v7": _HEADERS},
    headers=["hip/hip_runtime_api.h", "hip/hip_deprecated.h", "hip/hip_version.h"],
    # Debian's are ROCm 5's, which has functions that have since been renamed or removed.
    other_headers=[
        "hip/amd_detail/amd_hip_gl_interop.h",
        "/usr/include/hip/hip_ext.h",
        "/usr/include/hip/hip_runtime_api.h",
    ],
    flags=["-D__HIP_PLATFORM_AMD__"],
    status_type="hipError_t",
    function_names=r"hip[A-Z]\w+",
    structures={
        "hipChannelFormatDesc": "x y z w f",
        "hipDeviceProp_tR0000": _IN_BOTH_LAYOUTS,
        "hipDeviceProp_tR0600": f"""{_IN_BOTH_LAYOUTS}
            uuid sharedMemPerBlockOptin sharedMemPerMultiprocessor regsPerMultiprocessor
            maxBlocksPerMultiProcessor unifiedAddressing hostRegisterSupported
            streamPrioritiesSupported
        """,
        "hipFuncAttributes": "maxThreadsPerBlock maxDynamicSharedSizeBytes",
        "hipPointerAttribute_t": "type device devicePointer hostPointer isManaged",
    },
    describe=_describe,
)
