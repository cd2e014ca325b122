import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import enforce
from enforce import _native
from enforce._simulator.values import read_fault, read_size
from support.processes import run
from support.simulator import ENFORCE, simulate, simulate_python

ALLOCATE = """
import ctypes
print(ctypes.CDLL("libcudart.so.13").cudaMalloc(ctypes.byref(ctypes.c_void_p()), 1 << 30))
"""


@pytest.mark.parametrize(
    ("option", "value", "named"),
    [
        ("--memory", "lots", "'lots' is not a size"),
        ("--memory", "-1GiB", "'-1GiB' is not a size"),
        ("--memory", "0", "'0' is not between"),
        ("--memory", "999TiB", "'999TiB' is not between"),
        ("--occupied", "17GiB", "17GiB is more than the memory, 16GiB"),
        ("--arch", "hopper", "'hopper' is not an architecture"),
        ("--devices", "0", "'0' is not a number from 1 to 16"),
        ("--devices", "two", "'two' is not a number"),
        ("--fault", "gather", "'gather' is not KERNEL=STATUS"),
        ("--fault", "k=cudaErrorIllegalAdress", "did you mean cudaErrorIllegalAddress"),
        ("--fault", "k=cudaSuccess", "cudaSuccess is a success"),
        ("--fault", "k=12345", "cuda has no status 12345"),
        ("--fault", "k=ncclSystemError", "ncclSystemError is a status of nccl"),
        ("--fault", "k=CommunicationError", "none is a CommunicationError"),
    ],
)
def test_a_bad_value_is_named_before_the_command_starts(option, value, named):
    done = simulate("echo", "started", options=[f"{option}={value}"], returncode=2)
    assert done.stderr.startswith(f"enforce: {option}: ")
    assert named in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("16GiB", 16 << 30),
        ("16g", 16 << 30),
        ("512Mi", 512 << 20),
        ("1.5 gib", 3 << 29),
        ("80GB", 80 * 10**9),
        ("4096", 4096),
    ],
)
def test_sizes_are_read_as_users_type_them(text, size):
    assert read_size(text) == size


@pytest.mark.parametrize(
    ("memory", "shown"), [("8", "8 bytes"), ("1536K", "1.5 MiB"), ("2TiB", "2 TiB")]
)
def test_the_memory_is_announced_in_a_unit_that_fits(memory, shown):
    assert f"(sm_90, {shown})" in simulate("true", options=["--memory", memory]).stderr


@pytest.mark.parametrize("platform", ["cuda", "hip"])
@pytest.mark.parametrize(
    ("status", "code", "is_fatal"),
    [
        ("KernelFaultError", 700, True),
        ("Kernel_Fault", 700, True),
        (enforce.KernelFaultError, 700, True),
        ("enforce.OutOfMemoryError", 2, False),
        (enforce.ArchMismatchError, 209, False),
    ],
)
def test_a_kind_gives_its_usual_status(status, code, is_fatal, platform):
    assert read_fault("k", status, platform) == ("k", code, is_fatal)


def test_a_statuss_class_gives_that_status():
    assert read_fault("k", enforce.lookup("cudaErrorAssert"), "cuda") == ("k", 710, True)


def test_it_says_one_line_and_becomes_the_command():
    script = f"echo $$; exec {ENFORCE} simulate -- sh -c 'echo $$; exit 7'"
    done = run("sh", "-c", script, returncode=7)
    before, after = done.stdout.split()
    assert before == after
    assert done.stderr == (
        "enforce: running on a simulated GPU (sm_90, 16 GiB): kernels do not run, and computed "
        "values mean nothing.\n"
    )


@pytest.mark.parametrize(
    ("command", "code", "said"),
    [([], 2, "give a command"), (["no-such-program"], 127, "no-such-program"), (["/"], 126, "/")],
)
def test_a_command_that_cannot_run(command, code, said):
    assert said in simulate(*command, returncode=code).stderr.splitlines()[-1]


@pytest.mark.parametrize("traps", ["", "trap '' PIPE INT;", "trap '' XFSZ;"])
def test_a_command_that_uses_no_gpu_finds_its_process_as_without(traps, tmp_path):
    look = "sh -c 'grep -E \"^(Sig(Ign|Blk)|Threads)\" /proc/self/status; ls /proc/self/fd; env'"

    def seen(wrapper):
        shell = ["env", "-i", f"TMPDIR={tmp_path}", "sh", "-c", f"{traps} {wrapper} {look}"]
        lines = run(*shell).stdout.splitlines()
        ours = ("ENFORCE_SIMULATOR_", "LD_PRELOAD", "ASAN_OPTIONS", "TRITON_LIBCUDA_PATH")
        return {line for line in lines if not line.startswith(ours)}

    assert seen(f"{ENFORCE} simulate --") == seen("")
    assert list(tmp_path.glob("*/*")) == []


def test_the_users_preload_is_kept_and_an_outer_simulation_is_replaced():
    inner = [ENFORCE, "simulate", "--memory=1MiB", "--"]
    script = f"{ALLOCATE}\nimport os; print(os.environ['LD_PRELOAD'])"
    done = simulate(*inner, sys.executable, "-c", script, env={"LD_PRELOAD": "libm.so.6"})
    status, preload = done.stdout.split()
    assert status == "2"
    assert preload.startswith("libm.so.6:")
    assert preload.count("libenforce_simulator") == 1


def test_it_works_from_a_folder_with_a_space_in_its_name(tmp_path):
    shutil.copytree(Path(_native.__file__).parent / "lib/simulator", tmp_path / "my folder")
    env = {"ENFORCE_SIMULATOR_BUILD": tmp_path / "my folder"}
    assert simulate_python(ALLOCATE, env=env).stdout == "0\n"


def test_a_simulation_removes_the_folders_of_those_that_have_ended(tmp_path):
    for _ in range(2):
        simulate_python(ALLOCATE, env={"TMPDIR": tmp_path})
        assert len(list(tmp_path.glob("*/*/ledger"))) == 1


def test_a_shared_folder_that_others_can_write_is_refused(tmp_path):
    home = tmp_path / f"enforce-simulate-{os.geteuid()}"
    home.mkdir()
    home.chmod(0o777)
    assert str(home) in simulate("true", env={"TMPDIR": tmp_path}, returncode=2).stderr


def test_the_doctor_lists_the_devices_and_says_that_they_are_simulated():
    options = ["--devices=2", "--arch=sm_86", "--memory=8GiB"]
    report = json.loads(simulate(ENFORCE, "doctor", "--json", options=options).stdout)
    devices = report["backends"]["cuda"]["devices"]
    assert [(each["arch"], each["memory"]) for each in devices] == [("sm_86", 8 << 30)] * 2
    assert any("This GPU is simulated" in finding for finding in report["findings"])


def test_enforce_run_finds_that_a_job_ran_out_of_memory(tmp_path):
    pytest.importorskip("cuda.bindings")
    job = """
from cuda.bindings import driver as cu
from enforce import check
check(cu.cuInit(0))
check(cu.cuCtxCreate(None, 0, 0))
check(cu.cuMemAlloc(17 << 30))
"""
    simulate(ENFORCE, "run", "--report", tmp_path, "--", sys.executable, "-c", job, returncode=1)
    verdict = json.loads(next(tmp_path.rglob("verdict.json")).read_text())
    assert verdict["root_cause"]["action"] == "resize"
