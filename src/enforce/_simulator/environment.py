"""The environment that gives a program the simulated GPU."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from enforce import _native
from enforce._probe.architectures import Arch
from enforce._simulator.values import Fault


class Simulation(NamedTuple):
    memory: int
    occupied: int
    arch: Arch
    devices: int
    faults: Sequence[Fault]


def environment_for(
    simulation: Simulation, shared_folder: Path, before: Mapping[str, str]
) -> dict[str, str]:
    after = {
        **before,
        "ENFORCE_SIMULATOR_MEMORY": str(simulation.memory),
        "ENFORCE_SIMULATOR_OCCUPIED": str(simulation.occupied),
        "ENFORCE_SIMULATOR_ARCH": simulation.arch.name,
        "ENFORCE_SIMULATOR_DEVICES": str(simulation.devices),
        "ENFORCE_SIMULATOR_FAULTS": "".join(
            f"{fault.code} {fault.is_fatal:d} {fault.kernel}\n" for fault in simulation.faults
        ),
        "ENFORCE_SIMULATOR_FOLDER": str(shared_folder),
        # AddressSanitizer refuses to start behind a preloaded library. The last option wins.
        "ASAN_OPTIONS": ":".join(
            filter(None, ["verify_asan_link_order=0", before.get("ASAN_OPTIONS")])
        ),
    }
    libraries = _libraries(simulation.arch.platform)
    if simulation.arch.platform == "cuda":
        # torch.compile looks for the driver as a file, and would ask ldconfig.
        after.setdefault("TRITON_LIBCUDA_PATH", str(libraries[0].parent))
    ours = list(map(str, libraries))
    # LD_PRELOAD cannot quote a space, but a search path can hold one.
    if " " in ours[0]:
        ours = [library.name for library in libraries]
        searched = [str(libraries[0].parent), before.get("LD_LIBRARY_PATH")]
        after["LD_LIBRARY_PATH"] = ":".join(filter(None, searched))
    # The user's come first, so that they can wrap our functions. An outer simulation's give way.
    outer = before.get("ENFORCE_SIMULATOR_PRELOAD", "").split(":")
    kept = [each for each in re.split("[: ]", before.get("LD_PRELOAD", "")) if each not in outer]
    after["ENFORCE_SIMULATOR_PRELOAD"] = ":".join(ours)
    after["LD_PRELOAD"] = ":".join([*filter(None, kept), *ours])
    return after


def _libraries(platform: str) -> list[Path]:
    """The aliases, and then the simulator itself, whose functions they may override."""
    installed = Path(_native.__file__).parent / "lib/simulator"
    folder = Path(os.environ.get("ENFORCE_SIMULATOR_BUILD") or installed).absolute() / platform
    simulator = folder / f"libenforce_simulator_{platform}.so"
    if not simulator.exists():
        raise FileNotFoundError(f"this installation has no simulator for {platform}: {simulator}")
    return [*sorted({*folder.glob("*.so")} - {simulator}), simulator]
