"""After the default fix a program does what it did, whichever of its calls fails.

Each program runs on the simulated GPU, before and after, with the failures that
`enforce run --inject` would give it. The watcher is started directly, which is far quicker.
"""

import os
import re
import sys
import tempfile
import textwrap
from itertools import count
from pathlib import Path

import pytest

from enforce._watch.environment import watched_environment
from enforce._watch.plan import read_injections, write_plan
from enforce._watch.records import read_recording
from support.compilers import INCLUDE, NVIDIA_HEADERS, find_tool, link_nvidia
from support.gpu import nvcc_for_simulator, simulated
from support.processes import run

pytest.importorskip("tree_sitter_cuda", reason="the extra `lint` is not installed")
from enforce._lint.report import Fixing, lint_paths
from enforce._lint.rules import RULES
from enforce._lint.settings import Settings

# Each of these is broken by a fix that throws, returns, or reads the last error away.
FRAGILE = {
    "the_caller_reads_the_last_error.cu": """
        extern "C" void step() { scale<<<1, 2048>>>(); }
        void run() { void (*volatile by_pointer)() = STEP; by_pointer(); }
    """,
    "a_lock_is_held.cu": """
        cudaError_t run() {
          mutex.lock();
          cudaMemset(data, 0, 64);
          mutex.unlock();
          return cudaSuccess;
        }
    """,
    "there_is_a_fall_back.cu": """
        void run() {
          void* p = nullptr;
          cudaMallocHost(&p, 64);
          std::puts(p ? "pinned" : "pageable");
        }
    """,
    "nothing_may_throw.cu": """
        void wait() { cudaDeviceSynchronize(); }
        struct Waits { ~Waits() { wait(); } };
        struct Drop { void operator()(void* p) const { cudaMemset(p, 0, 64); } };
        void body() { cudaSetDevice(0); }
        void run() {
          Waits waits;
          std::unique_ptr<void, Drop> owner(data);
          std::thread(body).join();
        }
    """,
    "two_allocations.cu": """
        void run() {
          void *a = nullptr, *b = nullptr;
          cudaMalloc(&a, 1 << 20);
          cudaError_t unread = cudaMalloc(&b, 1 << 20);
          cudaFree(a);
          cudaFree(b);
        }
    """,
    "the_stream_is_a_call.cu": """
        cudaStream_t current_stream() { std::puts("asked"); return nullptr; }
        void run() {
          if (rows) scale<<<1, 32, 0, current_stream()>>>(); else std::puts("none");
          scale<<<1, 32>>>();
        }
    """,
    "there_is_a_fall_back.py": """
        from cuda.bindings import driver
        def run():
            _, device = driver.cuCtxGetDevice()
            print("CPU" if device is None else "GPU")
    """,
    "others_import_its_names.py": """
        from cuda.bindings import driver
        STATUS, COUNT = driver.cuDeviceGetAttribute(driver.CUdevice_attribute(1), 0)
        def run():
            from sample import STATUS, COUNT
            print(STATUS, COUNT)
    """,
}
EXAMPLES = {
    f"{rule.name.replace('-', '_')}_{n}{each.suffix}": each
    for rule in RULES
    for n, each in enumerate(rule.examples)
}
PROGRAMS = {name: textwrap.dedent(text) for name, text in FRAGILE.items()}
PROGRAMS |= {name: each.wrong for name, each in EXAMPLES.items()}
IN_PYTHON = [name for name in PROGRAMS if name.endswith(".py")]
IN_CPP = [name for name in PROGRAMS if name not in IN_PYTHON]

CPP_HOST = """
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <enforce/enforce.h>
#include <enforce/enforce.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#define CHECK(call) if ((call) != cudaSuccess) die("checked")
void die(const char* why) { std::puts(why); std::exit(3); }
__global__ void scale() {}
std::mutex mutex;
void* data;
int rows = 5;

%s

int main(int, char** arguments) {
  const std::string name = arguments[1];
  (void)cudaMallocManaged(&data, 64);
  try {
    %s
  } catch (const std::exception&) {
    std::puts("threw");
  }
  const cudaError_t last = cudaGetLastError();
  size_t free = 0, total = 0;
  (void)cudaMemGetInfo(&free, &total);
  std::printf("last error %%d, %%zu bytes free, unlocked %%d\\n", last, free, mutex.try_lock());
  return last != cudaSuccess;
}
"""
PYTHON_HOST = """
import builtins
from cuda.bindings import driver

def step():
    if driver.cuCtxSynchronize()[0]:
        raise RuntimeError("CUDA out of memory")

driver.cuInit(0)
driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
builtins.step, builtins.data = step, driver.cuMemAllocManaged(64, 1)[1]
import sample
sample.run()
print(driver.cuMemGetInfo())
"""
IN_AN_OLD_LANGUAGE = """
#include <stdio.h>
#ifdef GPU
#include <cuda_runtime_api.h>
#endif
int main(void) {
  void* p = NULL;
#ifdef GPU
  cudaMalloc(&p, 64);
  cudaFree(p);
#endif
  puts(p ? "GPU" : "CPU");
  return !p;
}
"""


