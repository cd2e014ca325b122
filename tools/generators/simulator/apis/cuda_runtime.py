"""CUDA's runtime."""

import ctypes

from generators.simulator.api import WHEELS, Api


def _describe(code: int) -> str:
    describe = ctypes.CDLL(str(WHEELS / "cu13/lib/libcudart.so.13")).cudaGetErrorString
    describe.restype = ctypes.c_char_p
    return str(describe(code).decode())


API = Api(
    headers=["cuda_runtime_api.h"],
    other_headers=["cuda_egl_interop.h", "cuda_gl_interop.h", "cuda_vdpau_interop.h"],
    variants=["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"],
    status_type="cudaError_t",
    function_names=r"cuda[A-Z]\w+",
    structures={
        "cudaChannelFormatDesc": "x y z w f",
        "cudaDeviceProp": """
            name uuid totalGlobalMem maxThreadsDim maxGridSize major minor warpSize
            multiProcessorCount maxThreadsPerBlock maxThreadsPerMultiProcessor
            maxBlocksPerMultiProcessor sharedMemPerBlock sharedMemPerBlockOptin
            sharedMemPerMultiprocessor reservedSharedMemPerBlock regsPerBlock regsPerMultiprocessor
            totalConstMem memPitch textureAlignment l2CacheSize memoryBusWidth pciBusID
            asyncEngineCount canMapHostMemory canUseHostPointerForRegisteredMem concurrentKernels
            concurrentManagedAccess cooperativeLaunch hostRegisterSupported managedMemory
            memoryPoolsSupported
            streamPrioritiesSupported unifiedAddressing
        """,
        "cudaFuncAttributes": """
            maxThreadsPerBlock numRegs ptxVersion binaryVersion maxDynamicSharedSizeBytes
        """,
        "cudaLaunchConfig_t": """
            gridDim.x gridDim.y gridDim.z blockDim.x blockDim.y blockDim.z dynamicSmemBytes stream
        """,
        "cudaPointerAttributes": "type device devicePointer hostPointer",
    },
    describe=_describe,
)
