"""Who holds the memory, on the simulator, where the other holders are known exactly."""

import asyncio
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import enforce
from enforce._base import message
from enforce._base.memory import Memory, Process, format_size
from enforce._catalog.records import from_record
from enforce._frameworks import card_memory
from support.compilers import SHARED, cxx
from support.processes import body_of
from support.simulator import ENFORCE, on_simulator, simulate, simulate_python

GIB = 1 << 30
OUTSIDER = 1 << 22
crowded = on_simulator("--memory", "16GiB", "--occupied", "12GiB")


def start(device=0):
    from cuda.bindings import driver

    enforce.check(driver.cuInit(0))
    enforce.check(driver.cuCtxSetCurrent(enforce.check(driver.cuDevicePrimaryCtxRetain(device))))
    return enforce.checked(driver)


def failure_of(function, *arguments):
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        function(*arguments)
    return caught.value


@crowded
def test_the_error_names_the_other_process():
    driver = start()
    driver.cuMemAlloc(GIB)
    error = failure_of(driver.cuMemAlloc, 4 * GIB)

    assert error.memory == Memory(16 * GIB, 3 * GIB, GIB, (Process(OUTSIDER, None, 12 * GIB),))
    assert error.hint == message.OTHERS_HINT
    assert (
        "  memory:   3.0 GiB of 16.0 GiB is free\n"
        "            this process holds 1.0 GiB\n"
        f"            process {OUTSIDER} holds 12.0 GiB\n"
        "  recovery: "
    ) in str(error)
    stored = json.loads(json.dumps(error.to_dict()))
    assert stored["memory"]["others"] == [{"pid": OUTSIDER, "name": None, "size": 12 * GIB}]
    for twin in (pickle.loads(pickle.dumps(error)), from_record(stored)):
        assert (twin.memory, str(twin)) == (error.memory, str(error))


@on_simulator("--memory", "16GiB")
def test_a_card_that_is_mostly_free_points_at_the_size_or_at_an_earlier_call():
    driver = start()
    assert failure_of(driver.cuMemAlloc, 17 * GIB).hint == message.MOSTLY_FREE_HINT

    with pytest.raises(enforce.OutOfMemoryError) as caught:
        enforce.check(3, library="cublas")
    usual = enforce.backends.cublas.AllocFailedError.hint
    assert caught.value.hint == f"{message.MOSTLY_FREE_HINT} {usual}"


@crowded
def test_the_card_is_not_blamed_for_what_was_not_its_memory():
    def cuMemHostAlloc():
        return 2

    start()
    with pytest.raises(enforce.OutOfMemoryError) as pinned:
        enforce.check(cuMemHostAlloc(), library="cuda_driver")
    with pytest.raises(enforce.OutOfMemoryError) as compilers:
        enforce.check(1, library="nvrtc")
    with pytest.raises(enforce.OutOfMemoryError) as quoted, enforce.guard("ask a server"):
        raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")

    assert [each.value.memory for each in (pinned, compilers, quoted)] == [None] * 3
    assert pinned.value.hint == message.PINNED_HINT


@crowded
def test_a_call_is_not_said_to_pin_memory_only_because_its_name_has_the_host_in_it():
    def cuLaunchHostFunc():
        return 2

    start()
    with pytest.raises(enforce.OutOfMemoryError) as caught:
        enforce.check(cuLaunchHostFunc(), library="cuda_driver")
    assert caught.value.memory is not None


@crowded
def test_an_injected_error_has_no_evidence():
    from enforce.testing import inject

    driver = start()
    with inject("CUDA_ERROR_OUT_OF_MEMORY", at="cuMemAlloc"):
        assert failure_of(driver.cuMemAlloc, 1).memory is None


