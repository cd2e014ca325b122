import ctypes
import os
import subprocess
import sys

import pytest

from support.simulator import on_simulator

nvml = pytest.importorskip("pynvml")

HOLDER = """
import ctypes, sys
assert ctypes.CDLL("libcudart.so.13").cudaMalloc(ctypes.byref(ctypes.c_void_p()), 1 << 30) == 0
print(flush=True)
sys.stdin.read()
"""


def allocate(size):
    runtime = ctypes.CDLL("libcudart.so.13")
    return runtime.cudaMalloc(ctypes.byref(ctypes.c_void_p()), ctypes.c_size_t(size))


def holders(device):
    processes = nvml.nvmlDeviceGetComputeRunningProcesses(device)
    return {process.pid: process.usedGpuMemory for process in processes}


@on_simulator("--devices=2", "--arch=8.6", "--memory=8GB", env={"CUDA_VISIBLE_DEVICES": "1"})
def test_it_sees_every_card_whichever_are_visible():
    with pytest.raises(nvml.NVMLError_Uninitialized):
        nvml.nvmlDeviceGetCount()
    nvml.nvmlInit()
    assert allocate(5) == 0
    cards = [nvml.nvmlDeviceGetHandleByIndex(each) for each in range(nvml.nvmlDeviceGetCount())]

    assert [nvml.nvmlDeviceGetMemoryInfo(card).used for card in cards] == [0, 5]
    assert nvml.nvmlDeviceGetMemoryInfo(cards[0], nvml.nvmlMemory_v2).total == 8_000_000_000
    assert nvml.nvmlDeviceGetCudaComputeCapability(cards[0]) == (8, 6)
    same = nvml.nvmlDeviceGetHandleByUUID(nvml.nvmlDeviceGetUUID(cards[1]))
    assert nvml.nvmlDeviceGetIndex(same) == 1
    with pytest.raises(nvml.NVMLError_InvalidArgument):
        nvml.nvmlDeviceGetHandleByIndex(2)
    with pytest.raises(nvml.NVMLError_NotSupported):
        nvml.nvmlDeviceGetFanSpeed(cards[0])


@on_simulator("--memory=4GiB", "--occupied=1GiB")
def test_processes_share_a_card_and_a_killed_one_gives_its_memory_back():
    nvml.nvmlInit()
    card = nvml.nvmlDeviceGetHandleByIndex(0)
    (outsider,) = holders(card)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    others = [subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) for _ in range(2)]
    for other in others:
        other.stdout.readline()

    assert holders(card) == dict.fromkeys([outsider, others[0].pid, others[1].pid], 1 << 30)
    assert nvml.nvmlSystemGetProcessName(others[0].pid) == sys.executable
    assert allocate(2 << 30) == 2

    others[0].kill()
    others[0].wait()

    assert allocate(2 << 30) == 0
    assert holders(card) == {outsider: 1 << 30, others[1].pid: 1 << 30, os.getpid(): 2 << 30}
