import itertools
import json
import os
import pickle
import sys
import sysconfig
from pathlib import Path

import pytest

import enforce
from enforce._binaries.targets import any_runs
from enforce._probe import diagnosis, isolation, kfd
from enforce._probe.architectures import lacks_code, parse_arch, reaches
from enforce._probe.facts import Facts
from enforce._probe.survey import survey
from support.gpu import simulated_driver
from support.processes import run, run_python
from support.vendors import amd_library, real_driver

HIP_RUNTIMES = ["libamdhip64.so", *(f"libamdhip64.so.{release}" for release in (5, 6, 7))]
# Run as root, the driver's library makes /dev/nvidiactl even where there is no card.
HAS_NVIDIA_GPU = any(Path("/proc/driver/nvidia/gpus").glob("*"))
VISIBILITY = ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"]


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch, tmp_path_factory):
    """The root of a machine that has two simulated GPUs, and nothing in /sys or /dev."""
    for name in [*VISIBILITY, "ENFORCE_BACKEND", "ENFORCE_ARCH", "HSA_OVERRIDE_GFX_VERSION"]:
        monkeypatch.delenv(name, raising=False)
    for name, value in simulated_driver(tmp_path_factory.mktemp("gpu"), devices=2).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(isolation, "ROOT", str(tmp_path))
    return tmp_path


@pytest.fixture
def odd_driver(monkeypatch, standin_driver):
    """The stand-in takes the simulator's place, for STANDIN_DRIVER to steer."""
    monkeypatch.setenv("LD_LIBRARY_PATH", str(standin_driver.parent))


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def doctor(*arguments, code, **env):
    return run(sys.executable, "-m", "enforce", "doctor", *arguments, env=env, returncode=code)


def test_devices_are_described():
    cuda = enforce.probe().backends["cuda"]
    assert (cuda.available, cuda.reason, cuda.driver_version[:3]) == (True, None, "13.")
    assert cuda.devices[1] == enforce.Device("cuda", 1, "Simulated GPU", "sm_90", 32, 2**34)
    assert enforce.require_gpu(min_arch="SM_80") == cuda.devices[0]


def test_the_caller_loads_no_driver():
    source = "import enforce; enforce.require_gpu(); print(open('/proc/self/maps').read())"
    assert "libcuda" not in run_python(source).stdout


@pytest.mark.full
@pytest.mark.usefixtures("odd_driver")
def test_what_the_driver_will_not_say_is_unknown(monkeypatch):
    monkeypatch.setenv("STANDIN_DRIVER", "vague")
    assert enforce.require_gpu() == enforce.Device("cuda", 0, None, None, None, None)
    assert "unknown name, unknown architecture" in doctor(code=0).stdout


@pytest.mark.parametrize(
    ("variable", "value", "error", "words"),
    [
        pytest.param(
            *("STANDIN_DRIVER", "hanging", enforce.DriverError, "hung for over 8 s while starting"),
            marks=pytest.mark.full,
        ),
        ("STANDIN_DRIVER", "crashing", enforce.DriverError, "crashed .Aborted. while starting"),
        ("STANDIN_DRIVER", "mismatched", enforce.CudaDriverError, "SYSTEM_DRIVER_MISMATCH"),
        ("STANDIN_DRIVER", "old", enforce.DriverError, "for CUDA 11.8, is too old for"),
        ("CUDA_VISIBLE_DEVICES", "", enforce.NoDeviceError, "='' hides every GPU"),
    ],
)
def test_the_real_cause_is_a_finding_and_a_typed_error(
    request, monkeypatch, variable, value, error, words
):
    if variable == "STANDIN_DRIVER":
        request.getfixturevalue("odd_driver")
    monkeypatch.setenv(variable, value)
    if value == "hanging":
        monkeypatch.setattr(isolation, "TIME_LIMIT", 8)
    with pytest.raises(error, match=words) as caught:
        enforce.require_gpu()
    machine = enforce.probe()
    assert not machine.backends["cuda"].available
    assert caught.value.summary in machine.findings[0]


@pytest.mark.usefixtures("odd_driver")
def test_a_gpu_that_is_too_old_is_an_arch_mismatch(monkeypatch):
    monkeypatch.setenv("STANDIN_DRIVER", "mixed")
    assert enforce.require_gpu("CUDA", min_arch="9.0").index == 1
    with pytest.raises(enforce.ArchMismatchError, match="sm_100 or later, got sm_80, sm_90"):
        enforce.require_gpu(min_arch="sm_100")


