import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import enforce
from support.processes import own_process
from support.statuses import error_of


def test_the_first_is_remembered_and_later_errors_follow_it():
    before = error_of(2)
    assert enforce.first_fatal() is None
    first, second, third = error_of(700), error_of(710), error_of(13, "cublas")
    assert enforce.first_fatal() is first
    assert "follows" not in f"{before}{first}"
    for later in (second, third):
        assert "follows:  the fatal error cudaErrorIllegalAddress (cuda 700) at " in str(later)


def test_without_sync_a_fault_may_be_earlier_works():
    assert "earlier work's: set ENFORCE_SYNC=1" in error_of(700).hint


def test_building_classifying_or_unpickling_does_not_set_it():
    built = enforce.backends.cuda.IllegalAddressError()
    assert pickle.loads(pickle.dumps(built)).fatal
    assert enforce.classify("CUDA error: an illegal memory access was encountered").fatal
    assert enforce.first_fatal() is None


def test_threads_agree_on_one():
    with ThreadPoolExecutor(8) as pool:
        errors = list(pool.map(error_of, [700] * 200))
    assert [error for error in errors if "follows:" not in str(error)] == [enforce.first_fatal()]


@own_process
def test_a_forked_child_starts_clean():
    error_of(700)
    if (child := os.fork()) == 0:
        os._exit(enforce.first_fatal() is not None or "follows" in str(error_of(2)))
    assert os.waitpid(child, 0)[1] == 0
    assert enforce.first_fatal().code == 700
