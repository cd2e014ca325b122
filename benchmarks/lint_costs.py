"""How `enforce lint` compares with clang-tidy's check for unused results, and how it scales."""

import json
import re
import resource
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

HEADERS = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/include"
CLANG_TIDY = {
    "Checks": "-*,bugprone-unused-return-value",
    "CheckOptions": {"bugprone-unused-return-value.CheckedReturnTypes": "^::cudaError$"},
}
# clang-tidy's time goes mostly on the headers, so these are few.
OPENING = """\
#include <cuda_runtime.h>

#include <fstream>
#include <iostream>
#include <string>
#include <vector>

void check(cudaError_t status, const char* file, int line);
#define CHECK(call) check((call), __FILE__, __LINE__)
"""
# Half of the code calls the GPU, and drops a status in every 25 lines. Real projects drop fewer.
FUNCTIONS = """
// The product of two square matrices, to compare the device's with.
std::vector<float> multiply_@(const std::vector<float>& a, const std::vector<float>& b, int n) {
  std::vector<float> product(a.size());
  if (a.size() != b.size()) {
    std::cerr << "the sizes differ: " << a.size() << " and " << b.size() << std::endl;
    return product;
  }
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      double sum = 0;
      for (int k = 0; k < n; ++k) {
        sum += a[row * n + k] * b[k * n + column];
      }
      product[row * n + column] = static_cast<float>(sum);
    }
  }
  std::ofstream file("product_@.txt");
  for (const float each : product) {
    file << each << " ";
  }
  return product;
}

// Fills a buffer, sends it to the device and back, and gives the largest difference.
float round_trip_@(int rows, int columns) {
  std::vector<float> host(rows * columns), back(rows * columns);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      host[row * columns + column] = static_cast<float>(row - column) / @.5f;
    }
  }
  const size_t bytes = host.size() * sizeof(float);
  float* device = nullptr;
  CHECK(cudaMalloc(&device, bytes));
  cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice);
  cudaError_t status = cudaMemcpy(back.data(), device, bytes, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) {
    std::cerr << "the copy failed: " << cudaGetErrorString(status) << std::endl;
  }
  float worst = 0;
  for (size_t i = 0; i < host.size(); ++i) {
    const float difference = host[i] - back[i];
    if (difference > worst) worst = difference;
  }
  cudaFree(device);
  return worst;
}
"""
LAYER_HEADER = """\
#define CHECK_@(call) do { if (cudaError_t e = (call)) throw e; } while (0)
struct Layer@ { void forward(float* data); ~Layer@(); };
"""
# No caller looks at the last error, so the search for one has to go through all of them.
LAYER = """
void step_@_$(float* data) {
  step_^_$(data);
  CHECK_@(cudaMemset(data, 0, 64));
  scale<<<1, 256>>>(data);
}
"""


def write_files(folder: Path, files: int, lines: int) -> list[Path]:
    count = lines // FUNCTIONS.count("\n")
    text = OPENING + "".join(FUNCTIONS.replace("@", str(each)) for each in range(count))
    paths = [folder / f"{lines}_{each}.cpp" for each in range(files)]
    for path in paths:
        path.write_text(text)
    return paths


def write_layers(folder: Path, files: int) -> list[Path]:
    """Each file launches kernels, includes the header of the one before and calls its functions."""
    folder.mkdir()
    for each in range(files):
        (folder / f"{each}.h").write_text(LAYER_HEADER.replace("@", str(each)))
        body = "".join(LAYER.replace("$", str(step)) for step in range(10))
        text = f'#include "@.h"\n#include "^.h"\n{body}'
        (folder / f"{each}.cu").write_text(text.replace("@", str(each)).replace("^", str(each - 1)))
    return [folder]


def cost(*command: str | Path) -> tuple[float, set[str]]:
    """CPU seconds, and the file and line of each finding."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    found = re.findall(r"^(\S+:\d+):\d+: (?:warning|unchecked)", printed, re.MULTILINE)
    if not found:
        raise RuntimeError(f"{command[:4]} found nothing")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, set(found)


def lint(paths: list[Path]) -> tuple[float, set[str]]:
    rounds = (cost(sys.executable, "-m", "enforce", "lint", *paths) for _ in range(3))
    return min(rounds, key=lambda each: each[0])


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project = write_files(folder, files=100, lines=300)
        ours, found = lint(project)
        options = ["--quiet", "--config", json.dumps(CLANG_TIDY)]
        peers, found_by_peer = cost("clang-tidy", *options, *project, "--", f"-isystem{HEADERS}")
        if found != found_by_peer:
            raise RuntimeError(f"lint and clang-tidy differ on {sorted(found ^ found_by_peer)[:5]}")
        many = lint(write_files(folder, files=250, lines=1000))[0]
        short, long = (lint(write_files(folder, 1, lines))[0] for lines in (10_000, 100_000))
        few, lots = (lint(write_layers(folder / str(files), files))[0] for files in (100, 1000))
    yield Figure("lint of 100 files of 300 lines", ours, "s", "clang-tidy", peers, 0.05)
    yield Figure("lint of 250,000 lines", many, "s", most=5)
    yield Figure("lint of a file of 100,000 lines", long, "s", "of 10,000", short, 10.5)
    yield Figure("lint of 1,000 files that call each other", lots, "s", "of 100", few, 10.5)
