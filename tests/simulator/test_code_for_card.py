"""The simulator refuses just the cubins that the doctor says cannot run."""

import pytest

from enforce._binaries.targets import any_runs, parse_arch
from support.processes import run
from support.simulator import simulate_python, wheels_of_cuda_12

TARGETS = ["sm_70", "sm_72", "sm_80", "sm_87", "sm_100", "sm_101"]
LOAD_EACH = """
import ctypes, sys

driver, handle = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
driver.cuInit(0)
driver.cuDevicePrimaryCtxRetain(ctypes.byref(handle), 0)
driver.cuCtxSetCurrent(handle)
for path in sys.argv[1:]:
    print(driver.cuModuleLoad(ctypes.byref(handle), path.encode()))
"""


@pytest.fixture(scope="module")
def cubins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cubins")
    (folder / "k.ptx").write_text(".version 8.7\n.target sm_52\n.entry k() { ret; }\n")
    ptxas = wheels_of_cuda_12() / "cuda_nvcc/bin/ptxas"
    for target in TARGETS:
        run(ptxas, f"-arch={target}", "k.ptx", "-o", target, cwd=folder)
    return [folder / target for target in TARGETS]


@pytest.mark.parametrize("card", ["sm_72", "sm_75", "sm_87", "sm_89", "sm_101", "sm_103", "sm_110"])
def test_it_agrees_with_the_doctor(cubins, card):
    statuses = simulate_python(LOAD_EACH, *cubins, options=[f"--arch={card}"]).stdout.split()
    refused = [any_runs([target], parse_arch(card)) is False for target in TARGETS]
    assert statuses == ["209" if each else "0" for each in refused]
