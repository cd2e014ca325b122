"""Runs each native part of an installed wheel. The argument is the glibc that it should meet."""

import json
import os
import platform
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

JOB = """
import ctypes, enforce
driver = enforce.checked(ctypes.CDLL("libcuda.so.1"), library="cuda_driver")
context, memory = ctypes.c_void_p(), ctypes.c_void_p()
driver.cuInit(0)
driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
driver.cuCtxSetCurrent(context)
try:
    driver.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(2 << 30))
except enforce.OutOfMemoryError as error:
    print(error.memory.total >> 30, "GiB", flush=True)
ctypes.string_at(0)
"""
HIP_JOB = """
import ctypes, enforce
memory = ctypes.c_void_p()
status = ctypes.CDLL("libamdhip64.so.7").hipMalloc(ctypes.byref(memory), ctypes.c_size_t(1 << 50))
print(enforce.lookup(status, "hip").status_name)
"""
# The native module throws and catches this in C++, with a runtime of its own.
THROWS = """
import sys, enforce._native
try:
    enforce._native.LineFilter([(0, True, [])])
except ValueError:
    print(getattr(sys, "_is_gil_enabled", lambda: True)())
"""


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"try_wheel: expected {wanted!r}, and found {found!r}")


def output_of(*command: str, code: int = 0) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != code:
        sys.exit(f"try_wheel: {command} gave {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def main(glibc: str) -> None:
    expect(os.confstr("CS_GNU_LIBC_VERSION"), f"glibc {glibc}")
    has_gil = not sysconfig.get_config_var("Py_GIL_DISABLED")
    expect(output_of("python", "-Werror", "-c", THROWS), f"{has_gil}\n")

    on_amd = ["enforce", "simulate", "--arch=gfx942", "--"]
    expect(output_of(*on_amd, "python", "-c", HIP_JOB), "hipErrorOutOfMemory\n")

    simulated = ["enforce", "simulate", "--memory=1GiB", "--"]
    watched = ["enforce", "run", "--watch", "--report=report", "--"]
    printed = output_of(*simulated, *watched, "python", "-c", JOB, code=-signal.SIGSEGV)
    expect(printed, "1 GiB\n")
    verdict = json.loads(Path("report/verdict.json").read_bytes())
    expect(verdict["root_cause"]["cause"], "crash")
    expect([each["call"] for each in verdict["failed_calls"]], ["cuMemAlloc"])
    (record,) = Path("report").glob("*/run.json")
    (process,) = json.loads(record.read_bytes())["processes"]
    expect(process["where"], "<string>:12 in <module>")

    Path("job.log").write_text("RuntimeError: CUDA error: out of memory\n")
    verdict = json.loads(output_of("enforce", "triage", "--json", "job.log", code=1))
    expect(verdict["root_cause"]["kind"], "out_of_memory")

    print(f"It ran on Python {platform.python_version()}{sys.abiflags} and glibc {glibc}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
