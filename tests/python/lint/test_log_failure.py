"""`enforce.log_failure`, which a fixed Python file calls."""

import pytest

import enforce
from support.processes import run_python

runtime = pytest.importorskip("cuda.bindings.runtime")
Status = runtime.cudaError_t


def test_a_failure_is_logged_and_comes_back_untouched(caplog):
    result, seen = (Status.cudaErrorIllegalAddress, None), []
    with enforce.on_error(seen.append):
        assert enforce.log_failure(result) is result
    (record,) = caplog.records
    assert (record.levelname, record.status_name) == ("WARNING", "cudaErrorIllegalAddress")
    assert "test_log_failure.py:" in record.getMessage()
    assert (seen, enforce.first_fatal()) == ([], None)


@pytest.mark.parametrize(
    "result",
    [
        (Status.cudaSuccess, 1),
        (Status.cudaErrorNotReady,),
        (Status.cudaErrorCudartUnloading,),
        None,  # as from a binding that a test has replaced
    ],
)
def test_what_is_no_failure_passes_in_silence(caplog, result):
    assert enforce.log_failure(result) is result
    assert not caplog.records


def test_the_last_error_stays_and_warnings_as_errors_do_not_matter(simulate_children):
    simulate_children()
    done = run_python("""
        import ctypes, warnings, enforce
        from cuda.bindings.runtime import cudaError_t

        warnings.simplefilter("error")
        cudart = ctypes.CDLL("libcudart.so.13")
        enforce.log_failure(cudaError_t(cudart.cudaSetDevice(9)))
        print(cudart.cudaGetLastError())
    """)
    assert done.stdout == "101\n"
    assert "cudaErrorInvalidDevice" in done.stderr
