"""The linter beside real headers and compilers: its list is theirs, and its fixes build."""

import json
import re
from pathlib import Path

import pytest

from collect_functions import collect
from enforce._lint.functions import CUB_FUNCTION, library_of, status_types
from support.compilers import (
    INCLUDE,
    NVIDIA_HEADERS,
    WARNINGS,
    cxx,
    find_tool,
    hipcc,
    link_nvidia,
    nvcc,
)
from support.processes import run
from support.vendors import NVIDIA_INCLUDES, amd_header, nvidia_header

UNCHECKED = """\
#include <cuda_runtime.h>

template <class T, int N>
__global__ void fill(T* data) { data[threadIdx.x] = N; }

struct Buffer {
  Buffer() { cudaMalloc(&data, 64); }
  ~Buffer() {
    fill<float, 0><<<1, 1>>>(data);
    cudaFree(data);
  }
  float* data = nullptr;
};

cudaError_t clear(float* data) {
  cudaMemset(data, 0, 64);
  fill<float, 0><<<1, 1>>>(data);
  return cudaSuccess;
}

void run(int n, cudaStream_t stream) {
  Buffer buffer;
  if (n) fill<float, 1><<<1, 16, 0, stream>>>(buffer.data);
  else cudaStreamSynchronize(stream);
  switch (n) {
    case 1: cudaSetDevice(0); break;
    default: break;
  }
  cudaError_t status = cudaDeviceSynchronize();
}
"""


def test_the_list_holds_what_the_installed_headers_declare():
    nvidia_header("cublas_v2.h")
    declared = collect([*NVIDIA_INCLUDES, amd_header("hip/hip_runtime.h").parent])
    assert {"cudaMalloc", "cuMemAlloc", "cublasSgemm", "hipMalloc"} <= declared.keys()
    assert declared.items() <= status_types().items(), "run tools/collect_functions.py"


@pytest.mark.full
def test_it_agrees_with_clang_tidy_on_every_function_of_the_runtime(command):
    header = nvidia_header("cuda_runtime_api.h")
    code = cxx("-E", "-P", *NVIDIA_HEADERS, "-xc++", header).stdout
    lines = ["#include <cuda_runtime_api.h>"]
    for name, parameters in dict(re.findall(r"\b(cuda\w+)\(([^()]*)\);", code)).items():
        declared = re.sub(r"=[^,]*|^void$", "", " ".join(parameters.split()))
        arguments = ", ".join(re.findall(r"(\w+) *(?:,|$)", declared))
        lines.append(f"void call_{name}({declared}) {{ {name}({arguments}); }}")
    Path("all.cpp").write_text("\n".join(lines))
    check = "bugprone-unused-return-value"
    settings = {
        "Checks": f"-*,{check}",
        "CheckOptions": {f"{check}.CheckedReturnTypes": "cudaError"},
    }
    tidy = [find_tool("clang-tidy"), "--config", json.dumps(settings), "all.cpp"]
    printed = run(*tidy, "--", "-w", *NVIDIA_HEADERS).stdout
    theirs = {int(each) for each in re.findall(r"all.cpp:(\d+):\d+: warning", printed)}
    ours = {each["line"] for each in command.json("lint", "all.cpp", code=1)["findings"]}
    assert 250 < len(theirs) < len(lines) - 1
    assert ours == theirs


def test_each_of_cubs_device_wide_functions_returns_a_status():
    folder = nvidia_header("cccl/cub/device")
    found = set()
    for header in folder.glob("device_*.cuh"):
        code = re.sub(r"//.*|(?s:/\*.*?\*/)", "", header.read_text())
        for name, members in re.findall(r"^struct (Device\w+)\n\{(.*?)^\};", code, re.M | re.S):
            public = re.sub(r"(?s)private:.*?(public:|\Z)", "", members)
            for returned, function in re.findall(r"\bstatic\b([^;{}()=]*?)\b(\w+)\(", public):
                if CUB_FUNCTION.fullmatch(f"cub::{name}::{function}"):
                    found.add((f"{name}::{function}", "cudaError_t" in returned))
    assert ("DeviceReduce::Sum", True) in found
    assert [name for name, gives_a_status in found if not gives_a_status] == []


@pytest.mark.full
@pytest.mark.parametrize("runtime", ["cuda", "hip"])
def test_code_compiles_after_both_sorts_of_fix(fixed, command, runtime):
    text = UNCHECKED
    if runtime == "hip":
        text = text.replace("cuda", "hip").replace("<hip_", "<hip/hip_")
    name = "sample.hip" if runtime == "hip" else "sample.cu"
    text = fixed(fixed(text, name, "--check-with", "ENFORCE_GPU_SUCCESS"), name)
    assert (text.count("_SUCCESS("), text.count("ENFORCE_OR_LOG(")) == (5, 4)
    assert command.out == ""
    (hipcc if runtime == "hip" else nvcc)("-c", name)


@pytest.mark.parametrize(("name", "standard"), [("a.c", "c99"), ("a.cpp", "c++11")])
def test_a_fixed_file_builds_in_an_old_language_and_without_its_gpu_part(fixed, name, standard):
    text = """
        #include <stdio.h>
        void first(void) {
        #ifdef GPU
          puts("no call");
        #endif
        }
        #ifdef GPU
        #include <cuda_runtime_api.h>
        #endif
        int main(void) {
        #if !defined(GPU)
        #elif CUDART_VERSION > 9000
          cudaRuntimeGetVersion(NULL);
        #endif
          return 0;
        }
    """
    fixed(text, name)
    build = [find_tool("cc"), f"-std={standard}", *WARNINGS, name, "-o", "a"]
    run(*build)  # with neither CUDA's headers nor ours
    run(*build, "-DGPU", f"-I{INCLUDE}", *NVIDIA_HEADERS, *link_nvidia("cudart"))
    assert "cudaErrorInvalidValue" in run("./a").stderr


@pytest.mark.full
def test_the_headers_take_each_of_nvidias_statuses_that_is_wrapped():
    headers = (
        "cuda_runtime_api cuda nvrtc nvJitLink cublas_v2 cudnn cufft curand cusolverDn cusparse "
        "cudss cufile cupti_result nppdefs nvjpeg nccl nvml"
    )
    includes = [f"#include <{nvidia_header(f'{each}.h')}>" for each in headers.split()]
    libraries = {status: library_of(name) for name, status in status_types().items()}
    assert (libraries["CUfileError_t"], libraries["hipError_t"]) == ("cufile", "hip")
    checks = [
        f"{status} check({status} s) {{ ENFORCE_GPU_SUCCESS(s); ENFORCE_OR_ABORT({library}, s); "
        f"return ENFORCE_OR_LOG({library}, s); }}"
        for status, library in libraries.items()
        if library and status.lower().startswith(("cu", "n")) and library != "cutensor"
    ]
    ours = ["#include <enforce/gpu.hpp>", "#include <enforce/enforce.h>"]
    Path("all.cpp").write_text("\n".join([*includes, *ours, *checks]))
    cxx("-fsyntax-only", "-w", *NVIDIA_HEADERS, "all.cpp")
