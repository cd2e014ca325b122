"""A Trainer that logs one exception, trains on, and then gets no more data."""

import logging
import time
from pathlib import Path

import torch
from transformers import Trainer, TrainerCallback, TrainingArguments


class Model(torch.nn.Linear):
    def forward(self, x):
        return {"loss": super().forward(x).square().mean()}


class Mishaps(TrainerCallback):
    def on_step_end(self, args, state, control, **more):
        if state.global_step == 3:
            try:
                Path("absent/metrics.json").write_text("{}")
            except OSError:
                logging.getLogger("train").exception("The metrics were not saved")
        if state.global_step == 12:
            Path("ready").touch()
            time.sleep(600)


settings = TrainingArguments(
    "out", max_steps=100, logging_steps=1, save_strategy="no", report_to=[], use_cpu=True
)
data = [{"x": torch.ones(2)}] * 64
Trainer(Model(2, 1), settings, train_dataset=data, callbacks=[Mishaps()]).train()
