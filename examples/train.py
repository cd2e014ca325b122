"""Train through out-of-memory errors, which are injected here, so no GPU is needed.

python examples/train.py
torchrun --standalone --nproc-per-node 4 examples/train.py
"""

import argparse
import os
from contextlib import nullcontext

import torch
import torch.distributed as dist
from torch.nn.parallel import DistributedDataParallel

import enforce
from enforce.training import MicroBatches

parser = argparse.ArgumentParser()
parser.add_argument("--micro-batch", type=int, default=32)
parser.add_argument("--faults", type=int, default=2, help="how many the last rank meets")
parser.add_argument("--save", help="a file for the last step's gradients")
options = parser.parse_args()

if "RANK" in os.environ:
    dist.init_process_group("gloo")
rank, ranks = (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)

torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.Tanh(), torch.nn.Linear(16, 1))
batches = MicroBatches(DistributedDataParallel(model) if ranks > 1 else model)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
torch.manual_seed(rank)
inputs, targets = torch.randn(64, 8), torch.randn(64, 1)


def loss_of(rows: slice) -> torch.Tensor:
    return (model(inputs[rows]) - targets[rows]).square().sum() / len(inputs)


faults = (
    enforce.testing.inject("out_of_memory", at="accumulate", times=options.faults)
    if options.faults and rank == ranks - 1
    else nullcontext()
)
size = options.micro_batch
with faults:
    for _ in range(3):
        optimizer.zero_grad()
        _, size = batches.backward(loss_of, len(inputs), size)
        optimizer.step()

print(f"Rank {rank} finished with micro-batches of {size}.\n", end="")
if options.save and rank == 0:
    torch.save([parameter.grad for parameter in model.parameters()], options.save)
if dist.is_initialized():
    dist.destroy_process_group()
