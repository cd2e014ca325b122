"""`enforce doctor`."""

import re
from argparse import Namespace

from attrs import asdict

from enforce._binaries.fit import Card
from enforce._binaries.model import Binary
from enforce._errors import headline
from enforce._probe.architectures import given_arch
from enforce._probe.findings import Findings
from enforce._probe.given_paths import inspect_paths
from enforce._probe.installation import Environment, describe, inspect_installation
from enforce._probe.model import Device
from enforce._probe.overrides import Overrides, read_overrides
from enforce._probe.survey import Survey, survey
from enforce._probe.wheels import installed_wheels
from enforce.cli._output import Exit, Page, UsageError, complain, print_json

_TITLES = {"cuda": "CUDA", "hip": "ROCm"}
_UNKNOWN = "unknown"
_NAME = re.compile(r"[^,;\s]+")


def run(arguments: Namespace) -> Exit:
    try:
        overrides = read_overrides()
        names = [name for text in arguments.targets for name in _NAME.findall(text) or [text]]
        cards = [Card(arch) for arch in dict.fromkeys(given_arch("--for", name) for name in names)]
    except ValueError as problem:
        raise UsageError(str(problem)) from None
    if arguments.arch and (arguments.paths or cards):
        raise UsageError("--arch takes no path and no --for. To judge files for a GPU, use --for.")
    if arguments.arch:
        return _print_arch(overrides, as_json=arguments.json)
    if arguments.paths:
        return _check_paths(arguments.paths, cards, as_json=arguments.json)
    return _check_machine(cards, as_json=arguments.json)


def _check_paths(paths: list[str], cards: list[Card], *, as_json: bool) -> Exit:
    cards = cards or survey(with_torch=False).cards
    findings = inspect_paths(paths, cards)
    rows = _rows(findings)
    if as_json:
        print_json(binaries=_as_json(findings.binaries), findings=[text for _, text in rows])
    else:
        page = Page()
        _show_binaries(page, findings.binaries)
        if rows:
            page.block("Findings", rows, "yellow")
        if cards and not (findings.problems or findings.unknowns):
            names = ", ".join(card.arch.full_name for card in cards)
            page.block(f"There is code for {names}.", style="green")
    return Exit.FOUND if findings.problems else Exit.BAD_INPUT if findings.unknowns else Exit.FINE


def _check_machine(cards: list[Card], *, as_json: bool) -> Exit:
    found, wheels = survey(with_torch=True, with_libraries=True), installed_wheels()
    findings = inspect_installation(wheels, cards or found.cards, found.torch)
    environment = describe(wheels, findings)
    findings.problems[:0] = found.problems
    findings.notes += [each for each in found.machine.findings if each not in found.problems]
    rows = _rows(findings)
    if as_json:
        print_json(
            backends={
                name: asdict(backend) | {"binding": _binding(found, name)}
                for name, backend in found.machine.backends.items()
            },
            findings=[text for _, text in rows],
            binaries=_as_json(findings.binaries),
            environment=environment._asdict(),
        )
    else:
        page = Page()
        _show_backends(page, found)
        _show_environment(page, environment)
        _show_binaries(page, findings.binaries)
        reasons = [backend.reason for backend in found.machine.backends.values()]
        if rows := [(name, text) for name, text in rows if text not in reasons]:
            page.block("Findings", rows, "yellow")
    has_gpu = any(backend.available for backend in found.machine.backends.values())
    needs_none = cards or found.overrides.platform == "none"
    return Exit.FINE if (has_gpu or needs_none) and not findings.problems else Exit.FOUND


def _rows(findings: Findings) -> list[tuple[str, str]]:
    sorts = {"problem": findings.problems, _UNKNOWN: findings.unknowns, "note": findings.notes}
    return [(name, text) for name, texts in sorts.items() for text in dict.fromkeys(texts)]


def _as_json(binaries: list[Binary]) -> list[dict[str, object]]:
    return [{"file": each.file, "code": each.code, "unread": each.unread} for each in binaries]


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


def _show_backends(page: Page, found: Survey) -> None:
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


def _show_environment(page: Page, environment: Environment) -> None:
    packages = ", ".join(f"{name} {version}" for name, version in environment.packages.items())
    variables = "\n".join(f"{name}={value}" for name, value in environment.variables.items())
    rows = {"python": environment.python, "system": environment.system}
    page.block("Environment", (rows | {"packages": packages, "set": variables}).items())


def _listed(binary: Binary) -> str:
    return "not read" if binary.unread else ", ".join(binary.code) or "no kernels"


def _show_binaries(page: Page, binaries: list[Binary]) -> None:
    rows = [("file", f"{each.file}: {_listed(each)}") for each in binaries]
    if rows:
        page.block("GPU code", rows)
