import types
from contextlib import ExitStack

import pytest

import enforce
from enforce.testing import each_fault, inject
from support.statuses import OK, OOM

pytest_plugins = ["pytester"]


@pytest.fixture
def api():
    """An allocator that lists what is still allocated."""
    module = types.ModuleType("api")
    module.live = []
    module.allocate = lambda name: (OK, module.live.append(name) or name)
    module.free = lambda name: (OK, module.live.remove(name))
    return module


@pytest.mark.parametrize(
    "status", ["cudaErrorMemoryAllocation", OOM, enforce.OutOfMemoryError, "out_of_memory"]
)
def test_a_checked_call_fails_instead_of_running(api, status):
    with inject(status), pytest.raises(enforce.OutOfMemoryError) as caught:
        enforce.checked(api).allocate("a")
    assert api.live == []
    assert caught.value.location.file == __file__


def test_calls_are_chosen_by_name_and_count(api):
    outcomes = []
    with inject(OOM, at="allocate", after=1, times=2):
        for name in "abcd":
            outcomes.append(enforce.check(api.allocate(name), allow=OOM))
            enforce.check(api.free(name))
    assert outcomes == ["a", None, None, "d"]


def test_decorated_functions_and_guards_fail_before_their_bodies():
    @enforce.enforce_gpu_success
    def step():
        pytest.fail("the body must not run")

    with inject("hipErrorOutOfMemory", at="step"), pytest.raises(enforce.HipError):
        step()
    failing = pytest.raises(enforce.BusyError, match="during:   load")
    with inject("busy", at="load"), failing, enforce.guard("load"):
        pytest.fail("the block must not run")


def test_an_injection_that_never_fires_is_an_error_that_lists_the_names(api):
    never = pytest.raises(AssertionError, match=r"never fired.*Others were: allocate")
    with never, inject(OOM, at="alocate"):
        enforce.checked(api).allocate("a")


def test_an_injected_fatal_error_leaves_nothing_behind():
    with inject("cudaErrorIllegalAddress"):
        with pytest.raises(enforce.KernelFaultError) as caught:
            enforce.check(OK)
        assert enforce.first_fatal() is caught.value
    assert enforce.first_fatal() is None
    assert enforce.check(OK) is None


@pytest.mark.parametrize(("is_careful", "leaks"), [(True, []), (False, ["a"])])
def test_each_fault_finds_a_leak(api, is_careful, leaks):
    gpu, runs = enforce.checked(api), 0
    for fault in each_fault(OOM):
        runs += 1
        with fault, ExitStack() as careful:
            first = gpu.allocate("a")
            if is_careful:
                careful.callback(api.free, first)
            api.free(gpu.allocate("b"))
            if not is_careful:
                api.free(first)
    assert (runs, api.live) == (3, leaks)


def test_each_fault_lets_a_failure_of_the_clean_up_through(api):
    with pytest.raises(ValueError, match="not in list"), next(each_fault(OOM)):  # noqa: PT012
        try:
            enforce.checked(api).allocate("a")
        finally:
            api.free("a")


def test_bad_arguments_are_refused():
    with pytest.raises(LookupError, match="did you mean"):
        inject("cudaErrorMemoryAlocation")
    with pytest.raises(ValueError, match="times must be at least 1"):
        inject(OOM, times=0)


SUITE = """
import enforce, pytest

class XlaRuntimeError(RuntimeError):
    __module__ = "jaxlib"

def test_injected():
    with enforce.testing.inject("cudaErrorAssert"):
        enforce.check(0, library="cuda")

def test_culprit():
    {fault}

def test_victim():
    pass
"""


@pytest.mark.full
@pytest.mark.parametrize(
    "fault",
    [
        'enforce.check(700, library="cuda")',
        'raise XlaRuntimeError("CUDA error: cudaErrorAssert")',
        'raise Exception("wrapped") from XlaRuntimeError("CUDA error: cudaErrorAssert")',
    ],
)
def test_the_plugin_stops_at_a_real_fatal_error_only_when_asked(pytester, fault):
    pytester.makepyfile(SUITE.format(fault=fault))
    pytester.runpytest_subprocess().assert_outcomes(failed=2, passed=1)
    stopped = pytester.runpytest_subprocess("--enforce-stop-on-fatal")
    stopped.assert_outcomes(failed=2)
    stopped.stdout.fnmatch_lines(["*fatal GPU error in *::test_culprit: cudaError*"])


def test_the_plugin_names_a_test_that_expected_its_fatal_error(pytester):
    fault = 'with pytest.raises(Exception): raise XlaRuntimeError("CUDA error: cudaErrorAssert")'
    pytester.makepyfile(SUITE.format(fault=fault))
    stopped = pytester.runpytest_subprocess("--enforce-stop-on-fatal")
    stopped.assert_outcomes(failed=1, passed=1)
    stopped.stdout.fnmatch_lines(["*fatal GPU error in *::test_culprit: cudaErrorAssert*"])


def test_instant_retries_asks_for_no_wait(instant_retries, monkeypatch):
    monkeypatch.setattr("time.sleep", pytest.fail)
    with inject("busy", times=2):
        assert enforce.retry(wait=60)(lambda: "done")() == "done"


def test_requires_gpu_skips_with_the_cause_and_runs_with_one(pytester, simulate_children):
    pytester.makepyfile(
        """
        import pytest

        @pytest.mark.requires_gpu
        def test_any(): pass

        @pytest.mark.requires_gpu("cuda", min_arch="sm_120")
        def test_new(): pass
        """
    )
    simulate_children()
    result = pytester.runpytest_subprocess("-rs", "--strict-markers")
    result.assert_outcomes(passed=1, skipped=1)
    result.stdout.fnmatch_lines(["*Expected a GPU of sm_120 or later, got sm_90*"])
