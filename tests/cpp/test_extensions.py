"""Real torch.ops and nanobind modules. test_bridge.py has pybind11's."""

import re
import signal
import sys
import sysconfig
from pathlib import Path

import pytest

import enforce
from support.compilers import CPP_TESTS, NVIDIA_HEADERS, SHARED, cxx, nvcc
from support.extension_samples import BLOCKS, sample
from support.late_failures import expect_no_kind_to_be_swallowed
from support.processes import own_process, run_python
from support.vendors import nvidia_header

pytestmark = pytest.mark.full


def build(folder, name, sources, *flags, **options):
    """One unit holds all the sources, since their headers are what takes the time."""
    nvidia_header("cuda_runtime_api.h")
    (folder / "unit.cpp").write_text("\n".join(sources))
    output = folder / f"{name}.so"
    usual = [*SHARED, *NVIDIA_HEADERS, "-Wno-pedantic"]
    cxx(*usual, folder / "unit.cpp", *flags, "-o", output, **options)
    return output


@pytest.fixture(scope="module")
def torch_root():
    return Path(pytest.importorskip("torch").__file__).parent


@pytest.fixture(scope="module")
def torch_library(torch_root, tmp_path_factory):
    sources = [sample("cpp", "TORCH_LIBRARY"), (CPP_TESTS / "torch_ops.cpp").read_text()]
    flags = [f"-isystem{torch_root}/include", f"-L{torch_root}/lib", "-lc10", "-ltorch_cpu"]
    return build(tmp_path_factory.mktemp("torch"), "kernels", sources, *flags, standard=20)


@pytest.fixture(scope="module")
def ops(torch_library):
    import torch

    torch.ops.load_library(torch_library)
    return torch.ops.ported


@pytest.fixture(scope="module")
def nanobind_folder(tmp_path_factory):
    root = Path(pytest.importorskip("nanobind").__file__).parent
    folder = tmp_path_factory.mktemp("nanobind")
    includes = [root / "include", root / "ext/robin_map/include", sysconfig.get_path("include")]
    flags = [f"-isystem{each}" for each in includes]
    cxx(*SHARED, *flags, "-w", "-c", root / "src/nb_combined.cpp", "-o", folder / "nanobind.o")
    sources = [sample("cpp", "NB_MODULE"), (CPP_TESTS / "nanobind_module.cpp").read_text()]
    built = build(folder, "bound", sources, *flags, folder / "nanobind.o")
    (folder / "kernels.so").symlink_to(built)
    return folder


def raised_by(function, *arguments):
    with pytest.raises(Exception, match=r"words|Expected") as caught:
        function(*arguments)
    return caught.value


def guarded(function):
    def call(*arguments):
        with enforce.guard():
            function(*arguments)

    return call


PORTS = {
    "TORCH_CHECK": enforce.PreconditionError,
    "TORCH_CHECK_INDEX": enforce.OutOfRangeError,
    "TORCH_CHECK_VALUE": enforce.InvalidArgumentError,
    "TORCH_CHECK_TYPE": enforce.InvalidTypeError,
    "TORCH_CHECK_NOT_IMPLEMENTED": enforce.UnimplementedError,
    "TORCH_CHECK_WITH": enforce.OutOfMemoryError,
}


@pytest.mark.parametrize("macro", PORTS)
def test_a_port_raises_the_class_that_pytorchs_macro_did(ops, macro):
    assert type(raised_by(ops.after, macro)) is type(raised_by(ops.before, macro))


@pytest.mark.parametrize(("macro", "ours"), PORTS.items())
def test_a_guard_recovers_our_class_and_keeps_pytorchs(ops, macro, ours):
    error = raised_by(guarded(ops.after), macro)
    assert isinstance(error, ours)
    assert isinstance(error, type(raised_by(ops.before, macro)))
    assert error.location.function == "after"


