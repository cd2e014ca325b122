"""The runtimes that this process has started."""

from enforce._catalog.registry import Platform
from enforce._frameworks.bindings import BINDINGS
from enforce._frameworks.cupy import CuPy
from enforce._frameworks.interface import Runtime
from enforce._frameworks.pytorch import PyTorch

# Frameworks come first, so that a fault is raised as their class too. Extensions are appended.
RUNTIMES: list[Runtime] = [PyTorch(), CuPy(), *BINDINGS]


def started() -> dict[Runtime, Platform]:
    return {runtime: platform for runtime in RUNTIMES if (platform := runtime.platform())}
