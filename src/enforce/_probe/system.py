"""What both platforms' probes ask of the system."""

import ctypes
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

_DISPLAY_AND_ACCELERATOR_CLASSES = ("0x03", "0x12")


def read_text(path: Path) -> str | None:
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace").strip() or None
    return None


def count_cards(root: Path, vendor: str) -> int | None:
    devices = list(root.glob("sys/bus/pci/devices/*"))
    cards = sum(
        read_text(device / "vendor") == vendor
        and (read_text(device / "class") or "").startswith(_DISPLAY_AND_ACCELERATOR_CLASSES)
        for device in devices
    )
    return cards if devices else None


def installed(*distributions: str) -> str | None:
    """The name and version of the first of these that is installed."""
    for name in distributions:
        with suppress(metadata.PackageNotFoundError):
            return f"{name} {metadata.version(name)}"
    return None


def load_first(names: Iterable[str]) -> ctypes.CDLL:
    failures = []
    for name in names:
        try:
            return ctypes.CDLL(name)
        except OSError as failure:
            failures.append(str(failure))
    raise OSError(failures[0])


def is_simulated(library: ctypes.CDLL) -> bool:
    return hasattr(library, "enforce_simulator_memory")
