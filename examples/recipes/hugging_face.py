"""A Trainer that splits each batch into micro-batches, and halves them when memory runs out."""

from transformers import Trainer

import enforce


class ShrinkingTrainer(Trainer):
    """For models that scale their loss by `num_items_in_batch`, as causal language models do."""

    def __init__(self, *args, micro_batch, **kwargs):
        super().__init__(*args, **kwargs)
        if self.args.gradient_accumulation_steps != 1:
            raise ValueError("micro-batches take the place of gradient_accumulation_steps")
        self.micro_batch = micro_batch

    def training_step(self, model, inputs, num_items_in_batch=None):
        def accumulate(module, start, size):
            piece = {name: tensor[start : start + size] for name, tensor in inputs.items()}
            return Trainer.training_step(self, module, piece, num_items_in_batch)

        @enforce.shrink_on_oom("size", before_retry=lambda error, attempt: model.zero_grad())
        def step(size):
            *firsts, last = range(0, len(inputs["input_ids"]), size)
            # `model` is DDP's wrapper, and `self.model` the module, which makes no collective.
            with enforce.distributed.guard("accumulate"):
                loss = sum(accumulate(self.model, start, size) for start in firsts)
            with enforce.distributed.guard("reduce"):
                return loss + accumulate(model, last, size), size

        loss, self.micro_batch = step(self.micro_batch)
        return loss
