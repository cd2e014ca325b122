"""A DDP step in which all ranks shrink their micro-batches when any runs out of memory."""

import enforce


def make_step(model, optimizer, loss_of):
    """`model` is the DistributedDataParallel. `loss_of(outputs, targets)` is a sum, not a mean."""

    # A failed attempt leaves part of its gradients behind, so they are zeroed before the next.
    @enforce.shrink_on_oom("size", before_retry=lambda error, attempt: optimizer.zero_grad())
    def step(inputs, targets, size):
        *firsts, last = zip(inputs.split(size), targets.split(size), strict=True)

        def accumulate(module, x, y):
            (loss_of(module(x), y) / len(inputs)).backward()

        # The bare module makes no collective. Under no_sync(), DDP would still broadcast buffers.
        with enforce.distributed.guard("accumulate"):
            for x, y in firsts:
                accumulate(model.module, x, y)
        # The size is known to fit by now, and the last micro-batch reduces the gradients.
        with enforce.distributed.guard("reduce"):
            accumulate(model, *last)
        optimizer.step()
        optimizer.zero_grad()
        return size

    return step
