"""`enforce doctor` on what is installed. Each fault is planted, and must be named."""

import base64
import hashlib
import json
import shutil
import sys

import pytest

from support.binaries import make_wheel, with_ptx_version
from support.compilers import cxx
from support.simulator import python_with_cuda_torch, simulate


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a wheel of these files, in a folder that is then all of `sys.path` that has any."""
    site = tmp_path / "site"
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr("importlib.metadata.DistributionFinder.Context.path", [str(site)])

    def install(name, members):
        info = f"{name.replace('-', '_')}-1.0.dist-info"
        record = [f"{path},sha256={digest(data)},{len(data)}\n" for path, data in members.items()]
        members = members | {
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            f"{info}/RECORD": "".join(record),
        }
        shutil.unpack_archive(make_wheel(tmp_path / "next.zip", members), site)
        return site

    return install


def digest(data):
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def beyond_the_machine(report):
    return [each for each in report["findings"] if not each.startswith(("This GPU is", "/dev/shm"))]


def doctor_beside_pytorch(*, code, arch="sm_90", **env):
    doctor = [python_with_cuda_torch(), "-m", "enforce", "doctor", "--json"]
    env["ENFORCE_BACKEND"] = "cuda"
    return json.loads(
        simulate(*doctor, options=[f"--arch={arch}"], env=env, returncode=code).stdout
    )


def library_of_pytorchs(name):
    return next(python_with_cuda_torch().parents[1].glob(f"lib/*/*/nvidia/*/lib/{name}"))


@pytest.mark.full
def test_a_healthy_pytorch_gives_no_finding(tmp_path):
    # A copy on the loader's path does no harm, since this release loads its wheels' first.
    shutil.copy(library_of_pytorchs("libcufile.so.0"), tmp_path)
    report = doctor_beside_pytorch(code=0, arch="sm_75", LD_LIBRARY_PATH=tmp_path)
    assert beyond_the_machine(report) == ["ENFORCE_BACKEND=cuda overrides detection."]
    code = {each["file"].rpartition("/")[2]: each["code"] for each in report["binaries"]}
    assert "sm_86" in code["libtorch_cuda.so"]
    assert report["environment"]["packages"]["torch"].startswith("2.14")


@pytest.mark.full
def test_an_extension_for_another_card_is_named(command, built, install, simulate_children):
    simulate_children(arch="sm_120")
    site = install("fast-ops", {"fast_ops/_C.so": built("libold.so").read_bytes()})
    install("portable", {"portable/_C.so": built("libptx.so").read_bytes()})
    [finding] = beyond_the_machine(command.json("doctor", code=1))
    assert finding.startswith(
        f"No code for sm_120: {site}/fast_ops/_C.so (fast-ops 1.0) holds sm_80 and no PTX."
    )
    assert beyond_the_machine(command.json("doctor", "--for=sm_86", code=0)) == []


def test_an_extension_with_ptx_newer_than_the_driver_is_named(
    command, built, install, simulate_children
):
    simulate_children(arch="sm_90")
    install("fast-ops", {"_C.so": with_ptx_version(built("libptx.so").read_bytes(), 10, 0)})
    [finding] = beyond_the_machine(command.json("doctor", code=1))
    assert "_C.so (fast-ops 1.0) holds only PTX 10.0 for sm_90, which needs a driver" in finding


@pytest.mark.full
def test_an_extension_for_a_later_cuda_is_named(
    command, built, install, standin_driver, monkeypatch
):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(standin_driver.parent))
    monkeypatch.setenv("STANDIN_DRIVER", "old")
    install("fast-ops", {"_C.so": built("libseparate.so").read_bytes()})
    assert "_C.so (fast-ops 1.0) is linked to CUDA 13." in command("doctor", code=1)


@pytest.mark.full
def test_a_wheel_with_a_library_for_each_card_is_no_problem(
    command, built, install, simulate_children
):
    simulate_children(arch="sm_120")
    names = ("libhopper.so", "libptx.so", "libmixed.so")
    install("many", {name: built(name).read_bytes() for name in names})
    assert beyond_the_machine(command.json("doctor", code=0)) == []


def test_an_unread_extension_is_named(command, built, install, simulate_children):
    simulate_children()
    install("fast-ops", {"_C.so": built("libold.so").read_bytes()[:5000]})
    assert "_C.so was not read: it is cut short" in command("doctor", code=0)


def test_wheels_that_overwrite_each_other_are_named(command, install, simulate_children):
    simulate_children()
    library, shared = "nvidia/nccl/lib/libnccl.so.2", {"nvidia/lib/libnvToolsExt.so.1": b"alike"}
    install("nvidia-nccl-cu13", {library: b"for CUDA 13"} | shared)
    site = install("nvidia-nccl-cu12", {library: b"for CUDA 12"} | shared)
    assert beyond_the_machine(command.json("doctor", code=1)) == [
        "nvidia-nccl-cu12 1.0 and nvidia-nccl-cu13 1.0 overwrite each other's libraries: "
        f"{site / library}. The copy that is there now is from nvidia-nccl-cu12 1.0. "
        "Uninstall them all, then install the one that you need."
    ]
    shutil.rmtree(site / "nvidia_nccl_cu12-1.0.dist-info")
    (site / library).unlink()
    assert f"nvidia-nccl-cu13 1.0 has lost {site / library}." in command("doctor", code=0)


@pytest.mark.full
def test_a_library_that_pytorch_loads_in_place_of_its_wheels_is_named(tmp_path):
    own = library_of_pytorchs("libcufile.so.0")
    other = shutil.copy(own, tmp_path / "libcufile.so.0.9.9")
    finding = doctor_beside_pytorch(code=1, LD_PRELOAD=other)["findings"][0]
    assert finding.startswith(f"PyTorch loads {other}, and not {own} from the wheel nvidia-cufile")
    assert finding.endswith("take it out of LD_PRELOAD.")


def test_so_is_one_that_breaks_the_import(command, install, tmp_path, monkeypatch):
    """Here PyTorch is a stand-in for its older releases, which LD_LIBRARY_PATH could mislead."""

    def library(path, source, *flags):
        path.parent.mkdir(exist_ok=True)
        cxx("-shared", "-fPIC", "-xc++", "-", "-xnone", *flags, "-o", path, input=source)
        return path.read_bytes()

    name, system = "libnvJitLink.so.12", tmp_path / "system"
    library(system / name, "", f"-Wl,-soname,{name}")
    own = library(tmp_path / name, "void add() {}", f"-Wl,-soname,{name}")
    linking = [tmp_path / name, "-Wl,--enable-new-dtags,-rpath,$ORIGIN/../../nvidia"]
    install("nvidia-nvjitlink-cu12", {f"nvidia/{name}": own})
    torch = {
        "torch/version.py": b"cuda = '12.4'; hip = None",
        "torch/__init__.py": b"import ctypes; ctypes.CDLL(__path__[0] + '/lib/libtorch_python.so')",
        "torch/lib/libtorch_python.so": library(
            tmp_path / "torch.so", "void add(); void use() { add(); }", *linking
        ),
    }
    site = install("torch", torch)
    monkeypatch.setenv("ENFORCE_BACKEND", "cuda")
    assert "PyTorch" not in command("doctor", code=None)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(system))
    printed = command("doctor", code=1)
    assert f"PyTorch loads {system / name}, and not {site}/nvidia/{name} from the wheel" in printed
    assert f"take {system} out of LD_LIBRARY_PATH." in printed
    assert "PyTorch cannot be imported: OSError" in printed


def test_the_report_has_what_a_bug_report_needs_and_no_other_variable(
    command, install, monkeypatch
):
    install("nvidia-cublas", {})
    install("requests", {})
    monkeypatch.setenv("ENFORCE_BACKEND", "none")
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "8.0")
    monkeypatch.setenv("CUDA_TOKEN", "hush")
    printed = command("doctor", code=0)
    for words in (sys.executable, "packages: nvidia-cublas 1.0\n", "TORCH_CUDA_ARCH_LIST=8.0"):
        assert words in printed
    assert "hush" not in printed
