"""Reading every library of PyTorch's CUDA build, beside cuobjdump, with which it must agree."""

import re
import resource
import subprocess
import sys
import sysconfig
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

from enforce._binaries.files import read_file

CUOBJDUMP = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/bin/cuobjdump"
ENVIRONMENT = Path(sys.prefix) / "torch-cuda/lib"
# The list is the least that cuobjdump can be asked for. It leaves the "f" out of a cubin's name.
IMAGE = re.compile(r"^(ELF|PTX) file +\d+: .*\.sm_(\d+a?)f?\.\w+$", re.MULTILINE)


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure() -> Iterator[Figure]:
    ours = theirs = 0.0
    differing = images = 0
    libraries = [path for path in ENVIRONMENT.rglob("*") if re.search(r"\.so[.\d]*$", path.name)]
    for library in libraries:
        start = _seconds_of_children()
        listing = subprocess.run(
            [CUOBJDUMP, "-lelf", "-lptx", library], capture_output=True, text=True
        )
        theirs += _seconds_of_children() - start

        start = time.process_time()
        binary = read_file(str(library))
        ours += time.process_time() - start

        found = Counter(
            code.target.removesuffix("f") for unit in binary.units for code in unit.codes
        )
        listed = Counter(
            f"{'sm' if kind == 'ELF' else 'compute'}_{arch}"
            for kind, arch in IMAGE.findall(listing.stdout)
        )
        differing += bool(binary.unread) or found != listed
        images += listed.total()
    what = f"{len(libraries)} libraries with {images:,} images"
    yield Figure(f"doctor, CPU time for {what}", ours, "s", "cuobjdump", theirs, most_ratio=1 / 20)
    yield Figure("doctor, those on which cuobjdump differs", differing, "libraries", most=0)
