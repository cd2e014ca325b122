"""A user's library. Each test has a process of its own, since a declaration lasts."""

import enum
import sys
import types

import pytest

import enforce
from enforce._catalog.records import from_record
from support.processes import own_process, run_python

POOL = '''
import enum, enforce

class PoolStatus(enum.{base}):
    OK = 0
    POOL_FULL = 3
    POOL_SHUT = 4

class PoolError(enforce.GpuError, library="pool", status_type=PoolStatus): ...

class PoolFullError(PoolError, enforce.OutOfMemoryError, status_name="POOL_FULL", code=3):
    """The pool has no block left."""
'''


def declare_pool(base="IntEnum"):
    pool = sys.modules["pool"] = types.ModuleType("pool")
    exec(POOL.format(base=base), vars(pool))
    return pool


@pytest.mark.parametrize("base", ["IntEnum", "Enum"])
@own_process
def test_a_declared_library_works_wherever_ours_do(base):
    pool = declare_pool(base)
    ok, full, _ = pool.PoolStatus
    api = types.SimpleNamespace(take=lambda result: result)
    for check in (
        enforce.check,
        enforce.checked(api).take,
        enforce.enforce_gpu_success(api.take),
        enforce.retry(attempts=1)(api.take),
    ):
        assert [check((ok, 7)), check((ok, 7))] == [7, 7]
        with pytest.raises(pool.PoolFullError, match=r"^POOL_FULL \(pool 3\): The pool has no"):
            check((full, None))
    assert enforce.check(full, allow=full) is None
    for status in (["pool_full"], [3, "POOL"], [full]):
        assert enforce.lookup(*status) is pool.PoolFullError
    for status in ("POOL_FULL", full):
        with pytest.raises(pool.PoolFullError) as caught, enforce.testing.inject(status):
            enforce.check(ok)
    assert type(enforce.classify(str(caught.value))) is pool.PoolFullError
    assert type(from_record(caught.value.to_dict())) is pool.PoolFullError
    with pytest.raises(TypeError, match="check it with"):
        enforce.require(full)


@own_process
def test_a_status_with_no_class_is_the_librarys_error_and_pickles():
    import pickle

    pool = declare_pool()
    with pytest.raises(pool.PoolError, match=r"^POOL_SHUT \(pool 4\)") as caught:
        enforce.check(pool.PoolStatus.POOL_SHUT)
    assert caught.value.kind == "internal"
    source = POOL.format(base="IntEnum").replace("import enum", "import enum, pickle, sys")
    source += "sys.modules['pool'] = sys.modules['__main__']\n"
    source += "print(isinstance(pickle.loads(bytes.fromhex(sys.argv[1])), PoolError))"
    assert run_python(source, pickle.dumps(caught.value).hex()).stdout == "True\n"


def test_a_record_of_an_undeclared_library_is_its_kind_with_all_its_fields():
    record = enforce.lookup(2, "cuda")().to_dict()
    record |= {"library": "arena", "status_name": "FULL", "code": 0, "message": None}
    error = from_record(record)
    assert type(error) is enforce.OutOfMemoryError
    assert str(error).startswith("FULL (arena 0): ")


@own_process
def test_zero_may_be_a_failure():
    class GlError(enforce.GpuError, library="GL", success=(1, 1000)): ...

    class GlFalseError(GlError, status_name="GL_FALSE", code=0): ...

    api = types.SimpleNamespace(call=lambda result: result)
    for check in (
        lambda result: enforce.check(result, library="gl"),
        enforce.checked(api, library="gl").call,
        enforce.enforce_gpu_success(library="gl")(api.call),
    ) * 2:
        assert (check(1), check((1000, "value"))) == (None, "value")
        with pytest.raises(GlFalseError):
            check(0)


@own_process
def test_a_clash_is_refused_at_the_declaration_and_leaves_nothing():
    pool = declare_pool()
    theirs = enum.IntEnum("cudaError_t", {"OK": 0})
    for base, keywords, words in [
        (enforce.GpuError, {"library": "CUDA"}, "already declared, by enforce.CudaError"),
        (enforce.GpuError, {"library": "a b"}, "must be a short name"),
        (enforce.GpuError, {"library": "b", "status_type": pool.PoolStatus}, "belongs to .*pool"),
        (enforce.GpuError, {"library": "b", "status_type": theirs}, "belongs to .*cuda"),
        (enforce.GpuError, {"library": "b", "status_type": int}, "leave it out"),
        (enforce.GpuError, {"status_type": theirs}, "needs library="),
        (pool.PoolError, {"status_name": "NEW", "code": 3}, "code=3, which pool.PoolFullError"),
        (pool.PoolError, {"status_name": "pool_full", "code": 9}, "the name 'pool_full'"),
        (pool.PoolError, {"status_name": "NEW", "code": 0}, "a success in pool"),
        (pool.PoolError, {"status_name": "NEW", "code": "9"}, "must be a number"),
        (pool.PoolError, {"code": 9}, "needs status_name="),
        (enforce.CudaError, {"status_name": "NEW", "code": 2}, "MemoryAllocationError"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            types.new_class("Mine", (base,), keywords, lambda body: body.update(__module__="mine"))
    with pytest.raises(ValueError, match="unknown library"):
        enforce.lookup(1, "b")
    with pytest.raises(LookupError):
        enforce.lookup("NEW")


@own_process
def test_a_module_may_be_loaded_again():
    declare_pool()
    again = declare_pool()
    with pytest.raises(again.PoolFullError):
        enforce.check(again.PoolStatus.POOL_FULL)


@own_process
def test_a_name_that_two_libraries_have_needs_its_library():
    declare_pool()

    class OtherError(enforce.GpuError, library="other"): ...

    class OtherFullError(OtherError, status_name="POOL_FULL", code=1): ...

    with pytest.raises(LookupError, match="a status of pool and other"):
        enforce.lookup("POOL_FULL")
    assert enforce.lookup("POOL_FULL", "other") is OtherFullError


@own_process
def test_a_library_that_is_declared_again_has_its_new_success():
    for success, failure in (0, 1), (1, 0):

        class ArenaError(enforce.GpuError, library="arena", success=success): ...

        enforce.check(success, library="arena")
        with pytest.raises(ArenaError):
            enforce.check(failure, library="arena")
