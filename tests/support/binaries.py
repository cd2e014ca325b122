"""Building GPU binaries, asking the vendors' tools what they hold, and damaging them."""

import re
import struct
import zipfile
from collections import Counter

from support.compilers import find_tool, hipcc, nvcc
from support.processes import run
from support.vendors import WHEELS

KERNEL = """
__global__ void NAME(int* out) { *out = 1; }
extern "C" int LAUNCH() {
  NAME<<<1, 1>>>(nullptr);
  return static_cast<int>(LAST_ERROR());
}
"""
LIBRARY = ("-shared", "-Xcompiler=-fPIC", "-cudart=none")


def _source(output, suffix, last_error, include=""):
    name = re.sub(r"\W", "_", output.name.removeprefix("lib").partition(".")[0])
    text = KERNEL.replace("NAME", f"fill_{name}").replace("LAUNCH", f"launch_{name}")
    source = output.with_name(f"{name}{suffix}")
    source.write_text(include + text.replace("LAST_ERROR", last_error))
    return source


def build_cuda(output, *flags, arch="compute_80", code="sm_80"):
    """libfoo.so has a function `launch_foo`, which launches its kernel and returns the status."""
    source = _source(output, ".cu", "cudaGetLastError")
    nvcc(source, *flags, *[f"-code={code}"] * bool(code), "-o", output, arch=arch)
    return output


def build_hip(output, *flags):
    """For gfx90a, and whatever the flags add."""
    source = _source(output, ".hip", "hipGetLastError", "#include <hip/hip_runtime.h>\n")
    hipcc(source, *flags, "-o", output)
    return output


def with_ptx_version(data, major, minor):
    """A fat binary whose first entry, of PTX, says that a toolkit of another release made it."""
    entry = data.index(b"\x50\xed\x55\xba\x01\x00\x10\x00") + 16
    assert data[entry] == 1
    return data[: entry + 24] + struct.pack("<HH", minor, major) + data[entry + 28 :]


def make_wheel(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as wheel:
        for name, data in members.items():
            wheel.writestr(name, data)
    return path


def images_by_cuobjdump(path):
    """How many there are of each target and version of PTX."""
    listing = run(find_tool(WHEELS / "cu13/bin/cuobjdump"), path, returncode=None).stdout
    images = re.findall(
        r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)\ncode version = \[(\d+),(\d+)\]", listing
    )
    return Counter(
        (f"sm_{arch}", None) if kind == "elf" else (f"compute_{arch}", (int(major), int(minor)))
        for kind, arch, major, minor in images
    )


def images_in(binary):
    assert binary.unread is None, binary.unread
    return Counter((code.target, code.ptx_version) for unit in binary.units for code in unit.codes)


_LANDMARKS = re.compile(
    rb"\x7fELF|\x50\xed\x55\xba|__CLANG_OFFLOAD|CCOB|PK[\1-\5]|`\n|\.(?:nv|hip)_fatbin|amdhsa-"
)
_EXTREMES = [bytes(8), b"\xff" * 8, b"\xff" * 7 + b"\x7f", b"\1" + bytes(7), b"-60     ", b"9" * 8]


def damaged(data, random):
    """With a few bytes changed, mostly in headers and in the tables at the end."""
    landmarks = [found.start() for found in _LANDMARKS.finditer(data)] or [0]
    data = bytearray(data)
    for _ in range(random.randint(1, 6)):
        near = random.choice(landmarks) + random.randint(-16, 160)
        at = random.choice([near, near, -random.randint(1, 2500), random.randrange(len(data))])
        at %= len(data)
        new = random.choice([random.randbytes(8), random.choice(_EXTREMES)])
        new = new[: random.choice([1, 1, 2, 4, 8])]
        data[at : at + len(new)] = new
    return bytes(data)
