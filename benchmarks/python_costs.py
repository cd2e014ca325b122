"""What each Python check costs, beside what it replaces."""

import contextlib
import functools
import subprocess
import sys
import timeit
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import stamina
import tenacity
from cuda.bindings import runtime
from cuda.core._utils.cuda_utils import handle_return
from figures import Figure
from hip import hip

import enforce
from enforce._catalog.registry import LIBRARIES, table

ROUNDS = 60
SECONDS_A_ROUND = 0.004


def race(*statements: str, **names: object) -> list[float]:
    """Each statement's best time in nanoseconds, from rounds in which they take turns."""
    timers = [timeit.Timer(each, globals=globals() | names) for each in statements]
    counts = [int(SECONDS_A_ROUND / min(t.repeat(3, 20)) * 20) + 1 for t in timers]
    rounds = [
        [timer.timeit(count) / count * 1e9 for timer, count in zip(timers, counts, strict=True)]
        for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def checks() -> Iterator[Figure]:
    result = runtime.cudaRuntimeGetVersion()
    inline = "err, value = result\nif err != runtime.cudaError_t.cudaSuccess: raise RuntimeError"
    ours, by_hand, of_cuda_core, built_in = race(
        "check(result)",
        inline,
        "handle(result)",
        "built_in(result)",
        check=enforce.check,
        handle=handle_return,
        built_in=callable,
        result=result,
    )
    yield Figure("check(result)", ours, "ns", "inline if", by_hand, 1)
    yield Figure("check(result)", ours, "ns", "handle_return", of_cuda_core, 1 / 8)
    yield Figure("check(result)", ours, "ns", "the built-in callable", built_in)

    for library in LIBRARIES:
        table(library)
    results = {"of_cuda": result, "of_hip": (hip.hipError_t.hipSuccess, 1)}
    of_hip, of_cuda = race("check(of_hip)", "check(of_cuda)", check=enforce.check, **results)
    yield Figure("check of HIP's, all catalogs loaded", of_hip, "ns", "of CUDA's", of_cuda, 1.15)

    call = ".cudaRuntimeGetVersion()"
    ours, raw = race(f"view{call}", f"runtime{call}", view=enforce.checked(runtime))
    yield Figure(f"checked(runtime){call}", ours, "ns", "the raw call", raw, 1.05)


def bare_wrapper(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    return wrapper


def decorators() -> Iterator[Figure]:
    wrappers: dict[str, Callable[..., Any]] = {
        "bare": bare_wrapper,
        "success": enforce.enforce_gpu_success,
        "retry": enforce.retry,
        "of_tenacity": tenacity.retry(stop=tenacity.stop_after_attempt(5)),
        "of_stamina": stamina.retry(on=RuntimeError),
    }
    functions = {name: wrap(lambda value: value) for name, wrap in wrappers.items()}
    for what, value in {"a value": 1.5, "a status": runtime.cudaRuntimeGetVersion()}.items():
        calls = [f"{name}(value)" for name in functions]
        bare, success, retry, of_tenacity, of_stamina = race(*calls, value=value, **functions)
        yield Figure(f"@enforce_gpu_success, {what}", success, "ns", "bare wrapper", bare, 1.15)
        yield Figure(f"@retry, {what}", retry, "ns", "bare wrapper", bare, 1.15)
    yield Figure("@retry, a status", retry, "ns", "tenacity", of_tenacity, 1 / 75)
    yield Figure("@retry, a status", retry, "ns", "stamina", of_stamina)

    names = {"guard": enforce.guard, "null": contextlib.nullcontext}
    ours, null = race("with guard('x'): pass", "with null('x'): pass", **names)
    yield Figure('with guard("x")', ours, "ns", "nullcontext", null, 1.25)


def failures() -> Iterator[Figure]:
    failure = (runtime.cudaError_t.cudaErrorInvalidValue, None)

    def ours() -> None:
        with contextlib.suppress(enforce.Error):
            enforce.check(failure)

    def plain() -> None:
        try:
            raise RuntimeError(f"CUDA error {failure[0]}")
        except RuntimeError:
            traceback.format_exc()

    raising, formatting = race("ours()", "plain()", ours=ours, plain=plain)
    yield Figure(
        "raise and catch", raising / 1000, "us", "raise and format", formatting / 1000, 0.6
    )


def import_time() -> Iterator[Figure]:
    def milliseconds(module: str) -> float:
        source = (
            f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
        )
        return float(subprocess.check_output([sys.executable, "-c", source])) * 1000

    rounds = [(milliseconds("enforce"), milliseconds("attrs")) for _ in range(15)]
    ours, of_attrs = map(min, zip(*rounds, strict=True))
    yield Figure("import enforce", ours, "ms", "import attrs", of_attrs, most=round(of_attrs + 15))


def measure() -> Iterator[Figure]:
    for section in (checks, decorators, failures, import_time):
        yield from section()
