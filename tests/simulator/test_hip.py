"""Programs for HIP's runtime, on a simulated AMD card."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from support.compilers import WITH_MAIN, cases_in, cxx, hipcc
from support.gpu import simulated
from support.processes import ROOT, run
from support.simulator import ENFORCE, simulate, simulate_pytest, simulate_python
from support.vendors import amd_library

HERE = Path(__file__).parent
MI200 = "--arch=gfx90a"


@pytest.fixture(scope="module")
def hip_cases(tmp_path_factory):
    """It has code for gfx90a, and for gfx908 with XNACK on."""
    path = tmp_path_factory.mktemp("hip") / "hip_cases"
    flags = ["--offload-arch=gfx908:xnack+", "-O0", WITH_MAIN]
    hipcc(*flags, HERE / "hip_cases.hip", "-o", path)
    return path


@pytest.mark.parametrize("case", cases_in(HERE / "hip_cases.hip"))
def test_a_hipcc_program(hip_cases, case, tmp_path):
    env = simulated(tmp_path, arch="gfx90a", devices=2, faults={"broken": "hipErrorIllegalAddress"})
    env["HIP_LAUNCH_BLOCKING"] = int(case.startswith("blocking"))
    assert run(hip_cases, case, env=env, timeout=300).stdout == "passed\n"


def test_a_hipcc_program_on_an_nvidia_card_is_told_which_option_to_give(hip_cases):
    assert "--arch gfx90a" in simulate(hip_cases, "a_kernel_launches", returncode=None).stderr
    assert "--arch" not in simulate(hip_cases, "a_kernel_launches", options=[MI200]).stderr


@pytest.mark.parametrize(
    ("arch", "env", "has_code"),
    [
        ("gfx942", {}, False),
        ("gfx90c", {}, False),
        ("gfx908", {}, False),
        ("gfx908", {"HSA_XNACK": 1}, True),
        ("gfx1030", {"HSA_OVERRIDE_GFX_VERSION": "9.0.10"}, True),
    ],
)
def test_a_kernel_launches_only_where_it_has_code(hip_cases, arch, env, has_code):
    options = [f"--arch={arch}"]
    done = simulate(hip_cases, "a_kernel_launches", options=options, env=env, returncode=None)
    assert (done.stdout == "passed\n") == has_code
    assert ("hipErrorNoBinaryForGpu" in done.stderr) != has_code


@pytest.mark.parametrize(
    ("arch", "fitting"),
    [
        ("gfx906", ["gfx9-generic"]),
        ("gfx90a", []),
        ("gfx950", ["gfx9-4-generic:xnack-"]),
        ("gfx1031", ["gfx10-3-generic"]),
        ("gfx1151", ["gfx11-generic"]),
    ],
)
def test_generic_code_fits_a_whole_family(arch, fitting):
    # hipcc 5.2 has no such targets, so these bundles have only their headers.
    source = """
        import ctypes, struct, sys
        hip = ctypes.CDLL("libamdhip64.so.7")
        for target in sys.argv[1:]:
            id = f"hipv4-amdgcn-amd-amdhsa--{target}".encode()
            bundle = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("4Q", 1, 0, 56, len(id)) + id
            if hip.hipModuleLoadData(ctypes.byref(ctypes.c_void_p()), bundle) == 0:
                print(target)
    """
    targets = [f"gfx{family}-generic" for family in ("9", "10-1", "10-3", "11", "12")]
    targets += ["gfx9-4-generic:xnack-", "gfx9-4-generic:xnack+"]
    assert simulate_python(source, *targets, options=[f"--arch={arch}"]).stdout.split() == fitting


@pytest.mark.full
def test_hip_python_runs_our_python_checks(tmp_path):
    pytest.importorskip("hip")
    (tmp_path / "kernels.hip").write_text(
        '#include <hip/hip_runtime.h>\nextern "C" __global__ void gather() {}'
    )
    quiet = ["-Wno-unused-command-line-argument", "--cuda-device-only", tmp_path / "kernels.hip"]
    hipcc(*quiet, "-c", "-o", tmp_path / "bundle")
    hipcc(*quiet, "-c", "--no-gpu-bundle-output", "-o", tmp_path / "code_object")
    cases, options = HERE / "hip_python_cases.py", [MI200, "--devices=2"]

    done = simulate_pytest(cases, "--strict-skips", options=options, env={"KERNELS": tmp_path})

    assert f"{cases.read_text().count('def test_')} passed" in done.stdout
    assert "does not model" not in done.stderr


def test_the_example_counts_the_gpus():
    pytest.importorskip("hip")
    example = [sys.executable, ROOT / "examples/with_hip_python.py"]
    assert simulate(*example, options=[MI200, "--devices=3"]).stdout.endswith("\n3 GPUs\n")
    hidden = simulate(*example, options=[MI200], env={"HIP_VISIBLE_DEVICES": ""})
    assert "hipErrorNoDevice" in hidden.stdout


@pytest.mark.parametrize(
    ("env", "cards"),
    [
        ({"HIP_VISIBLE_DEVICES": "2,2,0,7,1"}, [2, 0]),
        ({"CUDA_VISIBLE_DEVICES": "1"}, [1]),
        ({"CUDA_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "GPU-02"}, [2]),
        ({"ROCR_VISIBLE_DEVICES": "gpu-02, 1", "HIP_VISIBLE_DEVICES": "1,0"}, [1, 2]),
        ({"ROCR_VISIBLE_DEVICES": "1,1,0"}, [1]),
        ({"ROCR_VISIBLE_DEVICES": "GPU-0"}, []),
    ],
)
def test_variables_choose_the_devices(env, cards):
    source = """
        import ctypes
        hip, bus = ctypes.CDLL("libamdhip64.so.6"), ctypes.create_string_buffer(16)
        print([int(bus[5:7]) - 1 for at in range(4) if hip.hipDeviceGetPCIBusId(bus, 16, at) == 0])
    """
    assert simulate_python(source, options=[MI200, "--devices=3"], env=env).stdout == f"{cards}\n"


@pytest.mark.full
def test_the_doctor_lists_the_devices_without_hip_python(tmp_path):
    (tmp_path / "hip.py").write_text("raise ImportError")
    options = ["--arch=gfx1100", "--devices=2", "--memory=24GiB"]
    doctor = [ENFORCE, "doctor", "--json"]

    report = json.loads(simulate(*doctor, options=options, env={"PYTHONPATH": tmp_path}).stdout)

    fields = ("name", "arch", "warp_size", "memory")
    devices = [[each[field] for field in fields] for each in report["backends"]["hip"]["devices"]]
    assert devices == [["Simulated GPU", "gfx1100", 32, 24 << 30]] * 2
    assert any("simulated" in finding for finding in report["findings"])


@pytest.mark.full
def test_the_doctor_names_a_variable_that_hides_the_devices():
    env = {"HIP_VISIBLE_DEVICES": "3"}
    done = simulate(ENFORCE, "doctor", options=[MI200], env=env, returncode=None)
    assert "HIP_VISIBLE_DEVICES='3' hides every GPU" in done.stdout


def test_a_runtime_that_is_opened_by_its_path_is_simulated_too(tmp_path):
    (tmp_path / "lib").mkdir()
    cxx("-shared", "-xc++", "/dev/null", "-o", tmp_path / "lib/libamdhip64.so")
    shutil.copy(tmp_path / "lib/libamdhip64.so", tmp_path / "lib/libother.so")
    source = """
        #include <dlfcn.h>
        int main(int, char** paths) {
          if (dlsym(dlopen(paths[1], RTLD_NOW), "hipMalloc") == nullptr) return 1;
          return dlopen("libother.so", RTLD_NOW) == nullptr ? 2 : 0;
        }"""
    own_path = "-Wl,--enable-new-dtags,-rpath,$ORIGIN/lib"
    cxx("-xc++", "-", own_path, "-ldl", "-o", tmp_path / "program", input=source)
    command = [tmp_path / "program", tmp_path / "lib/libamdhip64.so"]

    assert run(*command, returncode=None).returncode == 1
    assert simulate(*command, options=[MI200], returncode=None).returncode == 0


def test_a_program_that_links_the_real_runtime_finds_every_function():
    real = run("c++", f"-print-file-name={amd_library('amdhip64')}").stdout.strip()
    listing = run("nm", "--dynamic", "--defined-only", real).stdout
    # ROCm 5's library also holds hipRTC, and hooks for AMD's tracer.
    others = r"rtc|GetPCH|ApiName|GetCmdName|\w+ActivityCallback"
    names = re.findall(rf" T ((?:__)?hip(?!{others})\w+)", listing)
    source = """
        import ctypes, sys
        print(*(name for name in sys.argv[1:] if not hasattr(ctypes.CDLL(None), name)))
    """
    assert len(names) > 300
    assert simulate_python(source, *names, options=[MI200]).stdout.split() == []
