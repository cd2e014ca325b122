import json
from pathlib import Path

import pytest

from support.simulator import python_with_cuda_torch, simulate, simulate_pytest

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
