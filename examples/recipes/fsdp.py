"""A step of a fully_shard model, in which all ranks shrink when any runs out of memory."""

from torch.distributed.fsdp import FSDPModule

import enforce


def make_step(model, optimizer, loss_of):
    """`loss_of(outputs, targets)` is a sum. The whole model and its gradients must fit a card."""
    shards = [module for module in model.modules() if isinstance(module, FSDPModule)]
    # Parameters stay gathered for the whole step, so that a micro-batch needs no collective.
    model.set_reshard_after_forward(False)

    def start_again(error, attempt):
        for parameter in model.parameters():
            parameter.grad = None
        # Under a reduce_dtype, PyTorch 2.13 keeps a sum of gradients that nothing public clears.
        for shard in shards:
            for group in shard._get_fsdp_state()._fsdp_param_groups:
                for parameter in group.fsdp_params:
                    parameter.unsharded_accumulated_grad = None
        model.reset_iter_state()

    @enforce.shrink_on_oom("size", before_retry=start_again)
    def step(inputs, targets, size):
        *firsts, last = zip(inputs.split(size), targets.split(size), strict=True)

        def accumulate(x, y, *, is_last):
            model.set_requires_gradient_sync(is_last)
            model.set_reshard_after_backward(is_last)
            (loss_of(model(x), y) / len(inputs)).backward()

        for shard in shards:
            shard.unshard()
        with enforce.distributed.guard("accumulate"):
            for x, y in firsts:
                accumulate(x, y, is_last=False)
        with enforce.distributed.guard("reduce"):
            accumulate(*last, is_last=True)
        optimizer.step()
        optimizer.zero_grad()
        return size

    return step