@pytest.mark.parametrize(
    ("library", "code", "name"),
    [
        ("cuda", 1, "AcceleratorError"),
        ("cuda", 2, "AcceleratorError"),
        ("cuda", 700, "AcceleratorError"),
        ("nccl", 2, "DistBackendError"),
        ("cublas", 3, "OutOfMemoryError"),
        ("cublas", 7, "RuntimeError"),
    ],
)
def test_a_status_raises_pytorchs_class_for_its_library(ops, library, code, name):
    plain = raised_by(ops.check, library, code)
    assert type(plain).__name__ == name
    assert getattr(plain, "error_code", code) == code
    error = raised_by(guarded(ops.check), library, code)
    assert isinstance(error, enforce.lookup(code, library))
    assert isinstance(error, type(plain))
    assert (error.location.function, error.detail) == ("check", "words")
    assert error.call.endswith("(code)")


def test_a_comparison_is_a_value_error_unless_given_a_kind(ops):
    assert type(raised_by(ops.compare, False)) is ValueError
    assert type(raised_by(ops.compare, True)) is RuntimeError


def test_a_late_failure_ends_no_loop_under_torch_ops(ops):
    expect_no_kind_to_be_swallowed(ops.fail_softly)


def test_a_retry_that_succeeds_raises_nothing(ops):
    assert ops.calls_until_free() == 2


def test_a_warning_goes_the_way_of_torch_warn(ops, capfd):
    ops.before("")
    ops.after("")
    warned = re.findall(r"^\[W.* unit\.cpp:\d+\] Warning: (\w+)", capfd.readouterr().err, re.M)
    assert warned == ["words", "cudaErrorInvalidValue"]


def test_the_header_compiles_in_nvcc_and_with_a_pytorch_before_2_8(torch_root, tmp_path):
    nvidia_header("cuda_runtime_api.h")
    (tmp_path / "older.cu").write_text(
        """
        #define AcceleratorError NotYetAdded
        #include <c10/util/Exception.h>
        #undef AcceleratorError
        #include <enforce/torch.hpp>
        void start() { enforce::use_torch_errors(); }
        """
    )
    nvcc(f"-isystem={torch_root}/include", "-c", tmp_path / "older.cu", "-o", tmp_path / "older.o")


def test_the_pytorch_sample(torch_library):
    done = run_python(sample("python", "torch.ops"), cwd=torch_library.parent)
    assert done.stdout == sample("text", "IndexError")


def load(folder):
    sys.path.insert(0, folder)
    return __import__("bound")


@own_process
def test_nanobind_raises_our_classes_and_leaves_others_alone(nanobind_folder):
    bound = load(nanobind_folder)
    with pytest.raises(enforce.lookup("cudaErrorMemoryAllocation")) as caught:
        bound.check(2)
    assert (caught.value.call, caught.value.detail) == ("status(code)", "caf\ufffd")
    for number, kind in enumerate(enforce.Kind):
        assert raised_by(bound.throw_kind, number).kind is kind
    with pytest.raises(IndexError, match="not ours") as caught:
        bound.throw_other()
    assert type(caught.value) is IndexError


@own_process
def test_a_late_failure_ends_no_loop_under_nanobind(nanobind_folder):
    expect_no_kind_to_be_swallowed(load(nanobind_folder).fail_softly)


@own_process
def test_nanobind_shares_warnings_and_the_first_fatal_error(nanobind_folder):
    bound = load(nanobind_folder)
    with pytest.warns(enforce.GpuWarning, match="cudaErrorInvalidValue"):
        assert not bound.warn(1)
    assert bound.swallow(700)
    assert enforce.first_fatal().code == 700


@own_process
def test_ctrl_c_ends_a_wait_under_nanobind(nanobind_folder):
    bound = load(nanobind_folder)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    with pytest.raises(KeyboardInterrupt):
        bound.wait_an_hour()


def test_a_nanobind_module_without_the_package_says_so_on_import(nanobind_folder):
    source = "import sys; sys.modules['enforce'] = None; import bound"
    assert "enforce._bridge" in run_python(source, cwd=nanobind_folder, returncode=1).stderr


def test_the_nanobind_sample(nanobind_folder):
    done = run_python(sample("python", "import kernels"), cwd=nanobind_folder)
    assert done.stdout == sample("text", "invalid_argument")


def test_the_page_has_no_sample_but_those_that_are_run():
    assert sorted(each for each, _ in BLOCKS) == ["cpp"] * 3 + ["python"] * 2 + ["text"] * 2
