"""The pytest plugin. It changes nothing until a test or an option asks for it."""

from collections.abc import Generator, Iterator
from functools import cache
from typing import Any

import pytest

import enforce
from enforce._checks.health import look_for_unseen_fault
from enforce._errors import copy_of, headline, is_announced
from enforce._frameworks.pools import came_from_another_process
from enforce._raising.announcing import announce
from enforce._raising.finding import error_behind
from enforce._raising.first_fatal import first_real
from enforce._recovery import retry
from enforce._simulator.control import SimulatedGpu, find_simulated_gpu, make_as_new

_STOP_ON_FATAL = "--enforce-stop-on-fatal"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("enforce").addoption(
        _STOP_ON_FATAL,
        action="store_true",
        help="stop at the first fatal GPU error, which would fail every test after it",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "requires_gpu(backend=None, min_arch=None): skip unless such a GPU is usable"
    )
    if config.getoption(_STOP_ON_FATAL):
        _watch_expected_exceptions(config)


@pytest.fixture
def instant_retries(monkeypatch: pytest.MonkeyPatch) -> None:
    """Make `enforce.retry` skip its waits."""
    monkeypatch.setattr(retry, "instant", True)


@pytest.fixture
def simulated_gpu() -> Iterator[SimulatedGpu]:
    """The GPU of `enforce simulate`, made as new before and after the test. Elsewhere it skips."""
    gpu = find_simulated_gpu()
    if gpu is None:
        pytest.skip("it needs a simulated GPU: run `enforce simulate -- pytest`")
    make_as_new(gpu)
    yield gpu
    make_as_new(gpu)


def pytest_runtest_setup(item: pytest.Item) -> None:
    for marker in item.iter_markers("requires_gpu"):
        if reason := _why_no_gpu(*marker.args, **marker.kwargs):
            pytest.skip(f"no usable GPU: {reason}")


@cache
def _why_no_gpu(backend: str | None = None, *, min_arch: str | None = None) -> str | None:
    try:
        enforce.require_gpu(backend, min_arch=min_arch)
    except enforce.GpuError as error:
        return error.summary
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    # The fixture undoes a fault, so that it fails no other test.
    is_undone = "simulated_gpu" in getattr(item, "fixturenames", ())
    if item.config.getoption(_STOP_ON_FATAL) and not item.session.shouldfail and not is_undone:
        # A framework's fault may never have passed through a guard.
        if call.excinfo:
            _notice(call.excinfo.value)
        look_for_unseen_fault()
        if fatal := first_real():
            item.session.shouldfail = f"fatal GPU error in {item.nodeid}: {headline(fatal)}"
    return report


def _watch_expected_exceptions(config: pytest.Config) -> None:
    """`pytest.raises` hands what it catches to this method, and to no hook."""
    fill = pytest.ExceptionInfo.fill_unfilled

    def fill_and_notice(info: pytest.ExceptionInfo[Any], caught: tuple[Any, Any, Any]) -> None:
        _notice(caught[1])
        fill(info, caught)

    patch = pytest.MonkeyPatch()
    patch.setattr(pytest.ExceptionInfo, "fill_unfilled", fill_and_notice)
    config.add_cleanup(patch.undo)


def _notice(exception: BaseException) -> None:
    error = error_behind(exception)
    if error is None or is_announced(error) or came_from_another_process(exception):
        return
    if error.fatal:
        # A copy, so that the test sees its exception as it would without the option.
        announce(copy_of(error))
