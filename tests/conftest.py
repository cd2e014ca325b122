import gc
import os
import shutil
import sys

import pytest
from hypothesis import settings

from enforce._raising import first_fatal
from support import gpu
from support.processes import ROOT, run
from support.standins import build_driver

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The workers already fill the cores, and OpenMP's threads spin while they wait for one.
os.environ.setdefault("OMP_NUM_THREADS", "1")

NO_GPU = "this machine has no NVIDIA GPU"


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked `full`")
    parser.addoption(
        "--strict-skips",
        action="store_true",
        help="fail a test that is skipped for any reason but a missing GPU",
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would go through PyTorch and all the tests


@pytest.fixture(scope="session")
def standin_driver(tmp_path_factory):
    return build_driver(tmp_path_factory.mktemp("driver"))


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
    first_fatal._first.clear()  # collecting the tests may have made one
    yield
    first_fatal._first.clear()


@pytest.fixture(scope="session")
def executor(tmp_path_factory):
    return gpu.build_executor(tmp_path_factory.mktemp("executor"))


@pytest.fixture
def simulate_children(monkeypatch, tmp_path_factory):
    """Call it to put the processes that the test starts on the simulator, as `gpu.simulated`."""

    def start(**options):
        for name, value in gpu.simulated(tmp_path_factory.mktemp("gpu"), **options).items():
            monkeypatch.setenv(name, value)

    return start


def _gpu_needs(item):
    """What its `gpu` marks say: `only_on_a_card` (why), `pytorch`, and the simulator's `faults`."""
    return {name: value for mark in item.iter_markers("gpu") for name, value in mark.kwargs.items()}


def pytest_runtest_setup(item):
    if (reason := _gpu_needs(item).get("only_on_a_card")) and not gpu.has_a_card():
        pytest.skip(f"{NO_GPU}, and {reason}")


@pytest.fixture(autouse=True)
def _card_or_simulator(request):
    if not request.node.get_closest_marker("gpu"):
        return
    needs, fixture = _gpu_needs(request.node), request.getfixturevalue
    if needs.get("pytorch"):
        fixture("monkeypatch").setattr(sys, "executable", gpu.python_for_pytorch())
    if not gpu.has_a_card():
        fixture("simulate_children")(faults=needs.get("faults"), executor=fixture("executor"))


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
