"""Judging the files that the doctor is given, of which every kernel is meant to run."""

from enforce._binaries.fit import Card, Fit, Judgement, dotted, judge
from enforce._binaries.model import Binary, Unit
from enforce._binaries.paths import read_path
from enforce._binaries.vendors import is_vendors_library
from enforce._probe.findings import Findings


def inspect_paths(paths: list[str], cards: list[Card]) -> Findings:
    findings = Findings()
    for path in dict.fromkeys(paths):
        binaries = read_path(path)
        findings.list_binaries(binaries)
        if cards:
            _judge_path(path, binaries, cards, findings)
        elif not any(binary.units or binary.unread for binary in binaries):
            findings.notes.append(f"{path} holds no GPU code.")
    if not cards:
        findings.notes.append("No GPU is visible, so nothing was judged. Name one with --for.")
    return findings


def _judge_path(path: str, binaries: list[Binary], cards: list[Card], findings: Findings) -> None:
    is_whole = not any(binary.unread for binary in binaries)
    vendors = [each for each in binaries if each.units and is_vendors_library(each.file)]
    own = _with_bare_files_joined(path, [each for each in binaries if each not in vendors])
    for card in cards:
        judged = [judgement for each in own if (judgement := judge(each, card)).units]
        running = [each.binary.file for each in judged if Fit.runs in each.units]
        for judgement in judged:
            _report(judgement, findings, running)
        if is_whole and not judged and not vendors:
            findings.problems.append(f"{path} holds no kernels for {card.arch.platform.upper()}.")
        elif not judged and vendors:
            findings.unknowns.append(f"{path} has only a vendor's kernels, which are not judged.")


def _with_bare_files_joined(path: str, binaries: list[Binary]) -> list[Binary]:
    """A folder of cubins has one for each target, so they are judged as one unit."""
    bare = [each for each in binaries if each.is_bare and each.file != path]
    units = [unit for each in bare for unit in each.units if not unit.is_empty]
    codes = dict.fromkeys(code for unit in units for code in unit.codes)
    joined = [
        Binary(f"the loose GPU code in {path}", (Unit(own),), is_bare=True)
        for platform in ("cuda", "hip")
        if (own := tuple(code for code in codes if code.platform == platform))
    ]
    return [each for each in binaries if not each.is_bare or each.file == path] + joined


def _report(judgement: Judgement, findings: Findings, running: list[str]) -> None:
    """`running` are the path's files that have code for the card."""
    file, name = judgement.binary.file, judgement.card.arch.full_name
    findings.problems += obstacles(judgement, file, Fit.no_code)
    if Fit.for_others in judgement.units:
        holds = judgement.holds(file, Fit.for_others)
        if not running:
            findings.problems.append(_no_code(judgement, holds))
        elif all(map(_is_bundled, running)) and not _is_bundled(file):
            findings.unknowns.append(
                f"Whether this runs on {name} is unknown: {holds}, "
                "and only libraries that were copied into the wheel have code for that GPU."
            )
        else:
            findings.notes.append(f"On {name}, {holds}. Such code is usually picked by the card.")
    if Fit.unknown in judgement.units:
        findings.unknowns.append(undecided(judgement, file))


def _is_bundled(file: str) -> bool:
    """auditwheel copies what a package links to, which may be anyone's, into such a folder."""
    return file.rpartition("/")[0].endswith(".libs")


def obstacles(judgement: Judgement, file: str, *lacking: Fit) -> list[str]:
    """A sentence or two for each reason why some of its kernels cannot run."""
    found = []
    driver = dotted(judgement.card.driver or ())
    if judgement.units.keys() & set(lacking):
        found.append(_no_code(judgement, judgement.holds(file, *lacking)))
    if judgement.needs_newer_driver:
        found.append(
            f"The driver, for CUDA {driver}, is too old: {file} is linked to CUDA "
            f"{judgement.binary.runtime}. Upgrade the driver, or use a build for its release."
        )
    elif Fit.new_ptx in judgement.units:
        found.append(
            f"The driver, for CUDA {driver}, is too old: {judgement.holds(file, Fit.new_ptx)}. "
            f"Upgrade the driver, or build it for {judgement.card.arch.name}."
        )
    return found


def _no_code(judgement: Judgement, holds: str) -> str:
    name = judgement.card.arch.full_name
    return f"No code for {name}: {holds}. Build it for that GPU, or use a build that lists it."


def undecided(judgement: Judgement, file: str) -> str:
    holds = judgement.holds(file, Fit.unknown)
    arch = judgement.card.arch
    advice = " Build it for that GPU to be sure." if arch.platform == "cuda" else ""
    return f"Whether this runs on {arch.full_name} is unknown: {holds}.{advice}"
