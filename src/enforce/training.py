"""A PyTorch batch's backward pass, in micro-batches that shrink when memory runs out."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import nn

from enforce._base.log import best_effort
from enforce._recovery import arguments
from enforce._recovery.shrink import shrink_on_oom
from enforce._training import gradients, refusals
from enforce._training.counters import find_counters
from enforce._training.state import State
from enforce._training.trial import LossOf, try_pairs
from enforce.distributed import guard

__all__ = ["MicroBatches"]

# A weight may never get a gradient, so the trial does not wait for that for ever.
_MOST_TRIALS = 3


class MicroBatches:
    """Gives `model` the gradients of a whole batch, for a loss that is a sum over the samples.

    The first step tests that on a few samples, and raises `ValueError` with the reason if it fails.

    Args:
        model: A module, or the `DistributedDataParallel` around one.
        split_statistics: Accept a model whose forward pass keeps statistics, as a batch norm does.
            They are then taken over each micro-batch, as in any gradient accumulation.

    Raises:
        ValueError: Micro-batches would not give this model the gradients of a whole batch.

    Attributes:
        module: The model without DDP. Compute the loss with it.
    """

    def __init__(self, model: nn.Module, *, split_statistics: bool = False) -> None:
        wrappers = (
            m for m in model.modules() if isinstance(m, nn.parallel.DistributedDataParallel)
        )
        self._ddp = next(wrappers, None)
        self.module = model if self._ddp is None else self._ddp.module
        if {*map(id, model.parameters())} != {*map(id, self.module.parameters())}:
            raise ValueError("DistributedDataParallel must hold the whole model, not a part of it.")
        self._split_statistics = split_statistics
        self._trials: Counter[tuple[bool, ...]] = Counter()
        self._check_model()

    def backward(
        self,
        loss_of: LossOf,
        count: int,
        size: int,
        *,
        backward: Callable[[torch.Tensor], object] = torch.Tensor.backward,
    ) -> tuple[torch.Tensor, int]:
        """Add a batch's gradients to the model's, and under DDP reduce them.

        When any rank runs out of memory, all of them halve `size` and start the batch again, with
        the gradients, buffers and random state that it began with.

        Args:
            loss_of: Gives the share of the batch's loss that comes from a slice of its samples.
            count: The number of samples in the batch.
            size: The most samples in a micro-batch. It must be the same on every rank.
            backward: Runs the backward pass of a share, as `scaler.scale(share).backward()` does.

        Returns:
            The batch's loss, and the size that fitted. The loss's own backward pass adds zero to
            each gradient, so it can be handed to a framework that insists on running one.

        Raises:
            OutOfMemoryError: Even a micro-batch of one sample does not fit.
            TypeError: `count` or `size` is not an integer.
            ValueError: `count` or `size` is below 1, or micro-batches would change the gradients.
        """
        count = arguments.count("count", count)
        parameters = [each for each in self.module.parameters() if each.requires_grad]
        group = None if self._ddp is None else self._ddp.process_group
        state: State | None = None
        is_tried = False

        def start_again(error: BaseException, attempt: int) -> None:
            gradients.drop(parameters)
            if state is not None:
                state.restore()

        def add_gradients(rows: slice) -> torch.Tensor:
            share = loss_of(rows)
            with torch.autocast(share.device.type, enabled=False):
                backward(share)
            refusals.check_gradients(parameters)
            return share.detach().to(torch.promote_types(share.dtype, torch.float32))

        @shrink_on_oom("size", before_retry=start_again)
        def whole_batch(size: int) -> tuple[torch.Tensor, int]:
            nonlocal state, is_tried
            # No micro-batch makes a collective, so that the last can fail as safely as the first.
            with guard("accumulate", group=group):
                self._check_model()
                state = state or State(self.module)
                if not is_tried:
                    self._check_loss(loss_of, count, size, state)
                    is_tried = True
                slices = (slice(at, min(at + size, count)) for at in range(0, count, size))
                return sum(map(add_gradients, slices)), size

        try:
            with gradients.kept_apart(parameters), self._no_sync():
                loss, size = whole_batch(size)
        except Exception:
            if state is not None:
                with best_effort("putting a model's state back"):
                    state.restore()
            raise
        if self._ddp is not None:
            with guard("reduce", group=group):
                gradients.reduce(self._ddp, gradients.tied(loss, parameters))
        return gradients.tied(loss, parameters), size

    def _no_sync(self) -> AbstractContextManager[object]:
        return nullcontext() if self._ddp is None else self._ddp.no_sync()

    def _check_model(self) -> None:
        if self._ddp is not None:
            refusals.check_ddp(self._ddp)
        refusals.check_modules(self.module, split_statistics=self._split_statistics)

    def _check_loss(self, loss_of: LossOf, count: int, size: int, state: State) -> None:
        """Until a trial has reached every weight, and again if a module changes its mode."""
        modes = tuple(each.training for each in self.module.modules())
        if count < 2 or self._trials[modes] >= _MOST_TRIALS:
            return
        try:
            refusals.check_counters(find_counters(self.module, lambda: loss_of(slice(0, 2)), state))
            trial = try_pairs(self.module, loss_of, count, split_statistics=self._split_statistics)
            if not self._split_statistics:
                refusals.check_statistics(state)
            if trial.losses.is_conclusive:
                refusals.check_sum(trial)
                is_complete = trial.gradients and trial.gradients.reach_every_weight
                self._trials[modes] += _MOST_TRIALS if is_complete else 1
        except torch.OutOfMemoryError:
            # A long sample may fit only alone. The next batch is tried in this one's place.
            if size > 1:
                raise
        state.restore()
