"""Vendors' libraries that PyTorch loads from another place than their wheels."""

import os
import re
from pathlib import Path

from enforce._binaries.vendors import is_vendors_library
from enforce._probe.clashes import is_there
from enforce._probe.facts import Facts
from enforce._probe.findings import Findings
from enforce._probe.wheels import Wheel

_SONAME = re.compile(r".*?\.so(?:\.\d+)?")


def find_shadows(wheels: list[Wheel], torch: Facts, findings: Findings) -> None:
    shipped = {
        library.path: wheel
        for wheel in wheels
        for library in wheel.libraries
        # A stub is only for linking.
        if is_vendors_library(library.path) and "/stubs/" not in library.path
    }
    in_wheels = set(map(os.path.realpath, shipped))
    by_soname = {
        _soname(path): (path, wheel)
        for path, wheel in shipped.items()
        if not wheel.is_hidden and is_there(path)
    }
    for loaded in dict.fromkeys(map(os.path.realpath, torch.libraries)):
        if loaded not in in_wheels and (own := by_soname.get(_soname(loaded))):
            path, wheel = own
            findings.problems.append(
                f"PyTorch loads {loaded}, and not {path} from the wheel {wheel}. {_remedy(loaded)}"
            )
    if torch.load_failure:
        findings.problems.append(f"PyTorch cannot be imported: {torch.load_failure}")
    if torch.stopped:
        findings.unknowns.append(
            f"The probe {torch.stopped} while {torch.step}: the libraries that PyTorch loads "
            "are unknown."
        )


def _soname(path: str) -> str | None:
    """libcublas.so.13.1.0 is loaded as libcublas.so.13, and so does not hide libcublas.so.12."""
    found = _SONAME.match(Path(path).name)
    return found and found[0]


def _remedy(loaded: str) -> str:
    for entry in re.split("[ :]", os.environ.get("LD_PRELOAD", "")):
        if entry and os.path.realpath(entry) == loaded:
            return "Unless you mean that, take it out of LD_PRELOAD."
    for folder in re.split("[;:]", os.environ.get("LD_LIBRARY_PATH", "")):
        if folder and os.path.realpath(f"{folder}/{_soname(loaded)}") == loaded:
            return f"Unless you mean that, take {folder} out of LD_LIBRARY_PATH."
    return "Unless you mean that, remove that copy from the loader's path."
