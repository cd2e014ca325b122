"""A LightningModule that works in micro-batches, and halves them when memory runs out."""

import lightning
from lightning.pytorch.strategies import DDPStrategy, SingleDeviceStrategy

from enforce.training import MicroBatches


class ShrinkingModule(lightning.LightningModule):
    """Subclass it, and define `loss_of(inputs, targets)` as a sum over the samples.

    Optimization stays automatic, so Lightning clips, scales and steps the schedulers.
    """

    def __init__(self, micro_batch, *, split_statistics=False):
        super().__init__()
        self.micro_batch, self.split_statistics, self._batches = micro_batch, split_statistics, None

    def training_step(self, batch, batch_idx):
        (inputs, targets), trainer = batch, self.trainer
        self._refuse_what_would_train_wrongly()
        if self._batches is None:
            self._batches = MicroBatches(self, split_statistics=self.split_statistics)
        if batch_idx % trainer.accumulate_grad_batches == 0:
            trainer.optimizers[0].zero_grad()

        def share(rows):
            return self.loss_of(inputs[rows], targets[rows]) / len(inputs)

        def backward(loss):
            scaler = getattr(trainer.precision_plugin, "scaler", None)
            loss = loss / trainer.accumulate_grad_batches
            (scaler.scale(loss) if scaler else loss).backward()

        loss, self.micro_batch = self._batches.backward(
            share, len(inputs), self.micro_batch, backward=backward
        )
        # Lightning's backward pass on this adds nothing to the gradients, and has DDP reduce them.
        return loss

    def optimizer_zero_grad(self, epoch, batch_idx, optimizer):
        """Lightning calls this after `training_step`, so it would erase the new gradients."""

    def _refuse_what_would_train_wrongly(self):
        strategy = self.trainer.strategy
        if type(strategy) not in (SingleDeviceStrategy, DDPStrategy):
            raise ValueError(
                f"Micro-batches need one device or DDP, not {type(strategy).__name__}."
            )
        if getattr(strategy.model, "static_graph", False):
            raise ValueError("DDP with static_graph=True cannot work in micro-batches.")
        if not self.automatic_optimization:
            raise ValueError("Micro-batches need automatic optimization.")
        for name in ("training_step", "backward", "optimizer_zero_grad"):
            if getattr(type(self), name) is not getattr(ShrinkingModule, name):
                raise ValueError(f"Micro-batches make their own gradients: do not override {name}.")
