"""A DDP step in which all ranks shrink their micro-batches when any runs out of memory."""

from contextlib import nullcontext

import torch

from enforce.training import MicroBatches


def make_step(
    model, optimizer, loss_of, *, dtype=None, scaler=None, max_norm=None, split_statistics=False
):
    """`model` is the DistributedDataParallel. `loss_of(outputs, targets)` is a sum, not a mean.

    `dtype` is for autocast, `scaler` a GradScaler, and `max_norm` clips the gradients.
    """
    batches = MicroBatches(model, split_statistics=split_statistics)
    device = next(model.parameters()).device
    scaler = scaler or torch.amp.GradScaler(device.type, enabled=False)

    def step(inputs, targets, size):
        """Gives the size that fitted. Pass it to the next step."""

        def share(rows):
            with torch.autocast(device.type, dtype) if dtype else nullcontext():
                outputs = batches.module(inputs[rows].to(device))
                return loss_of(outputs, targets[rows].to(device)) / len(inputs)

        _, size = batches.backward(
            share, len(inputs), size, backward=lambda loss: scaler.scale(loss).backward()
        )
        if max_norm is not None:
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(model.parameters(), max_norm)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        return size

    return step
