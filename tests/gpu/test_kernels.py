import re
from pathlib import Path

import pytest

import enforce
from support.compilers import CPP_TESTS, cases_in, hipcc, in_full, nvcc
from support.gpu import nvcc_for_gpu
from support.processes import run

HERE = Path(__file__).parent
SOURCES = [HERE / "device_checks.cu", HERE / "second_unit.cu", CPP_TESTS / "main.cpp"]
LONG = {"soft_check_counts_a_million_threads_each_time"}


@pytest.fixture(scope="module")
def program(pytestconfig, tmp_path_factory):
    path = tmp_path_factory.mktemp("kernels") / "device_checks"
    host_level = "-O2" if pytestconfig.getoption("--all") else "-O0"  # kernels are always optimised
    nvcc_for_gpu(host_level, "-DNDEBUG", *SOURCES, "-o", path)
    return path


@pytest.mark.gpu
@pytest.mark.parametrize("case", [in_full(c) if c in LONG else c for c in cases_in(SOURCES[0])])
def test_on_the_gpu(program, case):
    done = run(program, case, env={"ENFORCE_SYNC": int(case.startswith("synced"))}, timeout=60)
    assert done.stdout.endswith("passed\n")


@pytest.mark.gpu
def test_a_hard_check_prints_its_condition_values_place_and_thread(program):
    printed = run(program, "hard_check_stops_one_thread_among_many").stdout
    assert re.match(
        r"enforce: device check failed at \S+device_checks.cu:\d+, block \(3, 0, 0\), "
        r"thread \(255, 0, 0\): Expected index < size, got 1023 vs 1023: scale 0.5\n",
        printed,
    )
    assert enforce.classify(printed).kind is enforce.Kind.kernel_fault


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("case", "words"),
    [
        (
            "hard_check_takes_each_sort_of_part",
            "Expected index < size, got 63 vs 63: 0.5 0.10000000000000001 true 100%s 4294967295",
        ),
        (
            "deref_gives_a_kernel_the_value_and_stops_it_for_null",
            "Expected table not to be null: 0x0",
        ),
        (
            "throw_stops_a_kernel_with_more_parts_than_a_line_holds",
            "01234567890123456789012345678901...",
        ),
    ],
)
def test_a_hard_check_prints_its_parts(program, case, words):
    assert f", thread (0, 0, 0): {words}\n" in run(program, case).stdout


@pytest.mark.gpu
def test_a_million_failing_threads_print_a_few_lines(program):
    done = run(program, "hard_check_stops_a_million_threads")
    assert done.stdout.count("device check failed") == 1
    assert len((done.stdout + done.stderr).splitlines()) <= 3


@pytest.mark.full
@pytest.mark.parametrize("compiler", [nvcc, hipcc])
def test_device_tests_link_and_only_units_with_a_soft_check_register(compiler, tmp_path):
    hard_only = tmp_path / "hard_only.cu"
    hard_only.write_text(
        "#include <enforce/enforce.hpp>\n__global__ void hard(int n) { ENFORCE_GT(n, 0); }\n"
    )
    language = ["-x", "hip"] if compiler is hipcc else []
    compiler(*language, *SOURCES, hard_only, "-o", tmp_path / "program")

    symbols = run("nm", "--demangle", tmp_path / "program").stdout
    assert len(re.findall(r" \w enforce::.*::Registration<.*>::unit$", symbols, re.M)) == 2


@pytest.mark.full
def test_a_library_with_a_soft_check_exports_no_registration(tmp_path):
    nvcc("-shared", "-Xcompiler=-fPIC", HERE / "second_unit.cu", "-o", tmp_path / "library.so")
    exported = run("nm", "--demangle", "--dynamic", tmp_path / "library.so").stdout
    assert "fail_softly_in_second_unit" in exported
    assert "Registration" not in exported
