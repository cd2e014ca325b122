"""test_pytorch.py runs these in one process, with PyTorch's CUDA build."""

import multiprocessing
import re
from pathlib import Path

import pytest
import torch

import enforce

GIB = 1 << 30


def gibibytes(count):
    return torch.zeros(count * GIB, dtype=torch.uint8, device="cuda")


def launch_a_broken_kernel(simulated_gpu):
    simulated_gpu.fault("cudaErrorIllegalAddress", kernel="FillFunctor")
    torch.ones(4, device="cuda")


@pytest.mark.requires_gpu("cuda", min_arch="sm_90")
def test_data_comes_back_from_the_gpu():
    sent = torch.arange(100_000).pin_memory()
    assert torch.equal(sent.cuda(non_blocking=True).clone().cpu(), sent)


def test_its_own_out_of_memory_error_is_adopted(simulated_gpu):
    simulated_gpu.memory = 2 * GIB
    with pytest.raises(torch.OutOfMemoryError) as caught, enforce.guard("loading"):
        gibibytes(3)
    assert "total capacity of 2.00 GiB" in str(caught.value)
    assert isinstance(caught.value, enforce.OutOfMemoryError)


def test_shrink_on_oom_halves_until_it_fits(simulated_gpu):
    simulated_gpu.memory = 12 * GIB
    tried = []

    @enforce.shrink_on_oom("batch")
    def step(batch):
        tried.append(batch)
        return gibibytes(batch), gibibytes(batch)

    step(batch=16)
    assert tried == [16, 8, 4]
    peak_kib = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    assert int(peak_kib) * 1024 < 1.5 * GIB


def test_its_own_sticky_error_is_adopted_as_fatal(simulated_gpu):
    launch_a_broken_kernel(simulated_gpu)
    with pytest.raises(torch.AcceleratorError) as caught, enforce.guard("step"):
        torch.cuda.synchronize()
    assert isinstance(caught.value, enforce.KernelFaultError)
    assert caught.value.fatal
    with pytest.raises(torch.AcceleratorError, match="illegal memory access"):
        torch.arange(4).cuda()


def test_check_health_finds_a_fault_that_nothing_has_waited_for(simulated_gpu):
    enforce.check_health()
    launch_a_broken_kernel(simulated_gpu)
    with pytest.raises(enforce.KernelFaultError):
        enforce.check_health()


def test_check_health_leaves_a_capture_whole(simulated_gpu):
    source, target = torch.arange(4).cuda(), torch.zeros(4, dtype=torch.int64).cuda()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        target.copy_(source)
        enforce.check_health()
    assert target.tolist() == [0, 0, 0, 0]
    graph.replay()
    assert target.tolist() == [0, 1, 2, 3]


def test_a_forked_worker_that_leaves_the_gpu_alone_works():
    torch.ones(1, device="cuda")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
