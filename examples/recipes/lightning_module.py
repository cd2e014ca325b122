"""A LightningModule that works in micro-batches, and halves them when memory runs out."""

import lightning

import enforce


class ShrinkingModule(lightning.LightningModule):
    """Subclass it, and define `loss_of(inputs, targets)` as a sum over the samples."""

    def __init__(self, micro_batch):
        super().__init__()
        self.automatic_optimization = False
        self.micro_batch = micro_batch

    def training_step(self, batch):
        optimizer, (inputs, targets) = self.optimizers(), batch

        @enforce.shrink_on_oom("size", before_retry=lambda error, attempt: optimizer.zero_grad())
        def step(size):
            *firsts, last = zip(inputs.split(size), targets.split(size), strict=True)
            # A plain backward() makes no collective: only manual_backward() reduces.
            with enforce.distributed.guard("accumulate"):
                for x, y in firsts:
                    (self.loss_of(x, y) / len(inputs)).backward()
            with enforce.distributed.guard("reduce"):
                self.manual_backward(self.loss_of(*last) / len(inputs))
            return size

        self.micro_batch = step(self.micro_batch)
        optimizer.step()
        optimizer.zero_grad()
