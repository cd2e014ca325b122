"""Jobs whose Python is not ours, and has no enforce installed."""

import signal
import sys

import pytest

from support.compilers import in_full
from support.jobs import shell
from support.processes import ROOT, run


@pytest.fixture(params=["3.7", in_full("3.14")])
def other_python(request):
    python = ROOT / f".venv/python-{request.param}/bin/python"
    if not python.exists():
        pytest.skip(f"Python {request.param} from conda-forge is missing: .ci/run installs it")
    return python


@pytest.mark.parametrize(
    ("source", "code", "cause"),
    [
        ("{}['lr']", 1, "exception"),
        ("import ctypes; ctypes.string_at(0)", -signal.SIGSEGV, "crash"),
        ("import faulthandler, os; faulthandler.enable(); os.abort()", -signal.SIGABRT, "crash"),
    ],
)
def test_a_failure_is_recorded_with_its_line(jobs, other_python, source, code, cause):
    script = jobs.script("train.py", f"def step():\n    {source}\nstep()")
    jobs.run(other_python, script, returncode=code)

    assert jobs.root_cause("cause") == (cause,)
    assert [each["where"] for each in jobs.processes] == [f"{script}:2 in step"]


@pytest.mark.parametrize("variables", [{}, in_full({"PYTHONPATH": ""}), {"PYTHONPATH": "src:lib"}])
def test_the_program_finds_its_path_as_the_user_set_it(jobs, other_python, variables):
    job = (other_python, "-c", "import os, sys; print(os.environ.get('PYTHONPATH'), sys.path)")

    assert jobs.run(*job, env=variables).stdout == run(*job, env=variables, cwd=jobs.folder).stdout


def test_the_users_sitecustomize_still_runs(jobs, other_python):
    jobs.script("site/sitecustomize.py", "mine = 7")
    job = (other_python, "-c", "import sitecustomize; print(sitecustomize.mine); 1 / 0")

    assert jobs.run(*job, env={"PYTHONPATH": "site"}, returncode=1).stdout == "7\n"
    assert len(jobs.processes) == 1


@pytest.mark.parametrize(("setting", "records"), [("", 0), ("PYTHONPATH=$ENFORCE_RUN_STARTUP", 1)])
def test_behind_a_shell_it_records_if_asked_and_its_output_gives_the_verdict_if_not(
    jobs, other_python, setting, records
):
    jobs.run(*shell(f"{setting} {other_python} -c '1 / 0'"), returncode=1)

    assert jobs.root_cause("cause", "action") == ("exception", "fix")
    assert len(jobs.processes) == records


@pytest.mark.usefixtures("real_command")
def test_the_wrapper_needs_no_call_that_conda_forges_python_lacks(jobs):
    patch = "import os; vars(os).pop('memfd_create', None)"
    job = (sys.executable, "-c", "1 / 0")

    jobs.run(*job, options=["--exit", "fix=93"], patch=patch, returncode=93)
