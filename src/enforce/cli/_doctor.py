"""`enforce doctor`."""

from argparse import Namespace

from attrs import asdict

from enforce._errors import headline
from enforce._probe.model import Device
from enforce._probe.overrides import Overrides, read_overrides
from enforce._probe.survey import Survey, survey
from enforce.cli._output import Exit, Page, UsageError, complain, print_json

_TITLES = {"cuda": "CUDA", "hip": "ROCm"}
_UNKNOWN = "unknown"


def run(arguments: Namespace) -> Exit:
    try:
        overrides = read_overrides()
    except ValueError as problem:
        raise UsageError(str(problem)) from None
    if arguments.arch:
        return _print_arch(overrides, as_json=arguments.json)
    found = survey(with_torch=True)
    if arguments.json:
        backends = {
            name: asdict(backend) | {"binding": _binding(found, name)}
            for name, backend in found.machine.backends.items()
        }
        print_json(backends=backends, findings=found.machine.findings)
    else:
        _show(found)
    has_gpu = any(backend.available for backend in found.machine.backends.values())
    is_fine = (has_gpu or overrides.platform == "none") and not found.problems
    return Exit.FINE if is_fine else Exit.FOUND


def _print_arch(overrides: Overrides, *, as_json: bool) -> Exit:
    if overrides.arch:
        names = [overrides.arch.name]
    else:
        backends = survey(with_torch=False).machine.backends.values()
        chosen = [backend for backend in backends if backend.available] or backends
        names = sorted({each.arch or _UNKNOWN for backend in chosen for each in backend.devices})
    if len(names) != 1 or names == [_UNKNOWN]:
        seen = f"the GPUs are {', '.join(names)}" if names else "no GPU is visible"
        complain(f"cannot tell the architecture, since {seen}. Set ENFORCE_ARCH to choose one.")
        return Exit.FOUND
    if as_json:
        print_json(arch=names[0])
    else:
        print(names[0])
    return Exit.FINE


def _binding(found: Survey, name: str) -> str | None:
    return found.facts[name].binding if name in found.facts else None


def _describe(device: Device) -> str:
    memory = f"{device.memory / 2**30:.1f} GiB" if device.memory else f"{_UNKNOWN} memory"
    unit = "warp" if device.backend == "cuda" else "wavefront"
    return (
        f"{device.name or f'{_UNKNOWN} name'}, {device.arch or f'{_UNKNOWN} architecture'}, "
        f"{unit} size {device.warp_size or _UNKNOWN}, {memory}"
    )


def _show(found: Survey) -> None:
    page = Page()
    for name, backend in found.machine.backends.items():
        obstacle = found.obstacles.get(name)
        rows: list[tuple[str, object]] = []
        if obstacle is not None:
            cause = headline(obstacle) if obstacle.code else obstacle.summary
            rows += [("cause", cause), ("detail", obstacle.detail), ("hint", obstacle.hint)]
        if name in found.facts:
            driver = backend.driver_version
            rows += [
                ("binding", _binding(found, name) or f"{name}-python is not installed"),
                (
                    "driver",
                    f"for CUDA {driver}" if driver and name == "cuda" else driver or _UNKNOWN,
                ),
                ("runtime", backend.runtime_version or _UNKNOWN),
                *((f"GPU {device.index}", _describe(device)) for device in backend.devices),
            ]
        state = "available" if backend.available else "not available"
        page.block(f"{_TITLES[name]}: {state}", rows, "green" if backend.available else "red")
    reasons = [backend.reason for backend in found.machine.backends.values()]
    findings = [
        ("problem" if finding in found.problems else "note", finding)
        for finding in found.machine.findings
        if finding not in reasons
    ]
    if findings:
        page.block("Findings", findings, "yellow")
