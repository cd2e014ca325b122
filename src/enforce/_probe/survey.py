"""A whole look at the machine: the probes, the overrides and what they come to."""

from pathlib import Path
from typing import NamedTuple

from enforce._base.taxonomy import Kind
from enforce._binaries.fit import Card
from enforce._binaries.targets import parse_arch
from enforce._catalog.lookup import error_of_kind
from enforce._errors import Error
from enforce._probe import diagnosis, isolation
from enforce._probe.facts import Facts
from enforce._probe.model import Backend, Device, Machine
from enforce._probe.overrides import PLATFORMS, Overrides, read_overrides
from enforce._probe.worker import TORCH


class Survey(NamedTuple):
    machine: Machine
    overrides: Overrides
    facts: dict[str, Facts]  # of the platforms that were probed
    obstacles: dict[str, Error]
    problems: list[str]  # the findings that are more than notices
    torch: Facts  # of the libraries that it loads, if those were asked for

    @property
    def cards(self) -> list[Card]:
        """One of each sort of GPU here. ENFORCE_ARCH counts as one even where there is none."""
        forced = self.overrides.arch
        archs = [forced] + [
            parse_arch(device.get("target") or device.get("arch") or "")
            for name, facts in self.facts.items()
            for device in facts.devices
            if not forced or forced.platform != name
        ]
        version = self.facts.get("cuda", Facts()).driver_version
        driver = tuple(map(int, version.split("."))) if version else None
        return [
            Card(arch, driver if arch.platform == "cuda" else None)
            for arch in dict.fromkeys(archs)
            if arch
        ]


def survey(
    names: tuple[str, ...] = PLATFORMS, *, with_torch: bool, with_libraries: bool = False
) -> Survey:
    overrides = read_overrides()
    asked = list(filter(overrides.allows, names))
    if asked and with_libraries:
        asked.append(TORCH)
    probed = isolation.gather(asked, with_torch=with_torch)
    torch = probed.pop(TORCH, Facts())
    backends, obstacles = {}, {}
    problems: list[str] = []
    notices = overrides.notices()
    for name in names:
        facts = probed.get(name, Facts())
        devices = _devices(name, facts, overrides)
        obstacle = diagnosis.obstacle(name, facts) if name in probed else _switched_off(overrides)
        reason = None
        if obstacle is not None:
            obstacles[name], reason = obstacle, diagnosis.sentence(obstacle)
            if not diagnosis.is_expected_absence(facts):
                # A card whose software was never installed may be one that no one means to use.
                (problems if facts.loaded or facts.stopped else notices).append(reason)
        problems += diagnosis.other_problems(name, facts, devices)
        notices += diagnosis.notices(name, facts)
        backends[name] = Backend(
            obstacle is None, reason, facts.driver_version, facts.runtime_version, devices
        )
    notices += diagnosis.shared_memory_notices(Path(isolation.ROOT))
    machine = Machine(backends, tuple(dict.fromkeys(problems + notices)))
    return Survey(machine, overrides, probed, obstacles, problems, torch)


def _devices(platform: str, facts: Facts, overrides: Overrides) -> tuple[Device, ...]:
    arch = overrides.arch
    forced = arch.name if arch and arch.platform == platform else None
    return tuple(
        Device(
            platform,
            index,
            name=found.get("name"),
            arch=forced or found.get("arch"),
            warp_size=found.get("warp_size"),
            memory=found.get("memory"),
        )
        for index, found in enumerate(facts.devices)
    )


def _switched_off(overrides: Overrides) -> Error:
    return error_of_kind(
        Kind.no_device,
        summary=f"ENFORCE_BACKEND={overrides.platform} has switched this backend off.",
        hint="Unset it to look for a GPU.",
    )
