"""What the facts mean: why a platform cannot be used, and what else may go wrong."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from enforce._base.message import join_present
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._errors import Error, headline
from enforce._probe import ask_torch, kfd
from enforce._probe.architectures import lacks_code, parse_arch
from enforce._probe.facts import Facts
from enforce._probe.model import Device

_NO_DEVICE = 100
_LEAST_SHARED_MEMORY = 2**30
_CUDA_DEVICE = re.compile(r"\s*(?:(?P<index>\d{1,9})|GPU-|MIG-)", re.ASCII)


def obstacle(platform: str, facts: Facts) -> Error | None:
    """What keeps the platform from being used, if anything does."""
    if facts.stopped and facts.step != ask_torch.STEP:
        return _error(
            Kind.driver,
            f"The {platform.upper()} probe {facts.stopped} while {facts.step}.",
            "Read the kernel log. A wedged driver needs a GPU reset or a reboot.",
        )
    return _cuda_obstacle(facts) if platform == "cuda" else _hip_obstacle(facts)


def is_expected_absence(facts: Facts) -> bool:
    """Whether the machine shows no sign of this vendor's GPUs, as most show none of one's."""
    has_driver = facts.kfd != "missing" if facts.kfd else facts.loaded
    return not (facts.cards or facts.gpu_nodes or facts.stopped or has_driver)


def _error(kind: Kind, summary: str, hint: str, detail: str | None = None) -> Error:
    return error_of_kind(kind, summary=summary, hint=hint, detail=detail)


def _cuda_obstacle(facts: Facts) -> Error | None:
    if not facts.loaded:
        return _error(
            Kind.driver,
            "NVIDIA's driver library libcuda.so.1 cannot be loaded"
            + (", and no NVIDIA card is on the PCI bus." if facts.cards == 0 else "."),
            "On a machine with such a GPU, install the driver. Start a container with --gpus all.",
            facts.load_failure,
        )
    if facts.status and facts.status != _NO_DEVICE:
        return error_for_code("cuda_driver", facts.status)
    if not facts.devices:
        return _no_cuda_device(facts.cards)
    too_new = _too_new_for_driver(facts)
    if too_new and len(too_new) == len(_runtimes(facts)):
        return _old_driver(facts, too_new)
    return None


def _no_cuda_device(cards: int | None) -> Error:
    name = "CUDA_VISIBLE_DEVICES"
    hint = "See whether nvidia-smi lists one. Start a container with --gpus all."
    if (value := os.environ.get(name)) is not None:
        # The list ends at the first entry that names no GPU, so that entry decides.
        first = _CUDA_DEVICE.match(value)
        index = int(first["index"]) if first and first["index"] else None
        if cards != 0 and (first is None or (cards and (index or 0) >= cards)):
            return _hidden({name: value})
        if first and index != 0:
            hint += f" Check that {name}={value!r} names one that it lists."
    return _error(Kind.no_device, "NVIDIA's driver loads, but finds no GPU.", hint)


def _runtimes(facts: Facts) -> dict[str, str]:
    versions = {"the runtime": facts.runtime_version, "PyTorch's runtime": facts.torch_version}
    return {name: version for name, version in versions.items() if version}


def _too_new_for_driver(facts: Facts) -> list[str]:
    # A driver runs any runtime of its own major release.
    return _newer_than_driver(facts, numbers=1)


def _newer_than_driver(facts: Facts, *, numbers: int) -> list[str]:
    driver = _release(facts.driver_version or "")[:numbers]
    return [
        f"{name} ({version})"
        for name, version in _runtimes(facts).items()
        if driver and _release(version)[:numbers] > driver
    ]


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _old_driver(facts: Facts, runtimes: list[str]) -> Error:
    return _error(
        Kind.driver,
        f"The driver, for CUDA {facts.driver_version}, is too old for {' and '.join(runtimes)}.",
        "Upgrade the driver, or install packages that were built for its CUDA release.",
    )


def _hip_obstacle(facts: Facts) -> Error | None:
    if facts.loaded and facts.status == 0 and facts.devices:
        return None
    if facts.kfd == "denied":
        return _error(
            Kind.driver,
            "This user has no permission to open /dev/kfd.",
            "Join the group that owns it, usually render or video, and log in again.",
        )
    if not facts.loaded:
        return _error(
            Kind.driver,
            "The HIP runtime libamdhip64.so cannot be loaded"
            + (", and no AMD card is on the PCI bus." if is_expected_absence(facts) else "."),
            "On a machine with such a GPU, install ROCm, or set ROCM_PATH to where it is.",
            facts.load_failure,
        )
    if (facts.gpu_nodes or facts.simulated) and not facts.devices and kfd.visibility():
        return _hidden(kfd.visibility())
    if facts.kfd == "missing":
        return _error(
            Kind.driver if facts.cards or facts.gpu_nodes else Kind.no_device,
            "The HIP runtime loads, but finds no AMD GPU: /dev/kfd is missing.",
            "On a machine with such a GPU, load the amdgpu driver. "
            "Start a container with --device /dev/kfd --device /dev/dri.",
        )
    if facts.status and facts.status != _NO_DEVICE:
        return error_for_code("hip", facts.status)
    denied = f" {facts.denied_nodes} of the kernel's nodes may not be read." * bool(
        facts.denied_nodes
    )
    return _error(
        Kind.no_device,
        f"The HIP runtime loads, but finds no GPU that it can use.{denied}",
        "Check that this user may open /dev/dri/renderD*, and that this ROCm supports the card.",
    )


def _hidden(variables: dict[str, str]) -> Error:
    settings = " with ".join(f"{name}={value!r}" for name, value in variables.items())
    return _error(
        Kind.no_device, f"{settings} hides every GPU.", "Unset it, or name one that exists."
    )


def sentence(error: Error) -> str:
    summary = headline(error) if error.code else error.summary
    return join_present(" ", summary, error.hint) or summary


def other_problems(platform: str, facts: Facts, devices: tuple[Device, ...]) -> list[str]:
    """What is wrong, though it leaves the platform available."""
    problems = []
    if platform == "cuda" and (too_new := _too_new_for_driver(facts)):
        problems.append(sentence(_old_driver(facts, too_new)))
    if facts.interop:
        problems.append(
            "hip-python-interop has overwritten cuda-python's files with ones that call HIP. "
            "Uninstall both, then install the one that you need."
        )
    if facts.stopped and facts.step == ask_torch.STEP:
        problems.append(f"The probe {facts.stopped} while {facts.step}: its targets are unknown.")
    for name in dict.fromkeys(device.arch for device in devices if device.arch):
        if (arch := parse_arch(name)) and lacks_code(facts.torch_targets, arch):
            problems.append(
                f"The installed PyTorch has no code for {name}: it was built for "
                f"{', '.join(facts.torch_targets)}. Install a build that lists this GPU."
            )
    return problems


def notices(platform: str, facts: Facts) -> list[str]:
    """What works as a rule, and is worth knowing when it does not."""
    if facts.simulated:
        return [
            "This GPU is simulated, by `enforce simulate`. Kernels do not run, and computed "
            "values mean nothing."
        ]
    if platform != "cuda":
        return []
    too_new = _too_new_for_driver(facts)
    newer = [each for each in _newer_than_driver(facts, numbers=2) if each not in too_new]
    if not newer:
        return []
    return [
        f"The driver, for CUDA {facts.driver_version}, is older than {' and '.join(newer)}. "
        "Compiled kernels run, but PTX from the newer toolkit fails with "
        "cudaErrorUnsupportedPtxVersion. If it does, upgrade the driver."
    ]


def shared_memory_notices(root: Path) -> list[str]:
    with suppress(OSError):
        size = shutil.disk_usage(root / "dev/shm").total
        if 0 < size < _LEAST_SHARED_MEMORY:
            return [
                f"/dev/shm holds only {size >> 20} MiB, which is little for NCCL and for data "
                "loaders. Start a container with --shm-size=1g or more."
            ]
    return []
