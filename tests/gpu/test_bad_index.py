"""The example that carries a bad index from a kernel to Python."""

import sys

import pytest

import enforce
from support.compilers import nvcc, python_headers
from support.gpu import nvcc_for_gpu, with_pytorch
from support.late_failures import Rows
from support.processes import ROOT, own_process, run

EXAMPLE = ROOT / "examples/bad_index"


def build(folder, compiler):
    flags = ["-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", *python_headers()]
    compiler(*flags, EXAMPLE / "gather.cu", "-o", folder / "gather.so")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("bad_index"), nvcc_for_gpu)


@pytest.mark.full
def test_the_example_builds_and_with_no_gpu_raises_a_typed_error(tmp_path):
    env = {"PYTHONPATH": build(tmp_path, nvcc), "CUDA_VISIBLE_DEVICES": ""}
    done = run(sys.executable, EXAMPLE / "main.py", env=env, returncode=1)
    assert "enforce.backends.cuda." in done.stderr


@pytest.mark.full
@pytest.mark.gpu
def test_the_example_shows_the_index_and_goes_on(folder):
    path = ":".join(map(str, [folder, *sys.path]))
    printed = run(sys.executable, EXAMPLE / "main.py", env={"PYTHONPATH": path}).stdout
    assert "precondition (enforce): Expected i < size: index 7 of 3" in printed
    assert printed.endswith("[30.0, 10.0]\n")


@pytest.mark.full
@pytest.mark.gpu
@pytest.mark.parametrize(
    "beside",
    [
        "math",
        pytest.param("torch", marks=[with_pytorch, pytest.mark.full]),
        "cuda.bindings.runtime",
    ],
)
@own_process
def test_python_finds_a_soft_failure_that_the_extension_has_not_waited_for(folder, beside):
    __import__(beside)
    sys.path.insert(0, folder)
    import gather

    table = gather.Table([10, 20, 30])
    table.start([0, 5])
    with pytest.raises(enforce.PreconditionError, match="index 5"):
        enforce.synchronize()
    with pytest.raises(enforce.PreconditionError) as caught, enforce.guard("lookup", sync=True):
        table.start([4])
    assert caught.value.labels == ("lookup",)
    assert caught.value.location.file.endswith("gather.cu")
    enforce.synchronize()
    assert enforce.first_fatal() is None


@pytest.mark.full
@pytest.mark.gpu
@own_process
def test_a_bad_index_in_a_kernel_ends_no_loop(folder):
    sys.path.insert(0, folder)
    import gather

    table = gather.Table([10, 20, 30])
    for wait in (lambda: table.take([7]), lambda: (table.start([7]), enforce.synchronize())):
        with pytest.raises(enforce.PreconditionError, match="index 7 of 3"):
            list(Rows(wait))
