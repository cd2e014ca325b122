"""What is adopted, and what marks this process as dead."""

import multiprocessing
import types
from concurrent.futures import ProcessPoolExecutor

import pytest

import enforce
from support.cuda_python import BROKEN, driver_api, lose_context, needs_cuda_python
from support.processes import own_process
from support.statuses import error_of

NAME = "cudaErrorIllegalAddress"
FAULT_TEXT = "CUDA error: an illegal memory access was encountered"
OOM_TEXT = "CUDA out of memory. Tried to allocate 20.00 MiB"


def throw(exception):
    raise exception


def through_a_guard(function, *arguments):
    with pytest.raises(Exception) as caught, enforce.guard("request"):  # noqa: PT011
        function(*arguments)
    return caught.value


def assert_left_alone(function, *arguments):
    seen = []
    with enforce.on_error(seen.append):
        exception = through_a_guard(function, *arguments)
    assert not isinstance(exception, enforce.Error)
    assert not hasattr(exception, "__notes__")
    assert (seen, enforce.first_fatal(), enforce.is_retryable(exception)) == ([], None, False)
    enforce.check_health()
    return exception


@pytest.mark.parametrize("name", [f"notes/{NAME}.md", NAME, FAULT_TEXT, OOM_TEXT])
def test_a_files_name_is_no_failure(name):
    assert enforce.classify(assert_left_alone(open, name)) is None


@pytest.mark.parametrize("quoted", [NAME, FAULT_TEXT, OOM_TEXT, str(enforce.lookup(NAME)())])
@pytest.mark.parametrize(
    "template",
    [
        "could not answer the prompt {!r}",
        "bad prompt {}",
        "the server at node7 answered 500: {}",
        "the request failed:\n{}",
        '{{"error": "{}"}}',
        "RuntimeError: {}",
        "Current request failed: {}",
        "current_request failed: {}",
    ],
)
@pytest.mark.parametrize("cls", [RuntimeError, ConnectionError, MemoryError])
def test_a_quotation_leaves_as_it_came(cls, template, quoted):
    original = cls(template.format(quoted))
    assert assert_left_alone(throw, original) is original
    assert vars(original) == {}
    wrapper = LookupError("no answer")
    wrapper.__cause__ = original
    assert_left_alone(throw, ExceptionGroup("requests", [wrapper]))


@pytest.mark.parametrize("template", ["{} is not a model", "{}: no such model", "{}.md"])
def test_a_name_that_opens_another_complaint_is_no_failure(template):
    assert_left_alone(throw, RuntimeError(template.format(NAME)))


def test_nor_is_a_name_that_pytorch_quotes():
    torch = pytest.importorskip("torch")
    assert_left_alone(torch.load, f"{NAME}.pt")
    assert_left_alone(torch.device, NAME)
    assert_left_alone(torch.nn.ReLU().load_state_dict, {FAULT_TEXT: 1})


def test_a_gpu_packages_class_for_other_failures_is_not_read():
    missing = type("NotFoundError", (Exception,), {"__module__": "tensorflow.python"})
    assert_left_alone(throw, missing(f"{NAME}; No such file or directory"))


def test_a_workers_traceback_is_read_as_its_exception_would_be():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_left_alone(pool.submit(open, f"{NAME}.md").result)
        wrapping = pool.submit(exec, f"raise KeyError(1) from RuntimeError({OOM_TEXT!r})", {})
        assert enforce.is_retryable(through_a_guard(wrapping.result))