@pytest.mark.parametrize("devices", [1, 2])
def test_it_makes_no_context_and_guesses_no_device(devices):
    source = """
        import enforce
        from cuda.bindings import driver
        driver.cuInit(0)
        try:
            enforce.check(2, library="cuda")
        except enforce.OutOfMemoryError as error:
            print(error.memory and (error.memory.own, len(error.memory.others)))
        print(driver.cuDevicePrimaryCtxGetState(0)[2], int(driver.cuCtxGetCurrent()[1]))
    """
    options = ["--occupied", "15GiB", "--devices", str(devices)]
    printed = simulate_python(source, options=options).stdout
    assert printed == ("(0, 1)" if devices == 1 else "None") + "\n0 0\n"


@pytest.mark.full
@on_simulator("--memory", "16GiB", "--devices", "2", cuda_torch=True)
def test_it_looks_at_the_card_that_ran_out_and_not_at_the_current_one():
    import torch

    held = [
        torch.empty(size * GIB, dtype=torch.uint8, device=at) for at, size in enumerate([1, 12])
    ]
    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard("allocate"):
        torch.empty(8 * GIB, dtype=torch.uint8, device=1)

    assert (torch.cuda.current_device(), caught.value.device) == (0, 1)
    assert caught.value.memory.own == caught.value.memory.pools[0].in_use == held[1].numel()


