"""Comparing GPU architectures with what a caller asks for, and with what PyTorch was built for."""

from enforce._binaries.targets import FEATURES, any_runs, runs_binary
from enforce._binaries.targets import Arch as Arch
from enforce._binaries.targets import parse_arch as parse_arch


def given_arch(what: str, text: object) -> Arch:
    arch = parse_arch(text) if isinstance(text, str) else None
    if arch is None:
        raise ValueError(f"{what}={text!r} is not an architecture such as 'sm_90' or 'gfx90a'")
    named = {each[:-1] for each in arch.features if each[:-1] in FEATURES and each[-1] in "+-"}
    if len(named) < len(arch.features):
        raise ValueError(
            f"{what}={text!r} may name only the features {' and '.join(FEATURES)}, "
            "each once and with + or -, as in 'gfx90a:xnack+'"
        )
    return arch


def gfx_name(major: int, minor: int, step: int) -> str:
    return f"gfx{major}{minor:x}{step:x}"


def reaches(device: Arch, least: Arch) -> bool:
    """Whether the device has every feature that `least` stands for."""
    if _is_cdna(least) and not _is_cdna(device):
        return False
    return runs_binary(device, least) if least.suffix else device.version >= least.version


def _is_cdna(arch: Arch) -> bool:
    """AMD's Instinct line, whose matrix instructions its higher-numbered Radeons lack."""
    return arch.name in ("gfx908", "gfx90a") or arch.name.startswith(("gfx94", "gfx95"))


def lacks_code(targets: list[str], device: Arch) -> bool:
    """Whether it is certain that a build for these targets cannot run on the device."""
    return bool(targets) and any_runs(targets, device) is False
