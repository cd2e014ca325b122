from pathlib import Path

import pytest

from support.compilers import NVIDIA_HEADERS, WITH_MAIN, cases_in, cxx, link_nvidia
from support.gpu import simulated
from support.processes import run
from support.simulator import python_with_cuda_torch, simulate, simulate_pytest, simulate_python
from support.vendors import nvidia_library

HERE = Path(__file__).parent


def build(folder, *sources):
    libraries = link_nvidia("cudart", "cublas", "cublasLt", "cudnn")
    deprecated = "-Wno-deprecated-declarations"
    cxx(*NVIDIA_HEADERS, deprecated, *sources, *libraries, "-o", folder / "program")
    return folder / "program"


@pytest.fixture(scope="module")
def library_cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    return build(folder, HERE / "library_cases.cpp", WITH_MAIN)


@pytest.mark.parametrize("case", cases_in(HERE / "library_cases.cpp"))
def test_a_cpp_program(library_cases, case, tmp_path):
    env = simulated(tmp_path, devices=2, faults={"Dgemm": "cudaErrorIllegalAddress"})
    assert run(library_cases, case, env=env, timeout=300).stdout == "passed\n"


def test_descriptors_answer_as_the_real_libraries_do(tmp_path):
    probes = build(tmp_path, HERE / "descriptor_probes.cpp")
    assert simulate(probes).stdout == run(probes).stdout


@pytest.mark.parametrize("library", ["cusolver", "cublas"])
def test_a_real_library_that_depends_on_them_still_loads(library):
    simulate_python("import ctypes, sys; ctypes.CDLL(sys.argv[1])", nvidia_library(library))


@pytest.mark.full
def test_pytorch_trains_with_its_default_settings():
    pytest.importorskip("transformers")
    done = simulate_pytest(
        HERE / "training_cases.py",
        "--strict-skips",
        "--capture=no",
        python=python_with_cuda_torch(),
        env={"USE_PYTORCH_KERNEL_CACHE": 0},
    )
    assert "does not model" not in done.stderr
    assert "cannot carry" not in done.stderr
