import copy
import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import enforce
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.records import from_record
from support.processes import run_python
from support.statuses import EVERY_CLASS, OOM, error_of

BUILTINS = {
    "out_of_memory": MemoryError,
    "invalid_argument": ValueError,
    "invalid_type": TypeError,
    "out_of_range": IndexError,
    "not_found": LookupError,
    "unimplemented": NotImplementedError,
}


def test_a_message_has_a_headline_and_only_the_rows_that_are_known():
    with pytest.raises(enforce.Error) as caught, enforce.guard("epoch 3"), enforce.guard("load"):
        enforce.check(OOM)
    error = caught.value
    assert error.args == (str(error),)
    assert str(error).splitlines() == [
        "cudaErrorMemoryAllocation (cuda 2): CUDA out of memory.",
        "  call:     OOM",
        f"  at:       {__file__}:{caught.tb.tb_lineno} in {caught.tb.tb_frame.f_code.co_name}",
        "  during:   epoch 3 > load",
        "  recovery: free memory or ask for less, then try again",
        "  hint:     Another process may hold the card: look at nvidia-smi.",
    ]


@pytest.mark.parametrize("kind", enforce.Kind)
def test_each_kind_has_a_class_that_is_also_its_builtin(kind):
    cls = getattr(enforce, kind.title().replace("_", "") + "Error")
    assert cls.kind is kind
    assert issubclass(cls, BUILTINS.get(kind, RuntimeError))


def test_every_class_can_be_built_from_one_string():
    for cls in [*EVERY_CLASS, *KIND_CLASSES.values(), enforce.Error, enforce.CudaError]:
        assert cls("{0} %s").args == ("{0} %s",)


def test_every_status_survives_pickling_copying_and_json():
    for cls in EVERY_CLASS:
        error = error_of(cls.code, cls.library)
        error.add_note("a note")
        for twin in (pickle.loads(pickle.dumps(error)), copy.copy(error), copy.deepcopy(error)):
            assert (type(twin), twin.to_dict(), twin.__notes__) == (
                cls,
                error.to_dict(),
                ["a note"],
            )
        read = from_record(json.loads(json.dumps(error.to_dict())))
        assert (type(read), read.to_dict()) == (cls, error.to_dict())


def test_every_status_crosses_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        futures = [pool.submit(enforce.check, c.code, library=c.library) for c in EVERY_CLASS]
        unlisted = pool.submit(enforce.check, 4242, library="cufft").exception()
        assert [type(future.exception()) for future in futures] == EVERY_CLASS
    assert isinstance(unlisted, enforce.CufftError)
    assert (unlisted.kind, unlisted.code) == ("internal", 4242)


@pytest.mark.full
def test_errors_keep_their_class_and_fields_through_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    torch = pytest.importorskip("torch")

    def fail(adopted):
        with enforce.guard("on a worker"):
            if adopted:
                raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
            enforce.check(3, library="cublas")

    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        own, adopted = (client.submit(fail, each).exception() for each in (False, True))
    assert type(own) is enforce.backends.cublas.AllocFailedError
    assert (own.code, own.labels, own.location.function) == (3, ("on a worker",), "fail")
    assert isinstance(adopted, torch.OutOfMemoryError)
    assert (adopted.kind, adopted.labels) == ("out_of_memory", ("on a worker",))


def test_a_warning_pickles_with_its_error():
    assert pickle.loads(pickle.dumps(enforce.GpuWarning(error_of(2)))).error.code == 2


def test_importing_loads_no_vendor_framework_backend_or_rich():
    loaded = run_python("import sys, enforce; print(*sys.modules)").stdout.split()
    unwanted = ("cuda", "hip", "rocm", "torch", "cupy", "rich", "enforce.backends.", "ctypes")
    assert [name for name in loaded if name.startswith(unwanted)] == []
