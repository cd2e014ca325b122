"""What the probing process has seen of one platform, before anything is concluded from it."""

from typing import Any

from attrs import Factory, define


@define
class Facts:
    cards: int | None = None  # this vendor's GPUs on the PCI bus
    binding: str | None = None  # its name and version
    interop: bool = False  # whether hip-python-interop is installed over cuda-python
    loaded: bool = False  # whether the driver's library (CUDA) or the runtime's (HIP) loads
    simulated: bool = False  # whether that library is the one of `enforce simulate`
    load_failure: str | None = None
    status: int | None = None  # of starting it and counting the devices
    driver_version: str | None = None
    runtime_version: str | None = None
    devices: list[dict[str, Any]] = Factory(list)
    kfd: str | None = None  # "missing", "denied" or "open"
    gpu_nodes: int = 0  # in the kernel's topology, whether visible or not
    denied_nodes: int = 0
    torch_version: str | None = None  # of the toolkit that PyTorch was built with
    torch_targets: list[str] = Factory(list)
    libraries: list[str] = Factory(list)  # the files that importing PyTorch loads
    step: str | None = "starting"  # what the probe is doing, until it has finished
    stopped: str | None = None  # how it ended, if it did not finish
