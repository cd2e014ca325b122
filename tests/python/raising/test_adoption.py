import ctypes
import errno
import pickle
import traceback
import types

import pytest

import enforce
from enforce._catalog.kinds import KIND_CLASSES
from support.processes import own_process, run_python
from support.vendors import driver_library

OOM_TEXT = "CUDA out of memory. Tried to allocate 20.00 MiB"


def adopted(original):
    """What a guard makes of the exception, having checked that it has lost nothing."""
    text, args, attributes = str(original), original.args, dict(vars(original))
    with pytest.raises(type(original)) as caught, enforce.guard("step"):
        raise original
    error = caught.value
    for twin in (error, pickle.loads(pickle.dumps(error))):
        assert isinstance(twin, type(original))
        assert (str(twin), twin.args) == (text, args)
        assert all(getattr(twin, name) == value for name, value in attributes.items())
        assert "during:   step" in twin.__notes__[-1]
    assert error.__context__ is original.__context__
    return error


def raised_by(function, *arguments):
    try:
        function(*arguments)
    except Exception as exception:
        return exception.with_traceback(None)
    raise AssertionError(f"{function} did not fail")


def test_pytorch_out_of_memory_is_both_classes():
    error = adopted(pytest.importorskip("torch").OutOfMemoryError(OOM_TEXT))
    assert isinstance(error, enforce.OutOfMemoryError)
    assert error.retryable


def test_pytorch_accelerator_errors_go_by_code_and_only_for_a_gpu_of_ours():
    torch = pytest.importorskip("torch")
    ours, other = torch.AcceleratorError("CUDA error: ?"), torch.AcceleratorError("XPU error: ?")
    ours.error_code = other.error_code = 710
    assert isinstance(adopted(ours), enforce.backends.cuda.AssertError)
    assert enforce.classify(other) is None


def test_pytorch_collective_errors():
    failure = pytest.importorskip("torch.distributed").DistBackendError("ncclRemoteError: gone")
    assert adopted(failure).recovery == "new_communicator"


def test_what_cupy_really_raises():
    cupy = pytest.importorskip("cupy")
    error = adopted(raised_by(cupy.cuda.runtime.malloc, 2**60))
    assert isinstance(error, enforce.CudaError)
    assert error.code == error.status


def test_cupys_other_classes():
    cupy = pytest.importorskip("cupy")
    assert adopted(cupy.cuda.memory.OutOfMemoryError(8, 16, 0)).kind == "out_of_memory"
    nvrtc = cupy.cuda.nvrtc
    program = nvrtc.createProgram("not C++", "bad.cu", [], [])
    assert adopted(raised_by(nvrtc.compileProgram, program, [])).kind == "compilation"


@pytest.fixture
def nvml_stub():
    return driver_library("nvidia-ml")


@own_process
def test_what_pynvml_really_raises(nvml_stub):
    ctypes.CDLL(nvml_stub)
    import pynvml

    error = adopted(raised_by(pynvml.nvmlInit))
    assert isinstance(error, enforce.DriverError)
    assert error.code == error.value


def test_what_cuda_core_really_raises():
    runtime = pytest.importorskip("cuda.bindings.runtime")
    utilities = pytest.importorskip("cuda.core._utils.cuda_utils")
    result = runtime.cudaMalloc(2**60)
    assert adopted(raised_by(utilities.handle_return, result)).code == int(result[0])


def test_a_missing_driver_library_is_a_driver_error():
    pathfinder = pytest.importorskip("cuda.pathfinder")
    for original in (
        pathfinder.DynamicLibNotFoundError('"cuda" is an NVIDIA driver library'),
        RuntimeError("failed to dlopen 'libamdhip64.so'"),
        OSError(errno.ENOENT, "libcuda.so.1: cannot open shared object file"),
    ):
        error = adopted(original)
        assert isinstance(error, enforce.DriverError)
    assert error.errno == errno.ENOENT


def checked_raiser(exception):
    def start():
        raise exception

    return enforce.checked(types.SimpleNamespace(start=start))


def test_a_checked_call_adopts_what_its_binding_raises():
    api = checked_raiser(RuntimeError("failed to dlopen 'libamdhip64.so'"))
    with pytest.raises(enforce.DriverError) as caught:
        api.start()
    error = caught.value
    assert (error.call, error.location.file, error.__context__) == ("api.start()", __file__, None)
    assert traceback.extract_tb(error.__traceback__)[-1].name == "start"


@pytest.mark.parametrize("original", [TypeError(OOM_TEXT), RuntimeError("no"), SystemExit(3)])
def test_a_checked_call_leaves_other_exceptions_alone(original):
    with pytest.raises(type(original)) as caught:
        checked_raiser(original).start()
    assert caught.value is original
    assert vars(original) == {}


def test_a_checked_call_keeps_its_first_error_if_adoption_fails(monkeypatch):
    monkeypatch.setattr("enforce._checks.checkpoint.adopt", lambda exception: 1 / 0)
    with pytest.raises(RuntimeError, match=OOM_TEXT):
        checked_raiser(RuntimeError(OOM_TEXT)).start()


