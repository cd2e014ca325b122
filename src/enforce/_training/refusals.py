"""Refusing a model or a loss for which micro-batches would not add up to the whole batch."""

from torch import nn
from torch.nn.modules.lazy import LazyModuleMixin

from enforce._base.modules import imported
from enforce._training.state import State
from enforce._training.trial import Trial

_BATCH_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d)
_WAITS = "waits for other ranks in its forward pass, so a failed micro-batch cannot be run again."
_STATISTICS = (
    "so a smaller micro-batch would change what the model learns. Put it in eval mode, or pass "
    "split_statistics=True to take statistics over each micro-batch."
)


def check_ddp(ddp: nn.parallel.DistributedDataParallel) -> None:
    if ddp.static_graph:
        raise ValueError(
            "DDP with static_graph=True allows one backward pass for each reduction, so it cannot "
            "work in micro-batches. Leave static_graph off."
        )
    if ddp.mixed_precision is not None:
        raise ValueError("DDP's own mixed_precision reduces every micro-batch. Use torch.autocast.")


def check_modules(model: nn.Module, *, split_statistics: bool) -> None:
    fsdp = imported("torch.distributed.fsdp")
    sharded = (fsdp.FSDPModule, fsdp.FullyShardedDataParallel) if fsdp else ()
    tensors = imported("torch.distributed.tensor")
    if tensors and any(isinstance(each, tensors.DTensor) for each in model.parameters()):
        raise ValueError(f"A sharded model {_WAITS}")
    for name, module in model.named_modules():
        which = f"{name or 'The model'} ({type(module).__name__})"
        if isinstance(module, sharded) or (
            isinstance(module, nn.SyncBatchNorm) and module.training
        ):
            raise ValueError(f"{which} {_WAITS}")
        if isinstance(module, nn.DataParallel):
            raise ValueError(f"{which} splits each batch itself. Use DistributedDataParallel.")
        if isinstance(module, LazyModuleMixin) and module.has_uninitialized_params():
            raise ValueError(f"{which} has no weights yet. Run one forward pass first.")
        if isinstance(module, _BATCH_NORMS) and module.training and not split_statistics:
            raise ValueError(f"{which} takes statistics over the batch, {_STATISTICS}")
        if getattr(module, "scale_grad_by_freq", False) and _is_trained(module):
            raise ValueError(
                f"{which} divides its gradients by counts over the batch, which micro-batches "
                "would change. Leave scale_grad_by_freq off."
            )


def _is_trained(module: nn.Module) -> bool:
    return any(each.requires_grad for each in module.parameters())


def check_gradients(parameters: list[nn.Parameter]) -> None:
    if all(each.grad is None for each in parameters):
        raise ValueError(
            "The backward pass left the model no gradients to add up. An optimizer that steps "
            "during it would step once for each micro-batch."
        )


def check_statistics(state: State) -> None:
    if changed := state.changed_statistics():
        raise ValueError(f"Each forward pass changes {changed[0]}, {_STATISTICS}")


def check_counters(counters: list[str]) -> None:
    if counters:
        raise ValueError(
            f"Each forward pass changes the attribute {counters[0]}, so it would change once for "
            "each micro-batch and each attempt. Update it outside the forward pass, once a step."
        )


def check_sum(trial: Trial) -> None:
    losses, gradients = trial.losses, trial.gradients
    if not losses.adds_up:
        found = f"give {sum(losses.together):.6g} together and {sum(losses.apart):.6g} apart"
    elif gradients and not gradients.add_up:
        found = f"give gradients that differ by {gradients.gap:.1%} together and apart"
    elif trial.divides_by_a_count:
        raise ValueError(
            "The loss must be a sum over the samples, but it divides by a count that it takes in "
            "the micro-batch, as a mean over labels or a mask does. That goes wrong at the first "
            'sample with padding or another weight. Use reduction="sum" or .sum(), and divide by '
            "the count of the whole batch."
        )
    else:
        return
    advice = (
        "It differs from call to call, even in eval mode. If it needs random numbers, draw them "
        "first, for the whole batch."
        if losses.is_random
        else "A mean does that, even when multiplied by the number of samples if it has class "
        "weights or padding. So does an auxiliary loss, or a layer or term that compares samples."
    )
    raise ValueError(
        f"The loss must be a sum over the samples, but pairs of them {found}. {advice}"
    )