def test_a_pytorch_with_no_code_for_the_gpu_is_a_finding(machine, monkeypatch):
    build = "class _C:\n    _cuda_getArchFlags = lambda: 'sm_70 sm_86'"
    write(machine, {"torch/__init__.py": build, "torch/version.py": "cuda = '12.1'\nhip = None"})
    monkeypatch.syspath_prepend(machine)
    assert "no code for sm_90: it was built for sm_70, sm_86" in enforce.probe().findings[0]


@pytest.mark.parametrize(
    ("targets", "device", "lacks"),
    [
        ("sm_80", "sm_86", False),
        ("sm_86", "sm_80", True),
        ("sm_90 compute_90", "sm_120", False),
        ("sm_90 compute_90a", "sm_120", True),
        ("gfx90a:xnack- gfx942", "gfx90a", False),
        ("gfx906", "gfx90a", True),
        ("gfx11-generic", "gfx1151", False),
        ("", "sm_90", False),
        ("sm_80 sm_86", "sm_87", False),
        ("sm_87", "sm_89", True),
        ("sm_80 compute_80", "sm_87", False),
        ("sm_100f", "sm_103", False),
        ("compute_100f", "sm_120", True),
    ],
)
def test_which_builds_run_on_which_gpus(targets, device, lacks):
    assert lacks_code(targets.split(), parse_arch(device)) is lacks


def test_cubins_run_where_pytorch_says_they_do():
    known = pytest.importorskip("torch").cuda.DEVICE_REQUIREMENT
    for built, device in itertools.product(known, known):
        runs = any_runs([f"sm_{built}"], parse_arch(f"sm_{device}"))
        depends_on_the_release = (built, device) in [(80, 87), (86, 87)]
        assert runs is (None if depends_on_the_release else device in known[built]), (built, device)


@pytest.mark.parametrize(
    ("least", "device", "suits"),
    [
        ("sm_90a", "sm_90", True),
        ("sm_90a", "sm_120", False),
        ("sm_100f", "sm_103", True),
        ("sm_100f", "sm_120", False),
        ("sm_80", "sm_87", True),
    ],
)
def test_a_suffix_narrows_min_arch(monkeypatch, least, device, suits):
    monkeypatch.setenv("ENFORCE_ARCH", device)
    if suits:
        assert enforce.require_gpu(min_arch=least).arch == device
    else:
        with pytest.raises(enforce.ArchMismatchError, match=f"that runs {least}, got {device}"):
            enforce.require_gpu(min_arch=least)


def test_a_machine_can_be_hashed_and_stored():
    machine = enforce.probe()
    assert {machine: "seen"}[pickle.loads(pickle.dumps(machine))] == "seen"


@pytest.mark.parametrize(
    ("value", "cards", "blamed", "mentioned"),
    [
        ("0", 2, False, False),
        ("0,9", None, False, False),
        ("1", 2, False, True),
        ("3", None, False, True),
        ("GPU-8932f937", 2, False, True),
        ("2", 2, True, True),
        ("-1,0", 2, True, True),
        ("NoDevFiles", None, True, True),
        ("", 0, False, False),
    ],
)
def test_cuda_visible_devices_is_blamed_only_if_it_names_no_gpu(
    monkeypatch, value, cards, blamed, mentioned
):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", value)
    error = diagnosis.obstacle("cuda", Facts(cards=cards, loaded=True, status=100, step=None))
    assert ("hides every GPU" in error.summary) is blamed
    assert ("CUDA_VISIBLE_DEVICES" in str(error)) is mentioned


@pytest.mark.parametrize(
    ("driver", "runtime", "count"),
    [("12.2", "12.10", 1), ("12.10", "12.9", 0), ("12.4", "12.4", 0), ("12.4", "13.5", 0)],
)
def test_only_a_lower_minor_release_gets_the_note_on_ptx(driver, runtime, count):
    facts = Facts(driver_version=driver, runtime_version=runtime)
    assert len(diagnosis.notices("cuda", facts)) == count


def test_the_doctor_reads_nvidias_real_driver():
    pytest.importorskip("cuda.bindings")
    # Even a machine that has a GPU then shows none.
    env = {"LD_LIBRARY_PATH": str(real_driver()), "CUDA_VISIBLE_DEVICES": "99"}
    report = json.loads(doctor("--json", code=1, ENFORCE_BACKEND="cuda", **env).stdout)
    cuda = report["backends"]["cuda"]
    assert (cuda["available"], cuda["driver_version"], cuda["devices"]) == (False, "13.2", [])
    note = f"for CUDA 13.2, is older than the runtime ({cuda['runtime_version']})"
    assert any(note in finding for finding in report["findings"])


