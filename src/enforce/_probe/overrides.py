"""ENFORCE_BACKEND and ENFORCE_ARCH."""

import os
from typing import NamedTuple

from enforce._probe.architectures import Arch, given_arch

PLATFORMS = ("cuda", "hip")


class Overrides(NamedTuple):
    platform: str | None
    arch: Arch | None

    def allows(self, platform: str) -> bool:
        return self.platform in (None, platform)

    def notices(self) -> list[str]:
        settings = {"ENFORCE_BACKEND": self.platform, "ENFORCE_ARCH": self.arch and self.arch.name}
        return [f"{name}={value} overrides detection." for name, value in settings.items() if value]


def given_platform(what: str, value: object, choices: tuple[str, ...] = PLATFORMS) -> str:
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise ValueError(f"{what}={value!r} is not one of {', '.join(choices)}")
    return value.strip().lower()


def read_overrides() -> Overrides:
    platform = arch = None
    if text := os.environ.get("ENFORCE_BACKEND", "").strip():
        platform = given_platform("ENFORCE_BACKEND", text, (*PLATFORMS, "none"))
    if text := os.environ.get("ENFORCE_ARCH", "").strip():
        arch = given_arch("ENFORCE_ARCH", text)
    if arch and platform in PLATFORMS and platform != arch.platform:
        raise ValueError(
            f"ENFORCE_ARCH={arch.name} is no architecture of ENFORCE_BACKEND={platform}"
        )
    return Overrides(platform, arch)