def test_the_real_driver_binding_fails_with_a_typed_error_with_or_without_a_driver():
    driver = enforce.checked(pytest.importorskip("cuda.bindings.driver"))
    with pytest.raises(enforce.GpuError):
        driver.cuDeviceGet(-1)


def test_the_original_traceback_is_kept():
    def deep_inside():
        raise RuntimeError(OOM_TEXT)

    for wrap in (enforce.enforce_gpu_success, enforce.retry(attempts=1)):
        with pytest.raises(enforce.OutOfMemoryError) as caught:
            wrap(deep_inside)()
        assert traceback.extract_tb(caught.tb)[-1].name == "deep_inside"
        assert caught.value.location.function == "deep_inside"
        assert "During handling" not in "".join(traceback.format_exception(caught.value))


def test_classes_that_will_not_combine_give_the_original_with_the_note():
    class Final(RuntimeError):
        def __init_subclass__(cls):
            raise TypeError

    class HasOwnCode(RuntimeError):
        code = "E42"

    for original in (Final(OOM_TEXT), HasOwnCode(OOM_TEXT)):
        with pytest.raises(RuntimeError) as caught, enforce.guard("outer"), enforce.guard("inner"):
            raise original
        assert caught.value is original
        assert ["during:   outer > inner" in note for note in original.__notes__] == [True]
        assert enforce.is_retryable(original)


BUILTINS = [MemoryError, RuntimeError, OSError, LookupError, ValueError, NotImplementedError]


def frameworks_exceptions():
    torch, cupy, pynvml = map(pytest.importorskip, ("torch", "cupy", "pynvml"))
    return [
        torch.OutOfMemoryError(OOM_TEXT),
        cupy.cuda.memory.OutOfMemoryError(8, 16, 0),
        cupy.cuda.runtime.CUDARuntimeError(2),
        cupy.cuda.compiler.CompileException("no", "source", "a.cu", ()),
        pynvml.NVMLError(pynvml.NVML_ERROR_MEMORY),
        RuntimeError(OOM_TEXT),
        RuntimeError(str(enforce.NotFoundError())),
        RuntimeError(str(enforce.UnimplementedError())),
        MemoryError("std::bad_alloc: out_of_memory: RMM failure at pool.hpp:30"),
        OSError("libcuda.so.1: cannot open shared object file"),
    ]


def is_caught_by(cls, exception):
    try:
        raise exception
    except cls:
        return True
    except Exception:
        return False


def test_the_same_handler_runs_with_and_without_a_guard():
    for original in frameworks_exceptions():
        with pytest.raises(enforce.Error) as caught, enforce.guard():
            raise original
        for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
            assert is_caught_by(KIND_CLASSES[error.kind], error)
            for cls in (*BUILTINS, *type(original).__mro__[:-1]):
                assert is_caught_by(cls, error) == is_caught_by(cls, original), (original, cls)


def test_an_adopted_class_can_be_derived_from_as_ray_does():
    class TaskError(Exception): ...

    class Both(TaskError, type(adopted(RuntimeError(OOM_TEXT)))): ...

    handlers = (TaskError, enforce.OutOfMemoryError, RuntimeError, MemoryError)
    assert [is_caught_by(cls, Both("text")) for cls in handlers] == [True, True, True, False]


def test_a_value_error_that_quotes_a_failure_is_untouched():
    original = ValueError(OOM_TEXT)
    with pytest.raises(ValueError, match="CUDA") as caught, enforce.guard("step"):
        raise original
    assert caught.value is original
    assert not hasattr(original, "__notes__")


@pytest.mark.full
def test_an_adopted_error_unpickles_in_a_process_that_never_made_its_class():
    stored = pickle.dumps(adopted(pytest.importorskip("torch").OutOfMemoryError(OOM_TEXT))).hex()
    source = "import pickle, sys; print(pickle.loads(bytes.fromhex(sys.argv[1])).labels)"
    assert run_python(source, stored).stdout == "('step',)\n"


@pytest.mark.full
def test_an_adopted_error_leaves_a_dataloader_worker():
    pytest.importorskip("torch")
    fail_in_a_dataloader_worker()


@own_process
def fail_in_a_dataloader_worker():
    import torch

    @enforce.enforce_gpu_success("collate")
    def collate(batch):
        raise torch.OutOfMemoryError(OOM_TEXT)

    loader = torch.utils.data.DataLoader([1], num_workers=1, collate_fn=collate, timeout=60)
    with pytest.raises(torch.OutOfMemoryError, match="during:   collate") as caught:
        list(loader)
    assert isinstance(caught.value, enforce.OutOfMemoryError)


@pytest.mark.full
def test_accelerate_still_finds_a_batch_size():
    accelerate = pytest.importorskip("accelerate")

    @accelerate.find_executable_batch_size(starting_batch_size=20)
    @enforce.enforce_gpu_success("step")
    def step(batch_size):
        if batch_size > 15:
            raise RuntimeError(OOM_TEXT)
        enforce.check(2 if batch_size > 10 else 0, library="cuda")
        return batch_size

    assert 5 <= step() <= 10
