import json
from pathlib import Path

import pytest

from support.simulator import python_with_cuda_torch, simulate, simulate_pytest, simulate_python

# Among the quick tests, the GPU suite runs PyTorch on the simulator.
pytestmark = pytest.mark.full

CASES = Path(__file__).with_name("pytorch_cases.py")


@pytest.mark.parametrize("allocator", ["expandable_segments:False", "expandable_segments:True"])
def test_pytorch_raises_its_own_errors(allocator):
    done = simulate_pytest(
        CASES,
        "--strict-skips",
        python=python_with_cuda_torch(),
        env={"PYTORCH_CUDA_ALLOC_CONF": allocator},
    )
    assert f"{CASES.read_text().count('def test_')} passed" in done.stdout
    assert "does not model" not in done.stderr


def test_the_doctor_finds_that_pytorch_has_no_code_for_an_old_card():
    doctor = [python_with_cuda_torch(), "-m", "enforce", "doctor", "--json"]
    report = json.loads(simulate(*doctor, options=["--arch=sm_61"], returncode=1).stdout)
    assert any("PyTorch" in finding and "sm_61" in finding for finding in report["findings"])


def test_a_caller_of_a_library_that_is_not_carried_is_told_that_it_needs_a_gpu():
    source = "import torch; torch.linalg.inv(torch.eye(4).cuda())"
    said = simulate_python(source, python=python_with_cuda_torch(), returncode=1).stderr
    assert "this library of NVIDIA's needs a real GPU" in said
    assert "nvcc" not in said


def test_a_kernel_that_torch_compile_made_is_launched(tmp_path):
    source = """
        import torch
        torch.compile(lambda x: x.sin() + 1)(torch.ones(64).cuda())
        torch.cuda.synchronize()
        """
    done = simulate_python(
        source,
        python=python_with_cuda_torch(),
        options=["--fault=triton_poi=cudaErrorIllegalAddress"],
        env={"TORCHINDUCTOR_CACHE_DIR": tmp_path, "TRITON_HOME": tmp_path},
        returncode=1,
    )
    assert "illegal memory access" in done.stderr