def test_the_real_driver_with_no_card_does_not_blame_device_0(monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(real_driver()))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    facts = isolation.gather(["cuda"], with_torch=False)["cuda"]
    if not HAS_NVIDIA_GPU:
        assert facts.status == 100
        assert diagnosis.obstacle("cuda", facts).summary.endswith("loads, but finds no GPU.")
    assert facts.loaded


def test_interop_over_cuda_python_is_a_finding(machine, monkeypatch):
    pytest.importorskip("cuda.bindings")
    metadata = "Metadata-Version: 2.1\nName: hip-python-interop\nVersion: 7.0\n"
    write(machine, {"hip_python_interop-7.0.dist-info/METADATA": metadata})
    monkeypatch.syspath_prepend(machine)
    assert "hip-python-interop has overwritten" in enforce.probe().findings[0]


def test_a_small_dev_shm_is_a_finding(monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: type("Usage", (), {"total": 2**26}))
    assert "/dev/shm holds only 64 MiB" in enforce.probe().findings[-1]


def test_overrides_apply_and_are_reported(monkeypatch):
    monkeypatch.setenv("ENFORCE_ARCH", " SM_86\r")
    assert enforce.require_gpu().arch == "sm_86"
    monkeypatch.setenv("ENFORCE_BACKEND", "None")
    assert enforce.probe().findings[:2] == (
        "ENFORCE_BACKEND=none overrides detection.",
        "ENFORCE_ARCH=sm_86 overrides detection.",
    )
    with pytest.raises(enforce.NoDeviceError, match="ENFORCE_BACKEND=none"):
        enforce.require_gpu()


