"""The scenarios of test_training.py: each recipe on two ranks, of which one is short of memory."""

from contextlib import nullcontext

import lightning
import torch
from recipes.hugging_face import ShrinkingTrainer
from recipes.lightning_module import ShrinkingModule
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard
from torch.nn.parallel import DistributedDataParallel
from transformers import LlamaConfig, LlamaForCausalLM, TrainingArguments

import enforce
from recipes import ddp, fsdp
from support.ranks import job, main

BATCH, TOO_LARGE, FITS, STEPS = 32, 16, 4, 3


def starve(layer):
    """The largest size fails in forward. The next fails in backward, and leaves gradients."""

    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 1.00 GiB")

    def after_forward(layer, inputs, output):
        if len(output) > 2 * FITS:
            fail()
        if len(output) > FITS:
            output.register_hook(fail)

    layer.register_forward_hook(after_forward)


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(8, 16), nn.BatchNorm1d(16), nn.Tanh(), nn.Linear(16, 1))


def samples(rank):
    torch.manual_seed(rank + 1)
    return torch.randn(BATCH, 8), torch.randn(BATCH, 1)


def squared_error(outputs, targets):
    return (outputs - targets).square().sum()


def flat(model):
    whole = (getattr(each, "full_tensor", each.clone)() for each in model.parameters())
    return torch.cat([each.detach().flatten() for each in whole]).tolist()


def with_plain_ddp(rank):
    """The weights that the same steps give with no recipe and no fault."""
    model = DistributedDataParallel(network())
    optimizer, (inputs, targets) = torch.optim.SGD(model.parameters(), lr=0.1), samples(rank)
    for _ in range(STEPS):
        for x, y in zip(inputs.split(FITS), targets.split(FITS), strict=True):
            (squared_error(model(x), y) / BATCH).backward()
        optimizer.step()
        optimizer.zero_grad()
    return flat(model)


def train(recipe, model, rank, size=TOO_LARGE):
    step = recipe.make_step(model, torch.optim.SGD(model.parameters(), lr=0.1), squared_error)
    # Every step starts too large, so a retry also follows a step that has reduced.
    sizes = [step(*samples(rank), size) for _ in range(STEPS)]
    return {"size": max(sizes), "weights": flat(model)}


@job(2)
def ddp_shrinks(rank):
    model = DistributedDataParallel(network())
    if rank == 1:
        starve(model.module[0])
    return train(ddp, model, rank) | {"wanted": with_plain_ddp(rank)}


def sharded(**options):
    model, mesh = network(), init_device_mesh("cpu", (2,))
    for module in (model[0], model[3], model):
        fully_shard(module, mesh=mesh, **options)
    return model


@job(2)
def fsdp_shrinks(rank):
    model = sharded()
    if rank == 1:
        starve(model[1])
    return train(fsdp, model, rank) | {"wanted": with_plain_ddp(rank)}


@job(2)
def fsdp_shrinks_in_mixed_precision(rank):
    policy = MixedPrecisionPolicy(param_dtype=torch.bfloat16, reduce_dtype=torch.float32)
    model, unharmed = sharded(mp_policy=policy), sharded(mp_policy=policy)
    for each in (model, unharmed):
        each[1].running_mean = each[1].running_var = None  # which FSDP would not cast
    if rank == 1:
        starve(model[1])
    return train(fsdp, model, rank) | {"wanted": train(fsdp, unharmed, rank, FITS)["weights"]}


class Regression(ShrinkingModule):
    def __init__(self):
        super().__init__(TOO_LARGE)
        self.network = network()

    def loss_of(self, inputs, targets):
        return squared_error(self.network(inputs), targets)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


@job(2)
def lightning_shrinks(rank):
    module = Regression()
    if rank == 1:
        starve(module.network[0])
    trainer = lightning.Trainer(
        accelerator="cpu", devices=2, strategy="ddp", max_epochs=1, barebones=True
    )
    trainer.fit(module, iter([samples(rank)] * STEPS))
    return {"size": module.micro_batch, "weights": flat(module), "wanted": with_plain_ddp(rank)}


def language_trainer(cls, **options):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "vocab_size": 16}
    model = LlamaForCausalLM(LlamaConfig(num_hidden_layers=1, num_attention_heads=2, **sizes))
    texts = [{"input_ids": each, "labels": each} for each in torch.randint(16, (2 * BATCH, 5))]
    arguments = TrainingArguments(
        per_device_train_batch_size=BATCH,
        max_steps=STEPS,
        optim="sgd",
        learning_rate=0.1,
        use_cpu=True,
        ddp_backend="gloo",
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    return cls(model, arguments, train_dataset=texts, **options)


@job(2)
def trainer_shrinks(rank):
    plain = language_trainer(ShrinkingTrainer.__base__)
    wanted_loss = plain.train().training_loss
    trainer = language_trainer(ShrinkingTrainer, micro_batch=TOO_LARGE)
    if rank == 1:
        starve(trainer.model.lm_head)
    loss = trainer.train().training_loss
    assert isinstance(trainer.model_wrapped, DistributedDataParallel)
    return {
        "size": trainer.micro_batch,
        "weights": [loss, *flat(trainer.model)],
        "wanted": [wanted_loss, *flat(plain.model)],
    }


@job(2)
def trainer_fails_where_it_reduces(rank):
    trainer = language_trainer(ShrinkingTrainer, micro_batch=TOO_LARGE)
    with enforce.testing.inject("out_of_memory", at="reduce") if rank == 1 else nullcontext():
        trainer.train()


main()
