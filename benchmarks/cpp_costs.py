"""What ENFORCE_GPU_SUCCESS adds to a program's code and to its build, beside its peers."""

import re
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

import enforce

SITE = Path(sysconfig.get_path("purelib"))
INCLUDES = [enforce.get_include(), *(SITE / f"{name}/include" for name in ("nvidia/cu13", "torch"))]
INCLUDES += [
    SITE / "nvidia/cu13/include/cccl",
    SITE / "librmm/include",
    SITE / "rapids_logger/include",
]
SITES = 400

PASTED_MACRO = """
#include <sstream>
#include <stdexcept>
#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) { \\
  std::ostringstream text; \\
  text << #call << " failed at " << __FILE__ << ":" << __LINE__ << ": " \\
       << cudaGetErrorString(status); \\
  throw std::runtime_error(text.str()); } } while (0)
"""
EXITING_MACRO = """
#include <cstdio>
#include <cstdlib>
#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) { \\
  std::fprintf(stderr, "%s at %s:%d\\n", cudaGetErrorString(status), __FILE__, __LINE__); \\
  std::exit(1); } } while (0)
"""
SMALL_KERNEL = """
__global__ void scale(float* data) { data[threadIdx.x] *= 2; }
void start(float** data) { CHECK(cudaMalloc(data, 4)); scale<<<1, 1>>>(*data); }
"""
PEERS = {
    "unchecked": "#define CHECK(call) (void)(call)",
    "enforce": "#include <enforce/enforce.hpp>\n#define CHECK ENFORCE_GPU_SUCCESS",
    "separate": "#define ENFORCE_SEPARATE_COMPILATION\n#include <enforce/enforce.hpp>\n"
    "#define CHECK ENFORCE_GPU_SUCCESS",
    # rocBLAS cannot be installed everywhere, and has successes other than 0.
    "on rocBLAS": "#include <enforce/enforce.hpp>\nenum Status : int { rocblas_status_success };\n"
    "#define CHECK(call) ENFORCE_GPU_SUCCESS(static_cast<Status>(call))",
    # A CPU build of PyTorch lacks the one header that its CUDA builds configure.
    "c10": "#define C10_CUDA_NO_CMAKE_CONFIGURE_FILE\n#include <c10/cuda/CUDAException.h>\n"
    "#define CHECK C10_CUDA_CHECK",
    "a pasted CUDA_CHECK": PASTED_MACRO,
    "RMM": "#include <rmm/detail/error.hpp>\n#define CHECK RMM_CUDA_TRY",
}


def compile_sites(peer: str, sites: int, output: Path, *flags: str) -> float:
    """Compile functions of ten checks each. Gives the seconds that it took."""
    body = [
        f"void work{first}(void* data) {{\n"
        + "".join(f"  CHECK(cudaMemset(data, {first + each}, 4));\n" for each in range(10))
        + "  after();\n}"
        for first in range(0, sites, 10)
    ]
    source = output.with_suffix(".cpp")
    source.write_text(
        "\n".join(["#include <cuda_runtime_api.h>", PEERS[peer], "void after();", *body])
    )
    command = ["c++", "-std=c++17", "-O2", "-fPIC", *(f"-I{each}" for each in INCLUDES), *flags]
    start = time.perf_counter()
    subprocess.run([*command, source, "-o", output], check=True)
    return time.perf_counter() - start


def text_size(path: Path) -> int:
    sections = subprocess.check_output(["size", "-A", path], text=True)
    return sum(map(int, re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE)))


def success_path(peer: str, folder: Path) -> list[str]:
    """What a function of ten checks runs from its first call on, when all succeed."""
    compile_sites(peer, 10, folder / "path.s", "-S")
    function = (folder / "path.s").read_text().partition("_Z5work0Pv:")[2]
    body = re.split(
        r"\t(?:ret|pop|addq\t.\d+, %rsp|jmp\t_Z5afterv)", function.partition("cudaMemset")[2]
    )[0]
    return re.findall(r"^\t([a-z]\w*)", body, re.MULTILINE)


def nvcc_figures() -> Iterator[Figure]:
    """A small .cu file with one check. Most of its time goes to reading headers."""
    builds = {
        "a pasted macro that exits": EXITING_MACRO,
        "a pasted macro that throws": PASTED_MACRO,
        "<stdexcept> alone": "#include <stdexcept>" + EXITING_MACRO,
        "header-only": PEERS["enforce"],
        "separate": "#define ENFORCE_SEPARATE_COMPILATION\n" + PEERS["enforce"],
    }
    nvcc = shutil.which("nvcc") or SITE / "nvidia/cu13/bin/nvcc"
    command = [nvcc, "-std=c++17", "-O2", "-arch=sm_90", f"-I{enforce.get_include()}", "-c"]
    seconds = dict.fromkeys(builds, float("inf"))
    with tempfile.TemporaryDirectory() as folder:
        for name, macro in [*builds.items()] * 5:
            Path(folder, "small.cu").write_text(macro + SMALL_KERNEL)
            start = time.perf_counter()
            subprocess.run([*command, "small.cu"], check=True, cwd=folder)
            seconds[name] = min(seconds[name], time.perf_counter() - start)
    exits, throws, *_ = builds
    for name, target in {"header-only": 2.6, "separate": 1.4, "<stdexcept> alone": None}.items():
        yield Figure(f"nvcc, one check: {name}", seconds[name], "s", exits, seconds[exits], target)
        if target:
            yield Figure(f"nvcc, one check: {name}", seconds[name], "s", throws, seconds[throws])


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, sizes = dict.fromkeys(PEERS, float("inf")), {}
        for _ in range(5):
            for peer in PEERS:
                taken = compile_sites(peer, SITES, folder / "all.o", "-c")
                seconds[peer], sizes[peer] = min(seconds[peer], taken), text_size(folder / "all.o")
        # The difference leaves out what a file pays only once.
        for peer in PEERS:
            compile_sites(peer, SITES // 2, folder / "half.o", "-c")
            sizes[peer] -= text_size(folder / "half.o")
        added = {peer: (sizes[peer] - sizes["unchecked"]) / (SITES // 2) for peer in PEERS}
        plain, ours, of_c10 = (
            success_path(peer, folder) for peer in ("unchecked", "enforce", "c10")
        )

    for peer in list(PEERS)[4:]:
        yield Figure(".text for each site", added["enforce"], "B", peer, added[peer], most=30)
    yield Figure(".text for each site, on rocBLAS", added["on rocBLAS"], "B", most=30)
    extra = [(len(path) - len(plain)) / 10 for path in (ours, of_c10)]
    yield Figure("instructions on success", extra[0], "", "c10", extra[1], most=2)
    calls = [(path.count("call") - plain.count("call")) / 10 for path in (ours, of_c10)]
    yield Figure("calls on success", calls[0], "", "c10", calls[1], most=0)
    for peer in list(PEERS)[4:]:
        target = 2 if peer == "c10" else None
        yield Figure(
            f"compiling {SITES} checks", seconds["enforce"], "s", peer, seconds[peer], target
        )
    yield Figure(
        f"compiling {SITES} checks, separate", seconds["separate"], "s", "c10", seconds["c10"]
    )
    yield from nvcc_figures()