def write_both(folder, name, text):
    """The program's path, and that of its copy after the fix."""
    paths = [folder / each / f"sample{Path(name).suffix}" for each in ("before", "after")]
    for path in paths:
        path.parent.mkdir(parents=True)
        path.write_text(text)
    lint_paths(paths[1:], Settings(), None, Fixing.written)
    return paths


@pytest.fixture(scope="module")
def gpu(tmp_path_factory):
    return os.environ | simulated(tmp_path_factory.mktemp("gpu"))


@pytest.fixture(scope="module")
def cpp_programs(tmp_path_factory):
    """One executable, which runs the program that it is given the path of."""
    folder = tmp_path_factory.mktemp("programs")
    paths = {name: write_both(folder / name, name, PROGRAMS[name]) for name in IN_CPP}
    paths["mended"] = write_both(folder / "mended", "a.cu", EXAMPLES["unchecked_call_0.cpp"].right)
    numbered = list(enumerate(path for pair in paths.values() for path in pair))
    scopes = [
        f'#define step step_{n}\n#define STEP step\nnamespace p{n} {{\n#include "{path}"\n}}\n'
        "#undef step\n#undef MUST\n"
        for n, path in numbered
    ]
    choices = [f'if (name == "{path}") p{n}::run();' for n, path in numbered]
    (folder / "all.cu").write_text(CPP_HOST % ("".join(scopes), "\n".join(choices)))
    nvcc_for_simulator("-w", folder / "all.cu", "-o", folder / "all", strict=False)
    return {name: [[folder / "all", path] for path in pair] for name, pair in paths.items()}


def run_failing(command, gpu, *injections):
    with tempfile.TemporaryDirectory() as name:
        write_plan(Path(name), read_injections(injections))
        done = run(*command, env=watched_environment(Path(name), gpu), returncode=None)
        has_fired = any(each.injected for each in read_recording(Path(name)).processes)
    return (done.returncode, done.stdout), done.stderr, has_fired


def compare(text, before, after, gpu, statuses):
    """What the fixed program printed to stderr for each failure, which changed nothing else."""
    calls = set(re.findall(r"\b(cu(?:da)?[A-Z]\w+)\(", text.replace("<<<", " cudaLaunchKernel(")))
    calls -= {"cudaGetLastError", "cudaGetErrorString"}
    assert run_failing(before, gpu)[0] == run_failing(after, gpu)[0]
    printed = []
    for call, status in ((call, status) for call in sorted(calls) for status in statuses):
        for nth in count(1):
            injection = f"{call}:{nth}={status}"
            old, _, has_fired = run_failing(before, gpu, injection)
            if not has_fired:
                assert nth > 1, f"{call} was never made"
                break
            new, said, _ = run_failing(after, gpu, injection)
            assert new == old, injection
            printed.append(said)
    return printed


def is_fixed(name):
    return name in FRAGILE or name.startswith(("unchecked_call", "unchecked_l", "unchecked_cl"))


@pytest.mark.full
@pytest.mark.parametrize("name", IN_CPP)
def test_cpp(name, cpp_programs, gpu):
    printed = compare(PROGRAMS[name], *cpp_programs[name], gpu, ["oom", "KernelFaultError"])
    assert all("enforce warning: " in each for each in printed) or not is_fixed(name)


@pytest.mark.full
def test_a_check_that_stops_would_be_noticed(cpp_programs, gpu):
    name = "unchecked_call_0.cpp"
    with pytest.raises(AssertionError, match="cudaMalloc:1=oom"):
        compare(PROGRAMS[name], cpp_programs[name][0], cpp_programs["mended"][0], gpu, ["oom"])


@pytest.mark.parametrize("name", IN_PYTHON)
def test_python(name, tmp_path, gpu):
    pytest.importorskip("cuda.bindings.driver")
    commands = []
    for path in write_both(tmp_path, name, PROGRAMS[name]):
        path.with_name("host.py").write_text(PYTHON_HOST)
        commands.append([sys.executable, path.with_name("host.py")])
    text = PROGRAMS[name].replace("step()", "cuCtxSynchronize()")
    printed = compare(text, *commands, gpu, ["oom"])
    assert "OUT_OF_MEMORY (cuda_driver 2)" in printed[-1] or not is_fixed(name)


@pytest.mark.parametrize(("name", "standard"), [("a.c", "c99"), ("a.cpp", "c++11")])
def test_an_old_language_with_its_gpu_part_under_a_condition(name, standard, tmp_path, gpu):
    programs = []
    for path in write_both(tmp_path, name, IN_AN_OLD_LANGUAGE):
        programs.append([path.with_suffix("")])
        flags = [f"-std={standard}", "-DGPU", f"-I{INCLUDE}", *NVIDIA_HEADERS]
        run(find_tool("cc"), *flags, path, *link_nvidia("cudart"), "-o", *programs[-1])
    printed = compare(IN_AN_OLD_LANGUAGE, *programs, gpu, ["oom", "KernelFaultError"])
    assert all("enforce warning: " in each for each in printed)
