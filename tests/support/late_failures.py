"""What every way into Python must do with a failed ENFORCE_SOFT."""

import pickle

import pytest

import enforce
from enforce._catalog.records import from_record

SWALLOWED = (LookupError, TypeError, ValueError, NotImplementedError)


class Rows:
    def __init__(self, wait):
        self.wait = wait

    def __getitem__(self, index):
        if index == 3:
            raise IndexError(index)
        if index == 1:
            self.wait()
        return index


def expect_no_kind_to_be_swallowed(record_and_wait):
    """`record_and_wait` takes a kind's number."""
    for number, kind in enumerate(enforce.Kind):

        def bare(number=number):
            record_and_wait(number)

        for wait in (bare, enforce.enforce_gpu_success(bare)):
            with pytest.raises(RuntimeError, match="Expected i < size: index 7") as caught:
                list(Rows(wait))
            assert not isinstance(caught.value, SWALLOWED)
            assert str(kind) in str(caught.value)
        error = caught.value
        assert error.kind in (kind, enforce.Kind.precondition)
        for copy in (from_record(error.to_dict()), pickle.loads(pickle.dumps(error))):
            assert not isinstance(copy, SWALLOWED)
