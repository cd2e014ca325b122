import pytest

from support.compilers import NVIDIA_HEADERS, cxx, link_nvidia
from support.processes import ROOT
from support.warm_wrappers import enforce_command, real_command, warm_server  # noqa: F401


@pytest.fixture(autouse=True)
def _warm_wrappers(enforce_command):  # noqa: F811
    """Every test here that runs a wrapper is about the watcher."""


@pytest.fixture(scope="session")
def build_cases(tmp_path_factory):
    def build(*flags):
        path = tmp_path_factory.mktemp("cases") / "cases"
        source = ROOT / "tests/watcher/cases.cpp"
        cxx("-g", *flags, *NVIDIA_HEADERS, source, *link_nvidia("cudart"), "-o", path)
        return path

    return build


@pytest.fixture(scope="session")
def cases(build_cases):
    return build_cases()


@pytest.fixture
def on_simulator(simulate_children):
    simulate_children(memory=1 << 30, devices=2)
