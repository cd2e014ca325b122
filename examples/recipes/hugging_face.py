"""A Trainer that splits each batch into micro-batches, and halves them when memory runs out."""

import torch
from accelerate.utils import send_to_device
from transformers import Trainer

from enforce.training import MicroBatches

NOT_A_SUM = (
    "Micro-batches need a loss that is a sum divided by num_items_in_batch, and this one is not. "
    "For a classifier, pass such a compute_loss_func. An auxiliary loss cannot be split."
)


class ShrinkingTrainer(Trainer):
    """For a loss that is divided by `num_items_in_batch`, as a causal language model's is."""

    def __init__(self, *args, micro_batch, split_statistics=False, **kwargs):
        super().__init__(*args, **kwargs)
        self.micro_batch, self.split_statistics, self._batches = micro_batch, split_statistics, {}
        kind = self.accelerator.distributed_type
        if kind not in ("NO", "MULTI_CPU", "MULTI_GPU") or self.accelerator.parallelism_config:
            raise ValueError("Micro-batches need one device or DDP, and no other parallelism.")
        if "lomo" in self.args.optim:
            raise ValueError("LOMO updates the weights in each backward pass, so in each attempt.")

    def training_step(self, model, inputs, num_items_in_batch=None):
        if num_items_in_batch is None or self.loss_is_scaled_for_ga is False:
            raise ValueError(NOT_A_SUM)
        model.train()
        if hasattr(self.optimizer, "train"):
            self.optimizer.train()
        if model not in self._batches:
            self._batches = {model: MicroBatches(model, split_statistics=self.split_statistics)}
        batches, count = self._batches[model], len(inputs["labels"])

        def loss_of(rows, items):
            piece = {name: cut(name, value, rows, count) for name, value in inputs.items()}
            piece = send_to_device(piece, self.args.device)
            with self.compute_loss_context_manager():
                return self.compute_loss(batches.module, piece, num_items_in_batch=items)

        def share(rows):
            if not torch.is_grad_enabled():  # the trial that comes before the first step
                # This leaves just the terms that each micro-batch would add again, however small.
                undivided = loss_of(rows, num_items_in_batch * torch.inf)
                if undivided.abs() > 0:
                    raise ValueError(NOT_A_SUM)
            return loss_of(rows, num_items_in_batch)

        loss, self.micro_batch = batches.backward(
            share, count, self.micro_batch, backward=self.accelerator.backward
        )
        return loss.detach()


def cut(name, value, rows, count):
    if count == 1 or value is None or isinstance(value, int | float | str):
        return value
    if not isinstance(value, torch.Tensor | list) or len(value) != count:
        raise ValueError(f"{name} does not have a row for each sample, so it cannot be split.")
    return value[rows]
