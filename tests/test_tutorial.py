"""The tutorial, in the tests' own environment. test_packaging.py follows it in fresh ones."""

import os
import sys
from pathlib import Path

import pytest

from support.tutorial import STEPS, follow_the_tutorial
from support.vendors import nvidia_header


@pytest.mark.full
def test_all_but_the_set_up_runs_as_written(tmp_path):
    nvidia_header("cuda_runtime_api.h")
    (_, set_up), *steps = STEPS
    assert "pip install" in set_up
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

    follow_the_tutorial(tmp_path, tmp_path, steps, env={"PATH": path})

    assert (tmp_path / "report/verdict.json").exists()
