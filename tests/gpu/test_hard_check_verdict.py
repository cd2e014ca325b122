"""What triage makes of a job that a hard check in its kernel has ended."""

import sys
from pathlib import Path

import pytest

from enforce._diagnose.diagnosis import diagnose
from enforce._verdict import verdict_on
from support.processes import ROOT, run

PROGRAM = """
import pathlib, sys, enforce
from ctypes import c_int, c_uint64

sys.path.insert(0, sys.argv[2])
from support.cuda_python import compile_kernel, driver_api, launch

cuda = driver_api()
gather = compile_kernel(pathlib.Path(sys.argv[1]).read_text(), "gather")
table, out = (c_uint64(int(cuda.cuMemAlloc(size))) for size in (12, 4))
print("step 120 loss 2.3", flush=True)
with enforce.guard("gather", sync=True):
    launch(gather, table, c_int(3), c_int(7), out)
"""


@pytest.mark.gpu
def test_a_failed_hard_check_is_to_be_fixed_though_the_job_had_been_working(tmp_path):
    kernel = Path(__file__).with_name("run_time_kernel.cu")
    done = run(sys.executable, "-c", PROGRAM, kernel, ROOT / "tests", returncode=1)
    (tmp_path / "job.log").write_text(done.stdout + done.stderr)

    root = verdict_on(diagnose([str(tmp_path / "job.log")])).to_dict()["root_cause"]

    assert "Expected index < size" in done.stdout
    assert (root["cause"], root["code"], root["action"]) == ("gpu_error", 710, "fix")
