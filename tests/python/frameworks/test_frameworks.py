import types

import pytest

import enforce
from enforce._frameworks.cupy import CuPy
from enforce._frameworks.pytorch import PyTorch


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def accelerator_error(torch, text, code):
    error = torch.AcceleratorError(f"CUDA error: {text}")
    error.error_code = code
    return error


def test_a_rocm_build_of_pytorch_means_hip_when_it_says_cuda(torch, monkeypatch):
    monkeypatch.setattr(torch.version, "hip", "7.1")
    for exception in (
        accelerator_error(torch, "invalid device function", 98),
        RuntimeError("CUDA error: invalid device function"),
    ):
        with pytest.raises(enforce.HipError) as caught, enforce.guard():
            raise exception
        assert caught.value.status_name == "hipErrorInvalidDeviceFunction"
    assert not enforce.classify(accelerator_error(torch, "?", 911)).fatal
    memory = enforce.classify(torch.OutOfMemoryError("CUDA out of memory. Tried to allocate"))
    assert memory.summary == "HIP out of memory."
    blas = RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(h)`")
    assert enforce.classify(blas).library == "hipblas"


def test_pytorchs_second_line_tells_the_vendor_in_any_process(torch):
    for name, library in ("hipErrorOutOfMemory", "hip"), ("cudaErrorMemoryAllocation", "cuda"):
        error = accelerator_error(torch, f"out of memory\nSearch for `{name}' in the docs", 2)
        assert enforce.classify(error).library == library


def test_the_legacy_stream_is_pytorchs_default_one(monkeypatch):
    cuda = types.SimpleNamespace(default_stream=lambda: "default", ExternalStream=lambda at: at)
    monkeypatch.setattr(PyTorch, "_cuda", cuda)
    assert [PyTorch()._stream(handle) for handle in (0, 1, 2)] == ["default", "default", 2]


@pytest.mark.parametrize(
    ("answer", "is_capturing"),
    [
        (True, True),
        (False, False),
        (RuntimeError("streamIsCapturing is not supported in ROCm"), False),
        (RuntimeError("an error has invalidated the capture sequence"), True),
    ],
)
def test_cupy_is_asked_about_a_capture_on_rocm_too(answer, is_capturing, monkeypatch):
    def ask(stream):
        if isinstance(answer, Exception):
            raise answer
        return answer

    runtime = pytest.importorskip("cupy").cuda.runtime
    monkeypatch.setattr(runtime, "is_hip", True)
    monkeypatch.setattr(runtime, "streamIsCapturing", ask)
    assert CuPy().is_capturing(0x5150) is is_capturing


@pytest.mark.parametrize("name", ["NVCCException", "HIPCCException", "JitifyException"])
def test_each_of_cupys_compilers_gives_a_compilation_error(name):
    cls = getattr(pytest.importorskip("cupy.cuda.compiler"), name)
    with pytest.raises(enforce.CompilationError) as caught, enforce.guard():
        raise cls("expected a ';'")
    assert isinstance(caught.value, cls)
