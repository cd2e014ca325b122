import os
import shutil

import pytest
from hypothesis import settings

from enforce._raising import first_fatal
from support.processes import ROOT, run
from support.standins import build_standins

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

NO_GPU = "this machine has no NVIDIA GPU"


def pytest_addoption(parser):
    parser.addoption(
        "--strict-skips",
        action="store_true",
        help="fail a test that is skipped for any reason but a missing GPU",
    )


@pytest.fixture(scope="session")
def standins(tmp_path_factory):
    return build_standins(tmp_path_factory.mktemp("standins"))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the files as they are now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    for name in ("cpp", "examples", "src"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("CMakeLists.txt", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    identity = ["-c", "user.name=tests", "-c", "user.email=tests@example.invalid"]
    for command in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run("git", *command, cwd=copy)
    return copy


@pytest.fixture(autouse=True)
def _forget_fatal_errors():
    yield
    first_fatal._first.clear()


def _has_a_gpu():
    # The driver's library makes the file even on a machine that has none, but it will not open.
    try:
        os.close(os.open("/dev/nvidiactl", os.O_RDONLY))
    except OSError:
        return False
    return True


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not _has_a_gpu():
        pytest.skip(NO_GPU)


def _refuse_skip(report, config):
    if report.skipped and config.getoption("--strict-skips") and NO_GPU not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"skipped under --strict-skips: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)
