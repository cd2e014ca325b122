"""Asking NVIDIA's driver and runtime what they see. It starts the driver, so only a child may."""

import ctypes
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from enforce._base.log import best_effort
from enforce._binaries.cards import ask_int, cuda_arch
from enforce._catalog.registry import LIBRARIES
from enforce._probe.facts import Facts
from enforce._probe.system import count_cards, installed, is_simulated, load_first

_PCI_VENDOR = "0x10de"
_WARP_SIZE = 10  # CUdevice_attribute
_LONGEST_NAME = 256


def steps(facts: Facts, root: Path) -> Iterator[str]:
    facts.cards = count_cards(root, _PCI_VENDOR)
    facts.binding = installed("cuda-python", "cuda-bindings")
    facts.interop = bool(facts.binding and installed("hip-python-interop"))
    yield "loading libcuda.so.1"
    try:
        driver = load_first(LIBRARIES["cuda_driver"].facts.sonames)
    except OSError as failure:
        facts.load_failure = str(failure)
    else:
        facts.loaded = True
        facts.simulated = is_simulated(driver)
        if facts.simulated:
            facts.cards = None  # they are not on the bus
        yield "starting the driver"
        facts.driver_version = _version(*ask_int(driver, "cuDriverGetVersion"))
        facts.status = driver.cuInit(0)
        if facts.status == 0:
            yield "listing the devices"
            facts.status, count = ask_int(driver, "cuDeviceGetCount")
            facts.devices = [_describe(driver, index) for index in range(count)]
    yield "loading the CUDA runtime"
    with best_effort("asking CUDA"):
        facts.runtime_version = _runtime_version(facts)


def _runtime_version(facts: Facts) -> str | None:
    # cuda-python knows where pip puts the runtime. There is only one driver, whoever loads it.
    if facts.binding and not facts.interop:
        with best_effort("asking CUDA"):
            from cuda.bindings import runtime

            return _version(*runtime.getLocalRuntimeVersion())
    return _version(*ask_int(load_first(LIBRARIES["cuda"].facts.sonames), "cudaRuntimeGetVersion"))


def _version(status: int, number: int) -> str | None:
    return f"{number // 1000}.{number % 1000 // 10}" if status == 0 and number > 0 else None


def _describe(driver: ctypes.CDLL, index: int) -> dict[str, Any]:
    status, device = ask_int(driver, "cuDeviceGet", index)
    if status != 0:
        return {}
    name, memory = ctypes.create_string_buffer(_LONGEST_NAME), ctypes.c_size_t()
    has_name = driver.cuDeviceGetName(name, _LONGEST_NAME - 1, device) == 0
    has_memory = driver.cuDeviceTotalMem_v2(ctypes.byref(memory), device) == 0
    status, warp_size = ask_int(driver, "cuDeviceGetAttribute", _WARP_SIZE, device)
    return {
        "name": name.value.decode(errors="replace") if has_name else None,
        "arch": cuda_arch(driver, index),
        "warp_size": warp_size if status == 0 else None,
        "memory": memory.value if has_memory else None,
    }
