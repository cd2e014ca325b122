"""The pytest plugin. It changes nothing until a test or an option asks for it."""

from collections.abc import Generator
from functools import cache

import pytest

import enforce
from enforce._errors import headline, is_announced
from enforce._raising.adoption import error_behind
from enforce._raising.first_fatal import first_real
from enforce._recovery import retry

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


@pytest.fixture
def instant_retries(monkeypatch: pytest.MonkeyPatch) -> None:
    """Make `enforce.retry` skip its waits."""
    monkeypatch.setattr(retry, "instant", True)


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
    if item.config.getoption(_STOP_ON_FATAL) and not item.session.shouldfail:
        # A framework's fault may have left the test without passing through any guard.
        escaped = call.excinfo and error_behind(call.excinfo.value)
        unseen = escaped if escaped and escaped.fatal and not is_announced(escaped) else None
        if fatal := first_real() or unseen:
            item.session.shouldfail = f"fatal GPU error in {item.nodeid}: {headline(fatal)}"
    return report
