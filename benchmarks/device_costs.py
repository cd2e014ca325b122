"""What a passing check costs in a kernel: from the compiler's output, and on a GPU if any."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

import enforce

SOURCE = Path(__file__).with_name("gather.cu")
WHEEL = Path(sysconfig.get_path("purelib")) / "nvidia/cu13"
CHECKS = {"hard": "ENFORCE_LT", "soft": "ENFORCE_SOFT"}


def nvcc(*arguments: str | Path) -> str:
    tool = shutil.which("nvcc") or WHEEL / "bin/nvcc"
    command = [tool, "-std=c++17", "-O3", f"-I{enforce.get_include()}", f"-L{WHEEL}/lib", SOURCE]
    return subprocess.check_output([*command, *arguments], stderr=subprocess.STDOUT, text=True)


def tests_before_the_store(ptx: str, kernel: str) -> int:
    """The compares, conditional branches and calls up to the kernel's own store."""
    path = ptx.partition(f".entry {kernel}(")[2].partition("st.global.f32")[0]
    return len(re.findall(r"\bsetp\.|@!?%p\d+ bra|\bcall\b", path))


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        output = Path(name) / "gather"
        nvcc("-arch=sm_90", "-ptx", "-o", output)
        ptx = output.read_text()
        log = nvcc("-arch=sm_90", "-cubin", "--resource-usage", "-o", output)
        used = dict(re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.DOTALL))
        stack = dict(re.findall(r"entry function '(\w+)'.*?(\d+) bytes stack", log, re.DOTALL))
        for kernel, macro in CHECKS.items():
            ours, by_hand = (tests_before_the_store(ptx, each) for each in (kernel, "by_hand"))
            yield Figure(f"{macro}: compares and branches", ours, "", "by hand", by_hand, 1)
            for peer, title in {"with_assert": "assert", "by_hand": "by hand"}.items():
                target = 1 if (kernel, peer) == ("hard", "with_assert") else None
                yield Figure(
                    f"{macro}: registers", int(used[kernel]), "", title, int(used[peer]), target
                )
            of_assert = int(stack["with_assert"])
            most = of_assert if kernel == "hard" else None
            yield Figure(f"{macro}: stack", int(stack[kernel]), "B", "assert", of_assert, most=most)
        try:
            device = enforce.require_gpu("cuda")
        except enforce.GpuError as error:
            print(f"The gather kernel is not timed: {error.summary}", file=sys.stderr)
            return
        nvcc(f"-arch={device.arch}", "-o", output)
        printed = subprocess.check_output([output], text=True)
    times = {kernel: float(time) for kernel, time in map(str.split, printed.splitlines())}
    for kernel, macro in CHECKS.items():
        yield Figure(
            f"{macro} on {device.name}", times[kernel], "ms", "by hand", times["by_hand"], 1.02
        )
