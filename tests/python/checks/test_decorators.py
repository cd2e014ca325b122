import asyncio
import inspect
import pickle
import sys
import warnings

import pytest

import enforce
from support.processes import ROOT, run
from support.statuses import INVALID, OK, OOM

DECORATORS = [enforce.enforce_gpu_success, enforce.retry, enforce.shrink_on_oom("size")]


@pytest.mark.parametrize("decorate", DECORATORS)
class TestEveryDecorator:
    def test_unwraps_a_status_and_passes_other_values(self, decorate):
        echo = decorate(lambda value, size=1: value)
        assert echo((OK, "data")) == "data"
        for value in (0, 2, (2, 3), True, None, "text", (), [OOM]):
            assert echo(value) is value
        with pytest.raises(enforce.InvalidCallError):
            echo((INVALID, None))

    def test_gives_a_real_function_that_inspects_and_binds(self, decorate):
        def method(self, size: int = 4) -> int:
            """Its own words."""
            return self, size

        wrapped = decorate(method)
        assert inspect.isfunction(wrapped)
        assert inspect.signature(wrapped) == inspect.signature(method)
        assert wrapped.__doc__ == "Its own words."
        owner = type("Owner", (), {"method": wrapped})()
        assert owner.method() == (owner, 4)

    def test_gives_a_function_that_pickles(self, decorate, monkeypatch):
        def top_level(size): ...

        top_level.__module__, top_level.__qualname__ = "__main__", "top_level"
        wrapped = decorate(top_level)
        monkeypatch.setattr(sys.modules["__main__"], "top_level", wrapped, raising=False)
        assert pickle.loads(pickle.dumps(wrapped)) is wrapped

    def test_takes_async_def(self, decorate):
        @decorate
        async def fetch(status, size=1):
            return status, "data"

        assert inspect.iscoroutinefunction(fetch)
        assert asyncio.run(fetch(OK)) == "data"
        with pytest.raises(enforce.InvalidCallError):
            asyncio.run(fetch(INVALID))

    @pytest.mark.full
    def test_runs_under_torch_compile_with_no_warning(self, decorate):
        torch = pytest.importorskip("torch")

        @decorate
        def double(values, size=1):
            with enforce.guard("double"):
                return values * 2

        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            assert torch.compile(double, backend="aot_eager")(torch.ones(2)).tolist() == [2, 2]


def test_a_guarded_function_compiles_into_one_graph():
    torch = pytest.importorskip("torch")

    @enforce.enforce_gpu_success("step")
    def step(values):
        with enforce.guard("inner"):
            return values.sin(), values + 1

    _, added = torch.compile(step, backend="aot_eager", fullgraph=True)(torch.ones(2))
    assert added.tolist() == [2, 2]


def test_with_a_library_a_plain_int_is_a_status_and_the_label_is_added():
    @enforce.enforce_gpu_success("multiply", library="rocblas")
    def gemm(status):
        return status

    assert gemm(0) is None
    with pytest.raises(enforce.RocblasError) as caught:
        gemm(1)
    assert (caught.value.call, caught.value.labels) == ("gemm(1)", ("multiply",))


def test_a_generator_is_guarded_and_still_takes_send_throw_and_close():
    closed = []

    @enforce.enforce_gpu_success("batches")
    def batches():
        try:
            enforce.check((yield "first"))
            yield "second"
        except KeyError:
            yield "caught"
        finally:
            closed.append(True)

    assert inspect.isgeneratorfunction(batches)
    failing, catching = batches(), batches()
    assert next(failing) == next(catching) == "first"
    with pytest.raises(enforce.OutOfMemoryError, match="during:   batches"):
        failing.send(OOM)
    assert catching.throw(KeyError()) == "caught"
    catching.close()
    assert closed == [True, True]


def test_an_async_generator_is_guarded():
    @enforce.enforce_gpu_success("stream")
    async def stream():
        yield 1
        enforce.check(OOM)

    async def drain():
        return [item async for item in stream()]

    with pytest.raises(enforce.OutOfMemoryError, match="during:   stream"):
        asyncio.run(drain())


@pytest.mark.parametrize("decorate", DECORATORS[1:])
def test_a_generator_cannot_be_repeated(decorate):
    with pytest.raises(TypeError, match="cannot repeat a generator"):
        decorate(lambda size: (yield))


def test_a_guard_leaves_other_exceptions_untouched():
    for original in (KeyError("cudaErrorMemoryAllocation"), RuntimeError("x"), KeyboardInterrupt()):
        with pytest.raises(type(original)) as caught, enforce.guard("label"):
            raise original
        assert caught.value is original
        assert vars(original) == {}


def test_a_guard_used_as_a_decorator_names_the_right_one():
    with pytest.raises(TypeError, match="use @enforce_gpu_success"):
        enforce.guard(print)


@pytest.mark.full
def test_decorators_keep_types_and_preconditions_narrow_them(tmp_path):
    pytest.importorskip("mypy")
    typing_sample = ROOT / "tests/python/checks/typed_use.py"
    done = run(sys.executable, "-m", "mypy", "--cache-dir", tmp_path, typing_sample, cwd=ROOT)
    assert "no issues found" in done.stdout
