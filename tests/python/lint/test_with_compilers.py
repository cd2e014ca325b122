"""The linter beside real headers and compilers: its list is theirs, and its fixes build."""

import json
import re
from pathlib import Path

import pytest

from collect_functions import collect
from enforce._lint.functions import can_be_wrapped, status_types
from support.compilers import NVIDIA_HEADERS, cxx, find_tool, hipcc, link_nvidia, nvcc
from support.processes import run
from support.vendors import NVIDIA_INCLUDES, amd_header, nvidia_header

pytestmark = pytest.mark.slow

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


@pytest.mark.parametrize("runtime", ["cuda", "hip"])
def test_fixed_code_compiles(fixed, command, runtime):
    text = UNCHECKED
    if runtime == "hip":
        text = text.replace("cuda", "hip").replace("<hip_", "<hip/hip_")
    name = "sample.hip" if runtime == "hip" else "sample.cu"
    assert fixed(text, name).count("ENFORCE_") == 9
    assert command.out == ""
    (hipcc if runtime == "hip" else nvcc)("-c", name)


def test_the_headers_take_each_of_nvidias_statuses_that_is_wrapped():
    headers = (
        "cuda_runtime_api cuda nvrtc nvJitLink cublas_v2 cudnn cufft curand cusolverDn cusparse "
        "cudss cufile cupti_result nppdefs nvjpeg nccl nvml"
    )
    includes = [f"#include <{nvidia_header(f'{each}.h')}>" for each in headers.split()]
    wrapped = {status for name, status in status_types().items() if can_be_wrapped(name)}
    assert {"cudaError_t", "CUfileError_t", "NppStatus", "hipError_t"} <= wrapped
    checks = [
        f"{status} check({status} s) {{ ENFORCE_GPU_SUCCESS(s); ENFORCE_GPU_WARN(s); "
        "ENFORCE_GPU_RETURN_IF_ERROR(s); return s; }"
        for status in sorted(wrapped)
        if status.lower().startswith(("cu", "n")) and status != "cutensorStatus_t"
    ]
    Path("all.cpp").write_text("\n".join([*includes, "#include <enforce/gpu.hpp>", *checks]))
    cxx("-fsyntax-only", "-w", *NVIDIA_HEADERS, "all.cpp")


def test_fixed_code_reports_a_failure_of_the_real_runtime(fixed):
    fixed("#include <cuda_runtime_api.h>\nint main() { cudaRuntimeGetVersion(nullptr); }", "a.cpp")
    cxx(*NVIDIA_HEADERS, "a.cpp", *link_nvidia("cudart"), "-o", "a")
    assert "cudaErrorInvalidValue" in run("./a", returncode=-6).stderr
