"""--name-kernel. With no GPU, a script prints the driver's words, as its library has them."""

import json
import os
import re
import signal
import time

import pytest

from support.jobs import ONCE_READY, python, shell
from support.vendors import real_driver

STARTED = "[06:43:15.209101] coredump: Starting GPU coredump generation"
DETECTED = (
    "[06:43:15.209195] coredump: Detected an exception of type "
    "CUDBG_EXCEPTION_WARP_ILLEGAL_ADDRESS (14)\n[06:43:15.209201] coredump:   - Device: 0"
)
STACK = (
    "[06:43:15.209477] coredump: Stack trace (lane masks: active 0xFFFFFFFF, valid 0xFFFFFFFF):\n"
    "[06:43:15.209486] coredump:   #0\t0x7462c3bac620\t_Z7scatterPii"
)
FINISHED = "[06:43:15.292128] coredump: All done (took 00s)"

READ_BACK = python(
    """
    import ctypes, json
    driver = ctypes.CDLL("libcuda.so.1")
    driver.cuInit(0)
    def read(attribute, value):
        size = ctypes.c_size_t(ctypes.sizeof(value))
        get = driver.cuCoredumpGetAttributeGlobal
        assert get(attribute, ctypes.byref(value), ctypes.byref(size)) == 0
        return value.value
    file = read(5, ctypes.create_string_buffer(1024)).decode()
    print(json.dumps([read(1, ctypes.c_bool()), read(7, ctypes.c_uint()), file]))
    """
)
# cuda.h: the flags that skip ELF images, and global, shared, local and constant memory.
LIGHT = 1 << 0 | 1 << 1 | 1 << 2 | 1 << 3 | 1 << 5


def test_the_real_driver_reads_the_settings_back(jobs):
    def read_back(*options, **env):
        env["LD_LIBRARY_PATH"] = real_driver()
        return json.loads(jobs.run(*READ_BACK, options=options, env=env).stdout)

    assert read_back()[:2] == [False, 0]
    is_on, flags, file = read_back("--name-kernel")
    assert (is_on, flags) == (True, LIGHT)
    assert re.fullmatch(rf"{jobs.report}/[^/]+/core\..+\.nvcudmp", file)
    mine = {"CUDA_COREDUMP_FILE": "/scratch/dump", "CUDA_COREDUMP_GENERATION_FLAGS": "skip_abort"}
    assert read_back("--name-kernel", **mine) == [True, 1 << 4, "/scratch/dump"]


def test_the_words_that_we_follow_are_the_real_drivers():
    library = (real_driver() / "libcudadebugger.so.1").read_bytes()

    for words in (
        b"Starting GPU coredump generation\0",
        b"coredump:   #%u\t0x%llx\t%s",
        b"coredump: Writing ELF file to %s",
        b"coredump: All done (took",
        b"coredump: ERROR",
    ):
        assert words in library


def test_the_help_states_the_cost(command):
    assert "kernels run slower" in " ".join(command("run", "--help", code=0).split())


@pytest.fixture
def cuda_gdb(jobs):
    """Only a GPU can make a dump for the real one to read. This one prints the file."""
    program = jobs.script("bin/cuda-gdb", '#!/bin/sh\ntouch asked; cat "${6#target cudacore }"')
    program.chmod(0o755)
    return {"PATH": f"{program.parent}:{os.environ['PATH']}"}


def faulting(text, dump):
    script = 'printf "%s\\n" "$0" >&2; printf %s "$1" > "$CUDA_COREDUMP_FILE"; kill -ABRT $$'
    return (*shell(script), "\n".join([STARTED, *text, FINISHED]), dump)


def test_the_verdict_names_the_kernel_of_the_dumps_text(jobs, cuda_gdb):
    job = faulting([DETECTED, STACK], "")
    jobs.run(*job, options=["--name-kernel"], env=cuda_gdb, returncode=-signal.SIGABRT)

    assert jobs.root_cause("cause", "kernel") == ("gpu_error", "scatter(int*, int)")
    assert not (jobs.folder / "asked").exists()


@pytest.mark.parametrize(
    "answer",
    [
        "The exception was triggered at PC 0x7f31abb9f6d0  scatter(int*, int)\n",
        "The exception was triggered at PC 0x7f31abb9f6d0  store(int*)\n"
        "#0  0x00007f31abb9f6e0 in store(int*) ()\n"
        "#1  0x00007f31abb9f8e0 in scatter(int*, int)<<<(1,1,1),(256,1,1)>>> ()\n",
    ],
)
def test_cuda_gdb_is_asked_when_the_text_has_no_name(jobs, cuda_gdb, answer):
    job = faulting([DETECTED], answer)
    jobs.run(*job, options=["--name-kernel"], env=cuda_gdb, returncode=-signal.SIGABRT)

    assert jobs.root_cause("cause", "kernel") == ("gpu_error", "scatter(int*, int)")


def test_neither_a_signal_nor_the_hang_limit_cuts_a_dump_short(jobs):
    dump = f"echo '{STARTED}'; touch ready; read line; rm ready; echo '{FINISHED}'"
    job = shell(f"{dump}; exec sleep 600")
    wrapper = jobs.start(*job, options=["--name-kernel", "--hang-after", 0.2], patch=ONCE_READY)
    wrapper.stdout.readline()

    wrapper.terminate()
    time.sleep(1.5)

    assert wrapper.communicate(b"\n")[0].decode() == FINISHED + "\n"
    assert wrapper.returncode == -signal.SIGTERM
