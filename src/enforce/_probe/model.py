"""What a probe finds. What it could not learn is None."""

from collections.abc import Mapping

from attrs import field, frozen


@frozen
class Device:
    """One GPU, as this process would number it."""

    __module__ = "enforce"

    backend: str
    index: int
    name: str | None
    arch: str | None
    warp_size: int | None
    memory: int | None  # in bytes


@frozen
class Backend:
    """A platform, CUDA or HIP, on this machine. `reason` says why it is not available."""

    available: bool
    reason: str | None
    driver_version: str | None
    runtime_version: str | None
    devices: tuple[Device, ...]


@frozen
class Machine:
    """The backends by name, and a sentence or two for each thing that is worth knowing."""

    __module__ = "enforce"

    backends: Mapping[str, Backend] = field(hash=False)
    findings: tuple[str, ...]
