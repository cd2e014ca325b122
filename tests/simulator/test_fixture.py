import re
import sys
from pathlib import Path

import pytest

from support.processes import ROOT, run
from support.simulator import python_with_cuda_torch, simulate_pytest

pytest.importorskip("cuda.bindings")
CASES = Path(__file__).with_name("fixture_cases.py")


def test_all_is_put_back_after_each_test_so_that_a_fault_does_not_stop_the_run():
    options = ["--memory=4GiB", "--occupied=1GiB"]
    assert "4 passed" in simulate_pytest(CASES, "--enforce-stop-on-fatal", options=options).stdout


def test_a_fault_that_no_launch_matched_is_told_once():
    options = ["--memory=4GiB", "--occupied=1GiB", "--fault=absent=700"]
    said = simulate_pytest(CASES, "-s", options=options).stderr
    assert re.findall(r"planned for '(\w+)'.*\n  gather\n", said) == ["scatter", "absent"]
    assert "unlaunched" not in said


def test_elsewhere_it_skips_and_says_how_to_run():
    printed = run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", CASES).stdout
    assert "4 skipped" in printed
    assert "enforce simulate -- pytest" in printed


@pytest.mark.full
def test_the_manuals_sample_passes(tmp_path):
    page = (ROOT / "docs/simulator.md").read_text()
    (tmp_path / "test_sample.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    assert "2 passed" in simulate_pytest(cwd=tmp_path, python=python_with_cuda_torch()).stdout
