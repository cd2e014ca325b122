"""The manual's samples of tests, which must pass on the simulator."""

import re

import pytest

from support.compilers import NVIDIA_HEADERS, cxx, link_nvidia
from support.processes import ROOT, run
from support.simulator import simulate, simulate_pytest


def samples(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{re.escape(language)}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def python_tests():
    pytest.importorskip("cuda.bindings")
    return "\n".join(samples("testing.md", "python"))


def test_the_python_samples_pass(python_tests, tmp_path):
    (tmp_path / "test_buffers.py").write_text(python_tests)
    printed = simulate_pytest("test_buffers.py", cwd=tmp_path).stdout
    assert f"{python_tests.count('def test_')} passed" in printed


def test_the_python_samples_find_a_leak(python_tests, tmp_path):
    leaky = python_tests.replace("enforce.warn(driver.cuMemFree(first))", "")
    (tmp_path / "test_buffers.py").write_text(leaky)
    printed = simulate_pytest("test_buffers.py", cwd=tmp_path, returncode=1).stdout
    assert f"{python_tests.count('(simulated_gpu)')} failed" in printed


@pytest.mark.full
def test_the_cpp_sample_passes_and_fails_without_the_simulator(tmp_path):
    (sample,) = (each for each in samples("cpp.md", "c++") if "<gtest/gtest.h>" in each)
    (tmp_path / "pool_test.cpp").write_text(sample)
    flags = ["-DENFORCE_TESTING", *link_nvidia("cudart"), "-lgtest", "-lgtest_main"]
    cxx(*NVIDIA_HEADERS, "pool_test.cpp", *flags, "-o", "pool_test", cwd=tmp_path)

    (shown,) = (each for each in samples("cpp.md", "text") if "PASSED" in each)
    assert shown in simulate(tmp_path / "pool_test").stdout
    without = run(tmp_path / "pool_test", env={"CUDA_VISIBLE_DEVICES": ""}, returncode=1)
    assert "2 FAILED TESTS" in without.stdout
