"""`probe` and `require_gpu`."""

from enforce._base.message import join_present
from enforce._base.taxonomy import Kind
from enforce._catalog.lookup import error_of_kind
from enforce._errors import Error, amend
from enforce._probe import diagnosis
from enforce._probe.architectures import Arch, given_arch, parse_arch, reaches
from enforce._probe.model import Device, Machine
from enforce._probe.overrides import PLATFORMS, given_platform
from enforce._probe.survey import Survey, survey
from enforce._raising.call_site import caller


def probe() -> Machine:
    """What CUDA and HIP see on this machine. It asks in child processes, for 30 s at most.

    Raises:
        ValueError: `ENFORCE_BACKEND` or `ENFORCE_ARCH` has a bad value.
    """
    return survey(with_torch=True).machine


def require_gpu(backend: str | None = None, *, min_arch: str | None = None) -> Device:
    """Return the first usable GPU.

    Args:
        backend: "cuda" or "hip". The default is either.
        min_arch: The oldest architecture that will do, such as "sm_80" or "gfx90a". A suffix means
            what it does to nvcc: "sm_90a" is 9.0 alone, and "sm_100f" is its family.

    Raises:
        GpuError: There is no such GPU. The class gives the cause, as `DriverError` does.
        ValueError: An argument, `ENFORCE_BACKEND` or `ENFORCE_ARCH` has a bad value.
    """
    __tracebackhide__ = True
    name = None if backend is None else given_platform("backend", backend)
    least = None if min_arch is None else given_arch("min_arch", min_arch)
    if least and name not in (None, least.platform):
        raise ValueError(f"min_arch={min_arch!r} is no architecture of backend={name!r}")
    name = least.platform if least else name
    found = survey((name,) if name else PLATFORMS, with_torch=False)
    usable = [
        device
        for each in found.machine.backends.values()
        for device in each.devices
        if each.available
    ]
    for device in usable:
        if least is None or _reaches(device, least):
            return device
    error = _unsuitable(usable, least) if usable and least else _likeliest_obstacle(found)
    amend(error, location=caller().location)
    raise error


def _reaches(device: Device, least: Arch) -> bool:
    arch = parse_arch(device.arch or "")
    return arch is not None and reaches(arch, least)


def _unsuitable(devices: list[Device], least: Arch) -> Error:
    present = ", ".join(dict.fromkeys(device.arch or "unknown" for device in devices))
    wanted = f"that runs {least.name}" if least.suffix else f"of {least.name} or later"
    return error_of_kind(Kind.arch_mismatch, summary=f"Expected a GPU {wanted}, got {present}.")


def _likeliest_obstacle(found: Survey) -> Error:
    def relevance(name: str) -> tuple[bool, bool]:
        facts = found.facts.get(name)
        return facts is not None, facts is not None and not diagnosis.is_expected_absence(facts)

    chosen = max(found.obstacles, key=relevance)
    error = found.obstacles[chosen]
    others = [f"{name}: {each.summary}" for name, each in found.obstacles.items() if name != chosen]
    amend(error, detail=join_present("\n", error.detail, *others))
    return error
