"""Judging what is installed beside this Python."""

import os
import platform
import sys
from typing import NamedTuple

from enforce._binaries.files import read_file
from enforce._binaries.fit import Card, Fit, judge
from enforce._binaries.model import Binary
from enforce._binaries.vendors import is_vendors_library
from enforce._probe.clashes import find_clashes, find_missing, is_there
from enforce._probe.facts import Facts
from enforce._probe.findings import Findings
from enforce._probe.given_paths import obstacles, undecided
from enforce._probe.shadows import find_shadows
from enforce._probe.wheels import Wheel

# These alone are shown, since any other may hold a secret.
_VARIABLES = (
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "PYTORCH_ALLOC_CONF",
    "PYTORCH_CUDA_ALLOC_CONF",
    "ROCM_PATH",
    "ROCR_VISIBLE_DEVICES",
    "TORCH_CUDA_ARCH_LIST",
)


class Environment(NamedTuple):
    """What a bug report needs to say of it."""

    python: str
    system: str
    packages: dict[str, str]
    variables: dict[str, str]


def inspect_installation(wheels: list[Wheel], cards: list[Card], torch: Facts) -> Findings:
    findings = Findings()
    seen: set[str] = set()
    for wheel in wheels:
        if wheel.is_hidden or wheel.is_a_vendors:
            continue
        paths = [each.path for each in wheel.libraries if each.path not in seen]
        seen.update(paths)
        binaries = [
            read_file(path) for path in paths if not is_vendors_library(path) and is_there(path)
        ]
        findings.list_binaries(binaries)
        for card in cards:
            _judge_wheel(wheel, binaries, card, findings)
    find_clashes(wheels, findings)
    find_missing(wheels, findings)
    find_shadows(wheels, torch, findings)
    return findings


def _judge_wheel(wheel: Wheel, binaries: list[Binary], card: Card, findings: Findings) -> None:
    """A wheel may ship a library for each GPU or toolkit, so one that fits excuses the others."""
    judged = [judgement for each in binaries if (judgement := judge(each, card)).units]
    unfit = [each for each in judged if each.cannot_run or each.needs_newer_driver]
    is_excused = len(unfit) < len(judged)
    for judgement in judged:
        file = f"{judgement.binary.file} ({wheel})"
        if judgement not in unfit:
            if Fit.runs not in judgement.units:
                findings.unknowns.append(undecided(judgement, file))
        elif not is_excused:
            findings.problems += obstacles(judgement, file, Fit.no_code, Fit.for_others)
        elif wheel.name != "torch":  # its main library alone says which GPUs it supports
            findings.notes += obstacles(judgement, file, Fit.no_code)


def describe(wheels: list[Wheel], findings: Findings) -> Environment:
    with_code = {binary.file for binary in findings.binaries}
    return Environment(
        python=f"{platform.python_version()} at {sys.executable}",
        system=platform.platform(),
        packages={
            wheel.name: wheel.version
            for wheel in wheels
            if not wheel.is_hidden
            and (wheel.is_about_gpus or any(each.path in with_code for each in wheel.libraries))
        },
        variables={name: os.environ[name] for name in _VARIABLES if name in os.environ},
    )