@pytest.mark.parametrize("where", ["in DataLoader worker process 0", "in replica 1 on device 1"])
def test_so_is_one_that_pytorch_passes_on(where):
    def relayed(exception):
        try:
            raise exception
        except Exception:
            return pytest.importorskip("torch._utils").ExceptionWrapper(where=where).reraise

    assert_left_alone(relayed(RuntimeError(f"bad prompt: {FAULT_TEXT}")))
    assert through_a_guard(relayed(RuntimeError(OOM_TEXT))).kind == "out_of_memory"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (OOM_TEXT, "out_of_memory"),
        ("HIP error: invalid device function", "arch_mismatch"),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(h)`", "out_of_memory"),
        ("cuDNN error: CUDNN_STATUS_NOT_SUPPORTED", "unsupported"),
        ("CUDA driver error: out of memory", "out_of_memory"),
        ("CUDA failed with error out of memory", "out_of_memory"),
        ("NCCL error in: group.cpp:12, unhandled system error", "communication"),
        ("miopenStatusAllocFailed", "out_of_memory"),
        ("cudaMalloc failed: out of memory", "out_of_memory"),
        ("cuMemAlloc failed: out of memory", "out_of_memory"),
        ("cudaErrorMemoryAllocation: out of memory", "out_of_memory"),
        ("Triton Error [CUDA]: an illegal memory access was encountered", "kernel_fault"),
        (f"parallel_for failed: {NAME}: an illegal memory access was encountered", "kernel_fault"),
        ("std::bad_alloc: out_of_memory: RMM failure at pool.hpp:30", "out_of_memory"),
        ("RESOURCE_EXHAUSTED: Out of memory while trying to allocate 512 bytes.", "out_of_memory"),
        ("No CUDA GPUs are available", "no_device"),
        ("Found no NVIDIA driver on your system.", "driver"),
        ("Cannot re-initialize CUDA in forked subprocess.", "not_initialized"),
        ("FlashAttention only supports Ampere GPUs or newer.", "arch_mismatch"),
        ("[Rank 5] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9)", "timed_out"),
    ],
)
def test_an_emitters_own_form_is_adopted(text, kind):
    assert through_a_guard(throw, RuntimeError(text)).kind == kind


def test_so_is_the_quotation_of_a_failure_that_is_being_handled():
    def step():
        try:
            raise RuntimeError(OOM_TEXT)
        except RuntimeError as failure:
            raise RuntimeError(f"step 3: {failure}")  # noqa: B904

    assert through_a_guard(step).kind == "out_of_memory"


def test_so_is_what_a_users_rule_matches(tmp_path, monkeypatch):
    rules = tmp_path / "rules.toml"
    rules.write_text('[[rule]]\nid = "a"\nkind = "out_of_memory"\npattern = "arena exhausted"')
    monkeypatch.setenv("ENFORCE_RULES", str(rules))
    assert through_a_guard(throw, RuntimeError("the arena exhausted")).kind == "out_of_memory"


def in_a_gpu_package(exception):
    types.FunctionType(throw.__code__, {"__name__": "jax._src.api"})(exception)


@pytest.mark.parametrize("text", [FAULT_TEXT, NAME, str(enforce.lookup(NAME)())])
def test_with_no_runtime_to_ask_only_a_gpu_packages_text_marks_the_process(text):
    assert through_a_guard(throw, RuntimeError(text)).kind == "kernel_fault"
    assert enforce.first_fatal() is None
    assert "follows" not in str(error_of(2))
    enforce.check_health()
    assert through_a_guard(in_a_gpu_package, RuntimeError(text)) is enforce.first_fatal()


def by_a_check(torch):
    torch._check(False, lambda: FAULT_TEXT)


def by_a_future(torch):
    future = torch.futures.Future()
    future.set_exception(RuntimeError(FAULT_TEXT))
    future.wait()


@pytest.mark.parametrize("fail", [by_a_check, by_a_future])
def test_pytorchs_text_marks_the_process_only_once_it_has_started_a_gpu(fail, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: False)
    assert through_a_guard(fail, torch).kind == "kernel_fault"
    assert enforce.first_fatal() is None
    enforce.check_health()
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    assert through_a_guard(fail, torch) is enforce.first_fatal()


@needs_cuda_python
def test_a_started_runtime_has_the_last_word_on_text(simulate_children):
    simulate_children(faults=BROKEN)
    raise_text_before_and_after_a_fault()


@own_process
def raise_text_before_and_after_a_fault():
    cuda = driver_api()
    assert through_a_guard(in_a_gpu_package, RuntimeError(FAULT_TEXT)).kind == "kernel_fault"
    enforce.check_health()
    lose_context()
    assert through_a_guard(throw, RuntimeError(FAULT_TEXT)) is enforce.first_fatal()
    cuda.cuDevicePrimaryCtxRelease(0)
    assert not cuda.cuDevicePrimaryCtxGetState(0)[1]


def test_a_code_marks_the_process_whoever_raises_it():
    cupy = pytest.importorskip("cupy")
    assert through_a_guard(throw, cupy.cuda.runtime.CUDARuntimeError(700)) is enforce.first_fatal()