@crowded
def test_a_retry_measures_only_its_first_and_its_last_attempt():
    driver, seen = start(), []
    enforce.on_error(lambda error: seen.append(error.memory is not None))

    def allocate(size):
        driver.cuMemAlloc(GIB // 8)
        return driver.cuMemAlloc(8 * GIB)

    async def allocate_later(size):
        return allocate(size)

    retry = enforce.retry(attempts=4, wait=0)
    for count, attempts in enumerate(
        [
            lambda: retry(allocate)(8),
            lambda: asyncio.run(retry(allocate_later)(8)),
            lambda: enforce.shrink_on_oom("size")(allocate)(8),
            lambda: list(enforce.map_batches(allocate, range(8), 8)),
        ],
        start=1,
    ):
        seen.clear()
        error = failure_of(attempts)
        assert seen == [True, False, False, False]
        assert (error.memory.own, error.hint) == (count * GIB // 2, message.OTHERS_HINT)
        assert failure_of(driver.cuMemAlloc, 8 * GIB).memory is not None


@crowded
def test_a_failure_to_measure_leaves_the_error_as_it_was():
    card_memory.ask_driver = lambda *_: 1 / 0
    error = failure_of(start().cuMemAlloc, 8 * GIB)

    assert error.memory is None
    assert message.GUESS_WORDS in error.hint


# The simulated driver knows this process by another number, as a real one may in a container.
RENUMBERS = """
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <cstring>
extern "C" __attribute__((visibility("default"))) pid_t getpid() noexcept {
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  const bool is_drivers = std::strstr(caller.dli_fname, "libenforce_simulator") != nullptr;
  return static_cast<pid_t>(syscall(SYS_getpid)) + (is_drivers ? 5'000'000 : 0);
}
"""


def in_a_container():
    driver = start()
    driver.cuMemAlloc(10 * GIB)
    error = failure_of(driver.cuMemAlloc, 8 * GIB)

    assert (error.memory.own, error.memory.others) == (None, ())
    assert [each.size for each in error.memory.unidentified] == [10 * GIB, GIB]
    assert message.UNIDENTIFIED_LINE in str(error)
    assert error.hint != message.OTHERS_HINT


def test_in_a_container_this_process_is_not_called_another(tmp_path):
    shim = tmp_path / "renumbers.so"
    cxx(*SHARED, "-xc++", "-", "-o", shim, "-ldl", input=RENUMBERS)
    options, env = ["--occupied", "1GiB"], {"LD_PRELOAD": shim}
    simulate_python(*body_of(in_a_container, {}), options=options, env=env)


@on_simulator("--arch", "gfx90a", "--memory", "16GiB", "--occupied", "12GiB")
def test_on_amd_the_kernel_names_the_holders(tmp_path):
    from hip import hip

    kfd = Path(tmp_path)
    card_memory.KFD = tmp_path
    enforce.check(hip.hipMalloc(GIB))
    assert failure_of(enforce.check, hip.hipMalloc(8 * GIB)).memory == Memory(16 * GIB, 3 * GIB)

    # The layout is that of the kernel's kfd_topology.c and kfd_process.c.
    bus = int(bytes(enforce.check(hip.hipDeviceGetPCIBusId(16, 0))).split(b":")[1], 16)
    parent = os.getppid()
    for name, text in {
        "topology/nodes/0/properties": "simd_count 0\nlocation_id 0\ndomain 0\n",
        "topology/nodes/1/properties": f"simd_count 4\nlocation_id {bus + 1 << 8}\ndomain 0\n",
        "topology/nodes/2/properties": f"simd_count 4\nlocation_id {bus << 8}\ndomain 0\n",
        "topology/nodes/1/gpu_id": "111\n",
        "topology/nodes/2/gpu_id": "222\n",
        f"proc/{os.getpid()}/vram_222": f"{GIB}\n",
        f"proc/{parent}/vram_222": f"{12 * GIB}\n",
        f"proc/{OUTSIDER}/vram_111": f"{5 * GIB}\n",
        f"proc/{OUTSIDER}/vram_222": "0\n",
    }.items():
        (kfd / name).parent.mkdir(parents=True, exist_ok=True)
        (kfd / name).write_text(text)
    error = failure_of(enforce.check, hip.hipMalloc(8 * GIB))

    name = Path(f"/proc/{parent}/comm").read_text().split()[0]
    assert (error.memory.own, error.memory.others) == (GIB, (Process(parent, name, 12 * GIB),))
    assert error.hint == message.OTHERS_HINT


@on_simulator("--memory", "16GiB")
def test_a_programs_name_never_holds_its_arguments():
    holds = """
import ctypes, sys
from cuda.bindings import driver
ctypes.CDLL(None).prctl(15, b"job --key=abc")
driver.cuInit(0), driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
print(driver.cuMemAlloc(12 << 30), flush=True), sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holds], **pipes) as other:
        other.stdout.readline()
        error = failure_of(start().cuMemAlloc, 8 * GIB)

    assert error.memory.others == (Process(other.pid, "job", 12 * GIB),)


@pytest.mark.parametrize(("occupied", "action"), [("12GiB", "requeue"), ("0", "resize")])
def test_the_verdict_acts_on_who_held_the_card(tmp_path, occupied, action):
    source = """
import enforce
from cuda.bindings import driver
driver.cuInit(0), driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
while True:
    enforce.check(driver.cuMemAlloc(3 << 30))
"""
    job = simulate(sys.executable, "-c", source, options=["--occupied", occupied], returncode=1)
    (tmp_path / "job.log").write_text(job.stderr)
    triage = subprocess.run([ENFORCE, "triage", "--json", tmp_path], capture_output=True)
    root = json.loads(triage.stdout)["root_cause"]

    assert root["action"] == action
    assert root["hint"] == (message.OTHERS_HINT if action == "requeue" else message.OWN_HINT)


@pytest.mark.parametrize(
    ("size", "text"), [(0, "0 B"), (1536, "1.5 KiB"), (GIB - 1, "1024.0 MiB"), (GIB, "1.0 GiB")]
)
def test_sizes_are_rounded_to_a_tenth(size, text):
    assert format_size(size) == text


def with_cupys_error():
    from cupy.cuda.memory import OutOfMemoryError

    start()
    with pytest.raises(enforce.OutOfMemoryError) as caught, enforce.guard("allocate"):
        raise OutOfMemoryError(20 * GIB, GIB)

    assert caught.value.memory.pools == (("CuPy", GIB, 0),)
    assert "larger than the whole card" in caught.value.hint


def test_cupys_message_gives_the_request_and_its_pool():
    pytest.importorskip("cupy")
    simulate_python(*body_of(with_cupys_error, {}))
