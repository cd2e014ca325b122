"""Holds the simulator's statuses against NVIDIA's documents, and against a card."""

from pathlib import Path

import pytest

from support.gpu import nvcc_for_gpu, nvcc_for_simulator, simulated
from support.processes import run

pytestmark = pytest.mark.gpu
SOURCE = Path(__file__).with_name("probes.cu")


def probe(compiler, folder, env=None):
    """For each call: the call, its status, the last error after it, and what is documented."""
    compiler(SOURCE, "-o", folder / "probes")
    printed = run(folder / "probes", env=env, timeout=120).stdout
    return [line.split("\t") for line in printed.splitlines()]


@pytest.fixture(scope="module")
def on_simulator(executor, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probes")
    return probe(nvcc_for_simulator, folder, simulated(folder, executor=executor))


def agrees(status, documented):
    if documented == "any failure":
        return status != "cudaSuccess"
    return documented == "?" or status in (f"cuda{documented}", f"cudaError{documented}")


def test_the_simulator_gives_the_statuses_that_nvidia_documents(on_simulator):
    assert on_simulator[-1][0].startswith("after a fault and a reset")
    assert [each for each in on_simulator if not agrees(each[1], each[3])] == []


@pytest.mark.gpu(only_on_a_card="the simulator is compared with one")
def test_the_simulator_gives_the_statuses_that_the_card_gives(on_simulator, tmp_path):
    differences = [
        f"{card[0]}: the card gives {card[1:3]}, and the simulator {ours[1:3]}"
        for card, ours in zip(probe(nvcc_for_gpu, tmp_path), on_simulator, strict=True)
        if card != ours
    ]
    assert not differences, "\n".join(differences)
