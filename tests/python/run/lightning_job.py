"""Lightning's DDP on two processes, of which the second is killed in the midst of training.

With the argument `waits`, the first does not notice, as it would not on NCCL.
"""

import os
import signal
import sys
import time
from pathlib import Path

import lightning
import torch


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(2, 1)

    def training_step(self, batch, index):
        if index == 30 and self.global_rank == 0:
            Path("arrived").touch()
            time.sleep(600 if sys.argv[1] == "waits" else 0)
        elif index == 30:
            while not Path("arrived").exists():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGKILL)
        return self.layer(batch).square().mean()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.01)


trainer = lightning.Trainer(
    accelerator="cpu", devices=2, strategy="ddp", max_epochs=1, logger=False
)
trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(200, 2)))