@pytest.mark.parametrize(("name", "value"), [("ENFORCE_BACKEND", "metal"), ("ENFORCE_ARCH", "x")])
def test_a_bad_override_is_refused_by_name(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(ValueError, match=f"{name}='{value}'"):
        enforce.probe()
    assert name in doctor(code=2).stderr


@pytest.mark.full
def test_arch_prints_only_the_architecture_or_nothing(standin_driver):
    assert doctor("--arch", code=0).stdout == "sm_90\n"
    assert doctor("--arch", code=0, ENFORCE_ARCH="gfx90a:xnack-").stdout == "gfx90a\n"
    odd = {"LD_LIBRARY_PATH": standin_driver.parent}
    for env in (
        {"STANDIN_DRIVER": "mixed", **odd},
        {"STANDIN_DRIVER": "vague", **odd},
        {"ENFORCE_BACKEND": "none"},
    ):
        done = doctor("--arch", code=1, **env)
        assert (done.stdout, "cannot tell" in done.stderr) == ("", True)


def test_json_has_the_backends_and_findings():
    report = json.loads(doctor("--json", code=0).stdout)
    assert report["format"] == 1
    assert report["backends"]["cuda"]["devices"][0]["arch"] == "sm_90"


@pytest.mark.parametrize("has_bindings", [True, False])
def test_this_machines_true_cause_with_and_without_bindings(has_bindings, machine, monkeypatch):
    if has_bindings:
        pytest.importorskip("cuda.bindings")
    amd_library("amdhip64")
    monkeypatch.setattr(isolation, "ROOT", "/")
    monkeypatch.delenv("LD_LIBRARY_PATH")
    if not has_bindings:
        site = Path(sysconfig.get_path("purelib"))
        for package in site.iterdir():
            if not package.name.startswith(("cuda", "hip", "rocm")):
                (machine / package.name).symlink_to(package)
        monkeypatch.setattr(sys, "path", [str(machine) if p == str(site) else p for p in sys.path])
    found = isolation.gather(["cuda", "hip"], with_torch=False)
    assert [bool(facts.binding) for facts in found.values()] == [has_bindings] * 2
    assert found["hip"].runtime_version
    for platform, has_gpu in {
        "cuda": HAS_NVIDIA_GPU,
        "hip": os.access("/dev/kfd", os.W_OK),
    }.items():
        assert (diagnosis.obstacle(platform, found[platform]) is None) == has_gpu


def test_a_hip_runtime_that_does_not_load_is_named(machine, monkeypatch):
    write(machine, dict.fromkeys(HIP_RUNTIMES, "not a library"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(machine))
    monkeypatch.setenv("ROCM_PATH", str(machine))
    with pytest.raises(enforce.DriverError, match=r"libamdhip64\.so cannot be loaded"):
        enforce.require_gpu("hip")


def test_a_second_vendors_card_with_no_software_is_only_a_notice(machine, monkeypatch):
    card = "sys/bus/pci/devices/0000:05:00.0"
    write(machine, {f"{card}/vendor": "0x1002\n", f"{card}/class": "0x030000\n"})
    write(machine, dict.fromkeys(HIP_RUNTIMES, "not a library"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(machine), prepend=":")
    monkeypatch.setenv("ROCM_PATH", str(machine))
    found = survey(with_torch=False)
    assert found.problems == []
    assert any("libamdhip64.so cannot be loaded." in each for each in found.machine.findings)


class TestSysfs:
    @pytest.fixture(autouse=True)
    def topology(self, machine):
        nodes = "sys/class/kfd/kfd/topology/nodes"
        gpu = "simd_count 416\nwave_front_size {}\ngfx_target_version {}\nunique_id {}\n"
        files = {
            f"{nodes}/0/properties": "cpu_cores_count 64\nsimd_count 0\n",
            f"{nodes}/2/properties": gpu.format(64, 90010, 255) + "drm_render_minor 128\n",
            f"{nodes}/2/mem_banks/0/properties": "heap_type 1\nsize_in_bytes 68719476736\n",
            f"{nodes}/10/properties": gpu.format(32, 110501, 7) + "odd line\n",
            # A folder cannot be read as a file, even by root.
            f"{nodes}/3/properties/denied": "",
            "sys/class/drm/renderD128/device/product_name": "Instinct MI210\n",
        }
        write(machine, files)

    def test_gpus_are_listed_in_order_and_cpus_are_not(self, machine):
        assert enforce.probe().backends["hip"].devices == (
            enforce.Device("hip", 0, "Instinct MI210", "gfx90a", 64, 2**36),
            enforce.Device("hip", 1, None, "gfx1151", 32, None),
        )
        assert kfd.gpu_nodes(machine)[1] == 1

    @pytest.mark.parametrize(
        ("env", "archs"),
        [
            ({"HIP_VISIBLE_DEVICES": "1"}, ["gfx1151"]),
            ({"CUDA_VISIBLE_DEVICES": "1,1,0"}, ["gfx1151", "gfx90a"]),
            ({"HIP_VISIBLE_DEVICES": "1, 0"}, ["gfx1151"]),
            ({"ROCR_VISIBLE_DEVICES": "1, 0"}, ["gfx1151", "gfx90a"]),
            ({"ROCR_VISIBLE_DEVICES": "1,1,0"}, ["gfx1151"]),
            ({"ROCR_VISIBLE_DEVICES": "gpu-00000000000000F"}, ["gfx90a"]),
            ({"ROCR_VISIBLE_DEVICES": "GPU-0000"}, []),
            ({"HIP_VISIBLE_DEVICES": "GPU-0000"}, ["gfx90a"]),
            ({"ROCR_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "0"}, ["gfx1151"]),
            ({"ROCR_VISIBLE_DEVICES": "GPU-00000000000000ff"}, ["gfx90a"]),
            ({"HIP_VISIBLE_DEVICES": "-1,0"}, []),
            ({"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}, ["gfx1030"] * 2),
        ],
    )
    def test_variables_apply(self, machine, monkeypatch, env, archs):
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        assert [each["arch"] for each in kfd.visible_devices(kfd.gpu_nodes(machine)[0])] == archs

    def test_a_variable_that_hides_every_gpu_is_named(self, monkeypatch):
        amd_library("amdhip64")
        monkeypatch.setenv("ROCR_VISIBLE_DEVICES", "5")
        with pytest.raises(enforce.NoDeviceError, match="ROCR_VISIBLE_DEVICES='5' hides"):
            enforce.require_gpu("hip")

    def test_no_permission_on_dev_kfd_is_named(self, machine, monkeypatch):
        def deny(path, flags):
            raise PermissionError(path)

        with monkeypatch.context() as patch:
            patch.setattr(os, "open", deny)
            facts = Facts(loaded=True, status=100, kfd=kfd.access(machine), step=None)
        assert "no permission to open /dev/kfd" in diagnosis.obstacle("hip", facts).summary


def test_no_radeon_stands_for_an_instinct():
    names = ("gfx908", "gfx90a", "gfx90c", "gfx942", "gfx1030")
    suiting = [name for name in names if reaches(parse_arch(name), parse_arch("gfx90a"))]
    assert suiting == ["gfx90a", "gfx942"]
