"""What <enforce/enforce.h> adds to the build of a small file, beside a pasted macro."""

import resource
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

import enforce

INCLUDES = [enforce.get_include(), Path(sysconfig.get_path("purelib")) / "nvidia/cu13/include"]
PASTED_MACRO = """
#include <stdio.h>
#include <stdlib.h>
#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) { \\
  fprintf(stderr, "%s at %s:%d\\n", cudaGetErrorString(status), __FILE__, __LINE__); \\
  exit(1); } } while (0)
"""
OURS = "#include <enforce/enforce.h>\n#define CHECK(call) ENFORCE_OR_ABORT(cuda, call)"
SMALL_FILE = "#include <cuda_runtime_api.h>\n{}\nvoid f(void** p) {{ CHECK(cudaMalloc(p, 4)); }}\n"
BUILDS = ("gcc -std=c99 -O2", "gcc -std=c99 -O0", "clang -std=c99 -O2", "g++ -std=c++11 -O2")
ROUNDS = 15


def processor_seconds(build: str, source: Path) -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = so_far()
    command = [*build.split(), *(f"-I{each}" for each in INCLUDES), "-c", source.name]
    subprocess.run(command, check=True, cwd=source.parent)
    return so_far() - start


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        sources = Path(folder, "ours.c"), Path(folder, "pasted.c")
        for source, macro in zip(sources, (OURS, PASTED_MACRO), strict=True):
            source.write_text(SMALL_FILE.format(macro))
        for build in BUILDS:
            rounds = [[processor_seconds(build, each) for each in sources] for _ in range(ROUNDS)]
            ours, pasted = (min(seconds) * 1000 for seconds in zip(*rounds, strict=True))
            yield Figure(f"{build}, one check", ours, "ms", "a pasted macro", pasted, 1.3)
