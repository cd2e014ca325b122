"""Wheels that have overwritten each other's libraries, which `pip check` does not notice."""

import base64
import hashlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from enforce._base.printable import counted
from enforce._probe.findings import Findings
from enforce._probe.wheels import Library, Wheel

Claim = tuple[Wheel, Library]


def find_clashes(wheels: list[Wheel], findings: Findings) -> None:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for wheel in wheels:
        for library in wheel.libraries:
            by_path[library.path].append((wheel, library))
    by_rivals: dict[str, list[list[Claim]]] = defaultdict(list)
    for claims in by_path.values():
        if len({library.digest for _, library in claims if library.digest}) > 1:
            by_rivals[" and ".join(str(wheel) for wheel, _ in claims)].append(claims)
    with_code = {binary.file for binary in findings.binaries if binary.units}
    for rivals, contested in by_rivals.items():
        claims = contested[0]
        more = f" and {counted(len(contested) - 1, 'other file')}" * (len(contested) > 1)
        owner = next((wheel for wheel, library in claims if _is_on_disk(library)), None)
        now = f" The copy that is there now is from {owner}." if owner else ""
        matters = any(
            wheel.is_about_gpus or library.path in with_code
            for each in contested
            for wheel, library in each
        )
        (findings.problems if matters else findings.notes).append(
            f"{rivals} overwrite each other's libraries: {claims[0][1].path}{more}.{now} "
            "Uninstall them all, then install the one that you need."
        )


def find_missing(wheels: list[Wheel], findings: Findings) -> None:
    """Uninstalling one of two such wheels takes the other's files with it."""
    for wheel in wheels:
        paths = [each.path for each in wheel.libraries if wheel.is_about_gpus]
        if missing := [path for path in paths if not is_there(path)]:
            more = f" and {counted(len(missing) - 1, 'other file')}" * (len(missing) > 1)
            findings.notes.append(
                f"{wheel} has lost {missing[0]}{more}. If something needs it, reinstall the "
                "wheel with --force-reinstall --no-deps."
            )


def is_there(path: str) -> bool:
    try:
        return Path(path).exists()
    except OSError:  # such as no permission, which reading it will name
        return True


def _is_on_disk(library: Library) -> bool:
    algorithm, _, expected = library.digest.partition("=")
    path = Path(library.path)
    with suppress(OSError, ValueError, TypeError):
        if path.is_file() and str(path.stat().st_size) == library.size:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, algorithm).digest()
            return base64.urlsafe_b64encode(digest).decode().rstrip("=") == expected
    return False
