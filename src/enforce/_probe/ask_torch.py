"""Which libraries importing PyTorch loads. Only a child that has loaded no others can tell."""

import re
import subprocess
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

from enforce._base.log import best_effort
from enforce._base.text import shorten
from enforce._binaries.loaded import loaded_files
from enforce._probe.facts import Facts
from enforce._probe.overrides import PLATFORMS

STEP = "importing PyTorch"
_LONGEST_FAILURE = 500
_RESOLVED = re.compile(r"^\t(?:\S+ => )?(/.*) \(0x\w+\)$", re.MULTILINE)


def _folder() -> Path | None:
    spec = find_spec("torch")
    return Path(spec.origin).parent if spec and spec.origin else None


def toolkit(platform: str) -> str | None:
    """The release of CUDA or HIP that it was built with."""
    with best_effort("asking PyTorch"):
        folder = _folder()
        version = folder and run_path(str(folder / "version.py"))[platform]
        return ".".join(version.split(".")[:2]) if version else None
    return None


def steps(facts: Facts) -> Iterator[str]:
    folder = _folder()
    if folder is None or not any(map(toolkit, PLATFORMS)):
        return
    yield STEP
    try:
        import_module("torch")
    except Exception as failure:
        facts.load_failure = shorten(f"{type(failure).__name__}: {failure}", _LONGEST_FAILURE)
    facts.libraries = loaded_files()
    if facts.load_failure:
        # What failed to load has been unloaded again, so ask the loader what it would choose.
        with best_effort("asking the loader"):
            library = folder / "lib/libtorch_python.so"
            listing = subprocess.run(["ldd", library], capture_output=True, text=True).stdout
            facts.libraries += _RESOLVED.findall(listing)
