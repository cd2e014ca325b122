"""-fno-exceptions and separate compilation, on each compiler and in one program."""

import signal
from itertools import product, starmap

import pytest

import enforce
from support.compilers import (
    CPP_TESTS,
    IMPLEMENTATION,
    NVIDIA_HEADERS,
    SEPARATE,
    SHARED,
    STATUS,
    compile_source,
    cxx,
    hipcc,
    in_full,
    link_nvidia,
    nvcc,
)
from support.processes import run

COMPILERS = ["g++", "clang++", "nvcc", "hipcc"]
NO_EXCEPTIONS = "-fno-exceptions"
MODES = {
    "no-exceptions": [NO_EXCEPTIONS],
    "separate": [SEPARATE],
    "both": [NO_EXCEPTIONS, SEPARATE],
}


def build(compiler, flags, *arguments):
    if compiler == "nvcc":
        flags = [f"-Xcompiler={flag}" if flag == NO_EXCEPTIONS else flag for flag in flags]
        nvcc("-x", "cu", *flags, *arguments)
    elif compiler == "hipcc":
        hipcc("-x", "hip", *flags, *arguments)
    else:
        cxx(*flags, *NVIDIA_HEADERS, *arguments, *link_nvidia("cudart"), compiler=compiler)


@pytest.mark.parametrize(
    ("compiler", "mode"),
    [("g++", "both"), *starmap(in_full, product(COMPILERS, ["no-exceptions", "separate"]))],
)
def test_every_macro_works(compiler, mode, tmp_path):
    flags, program = MODES[mode], tmp_path / "program"
    sources = [CPP_TESTS / "every_macro.cpp", *[IMPLEMENTATION] * (SEPARATE in flags)]
    build(compiler, flags, *sources, "-o", program)

    assert run(program).stderr.count("enforce warning: ") == 2
    last_words = run(program, "fail", returncode=-signal.SIGABRT).stderr.partition("handled\n")[2]
    assert last_words.startswith("enforce error: " if NO_EXCEPTIONS in flags else "terminate")
    assert enforce.classify(last_words).kind is enforce.Kind.out_of_memory


# Both files use the same templates, and the linker keeps the copy of whichever comes first.
CHECKS = """#include <enforce/retry.hpp>
    void NAME(int which) {
      enforce::RetryPolicy policy;
      policy.attempts = which == 0 ? 0 : 1;
      if (which == 1) ENFORCE_GPU_SUCCESS(cudaErrorMemoryAllocation);
      if (which == 2) ENFORCE_GPU_SUCCESS(cudaErrorMemoryAllocation, "part");
      if (which == 3) ENFORCE_GPU_RETRY(cudaErrorMemoryAllocation, policy);
      if (which == 4) enforce::check(cudaErrorMemoryAllocation);
      if (which == 5) ENFORCE(false);
      if (which == 6) ENFORCE_EQ(which, 0);
      if (which == 7) ENFORCE_DEREF(static_cast<int*>(nullptr));
      if (which == 8) enforce::set_failure_handler(enforce::abort_on_failure);
    }"""
MIXED_MAIN = """
    #include <cstdio>
    void without(int);
    int main() {
      static int handled = 0;
      int caught = 0;
      enforce::set_failure_handler(+[](const enforce::Error& error) {
        std::fprintf(stderr, "%d ", ++handled);
        if (handled == 8) throw error;
      });
      for (int which = 0; which < 8; ++which) {
        try { with(which); } catch (const enforce::Error&) { ++caught; }
      }
      if (caught == 8) without(1);
    }"""


@pytest.mark.full
@pytest.mark.parametrize(
    ("compiler", "flags"), [("g++", []), in_full("clang++", []), in_full("g++", [SEPARATE])]
)
def test_each_file_of_a_mixed_program_keeps_its_way_of_failing(compiler, flags, tmp_path):
    bare = [NO_EXCEPTIONS, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]
    objects = [tmp_path / "with.o", tmp_path / "without.o"]
    for path, source, more in zip(objects, [CHECKS + MIXED_MAIN, CHECKS], [[], bare], strict=True):
        options = ["-c", f"-DNAME={path.stem}", *flags, *more, "-o", path]
        compile_source(STATUS + source, *options, compiler=compiler)
    if flags:
        objects.append(tmp_path / "implementation.o")
        cxx("-c", IMPLEMENTATION, "-o", objects[-1])

    for order in (objects, objects[::-1]):
        cxx(*order, "-o", tmp_path / "program")
        printed = run(tmp_path / "program", returncode=-signal.SIGABRT).stderr
        assert printed.startswith("1 2 3 4 5 6 7 8 9 enforce error: cudaErrorMemoryAllocation")


@pytest.mark.full
@pytest.mark.parametrize(("flags", "exit_code"), [([], 0), ([SEPARATE], 3)])
def test_a_shared_library_shares_its_state_only_if_it_holds_the_implementation(
    flags, exit_code, tmp_path
):
    library = tmp_path / "library.so"
    inside = """__attribute__((visibility("default"))) void fail() {
          try { ENFORCE_THROW(enforce::Kind::hardware); } catch (...) {}
        }"""
    outside = """void fail();
        int main() {
          int handled = 0;
          enforce::set_failure_handler([&](const enforce::Error&) { ++handled; });
          fail();
          return handled + (enforce::first_fatal() == nullptr ? 0 : 2);
        }"""
    compile_source(inside, *SHARED, *flags, *[IMPLEMENTATION] * len(flags), "-o", library)
    compile_source(outside, *flags, library, "-o", tmp_path / "program")
    run(tmp_path / "program", returncode=exit_code)


@pytest.mark.parametrize("flags", [[], [SEPARATE]])
def test_a_file_holds_nothing_of_a_library_that_it_does_not_check_nor_of_injection(flags):
    source = STATUS + "void f() { ENFORCE_GPU_SUCCESS(call()); }"
    assembly = compile_source(source, *flags, "-S", "-o-").stdout
    assert ("cudaErrorIllegalAddress" in assembly) == (not flags)
    for word in ("CUDA_ERROR_", "hipError", "CUBLAS_", "nccl", "cudnn", "choose_injection"):
        assert word not in assembly
