"""The cases of test_training.py. Each runs on two ranks, of which one may be short of memory.

A case gives what a recipe learnt and what the framework learns by itself, or the recipe's refusal.
"""

import traceback
from functools import partial

import lightning
import torch
import transformers
from lightning.pytorch.plugins import MixedPrecision
from lightning.pytorch.strategies import DDPStrategy
from recipes.hugging_face import ShrinkingTrainer
from recipes.lightning_module import ShrinkingModule
from torch import nn
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import allreduce_hook
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.nn.functional import cross_entropy
from torch.nn.parallel import DistributedDataParallel

import enforce
from recipes import ddp
from support.ranks import job, main

BATCH, TOO_LARGE, FITS, STEPS = 32, 16, 4, 4
MAX_NORM = 0.3
MARK = 7  # of the one long sample


def run_out_of_memory(*_):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 1.00 GiB")


def starve(layer):
    """The largest size fails in forward. The next fails in backward, and leaves gradients."""

    def after_forward(layer, inputs, output):
        if len(output) > 2 * FITS:
            run_out_of_memory()
        if len(output) > FITS:
            output.register_hook(run_out_of_memory)

    layer.register_forward_hook(after_forward)


def starve_at_the_long_sample(layer):
    def before_forward(layer, inputs):
        if len(inputs[0]) > FITS and (inputs[0] == MARK).any():
            run_out_of_memory()

    layer.register_forward_pre_hook(before_forward)


def with_and_without_a_fault(compare, rank, **options):
    return {
        "no fault": compare(rank, None, **options),
        "fault": compare(rank, starve if rank == 1 else None, **options),
    }


def play_cases(rank, cases):
    endings = {}
    for name, case in cases.items():
        try:
            endings[name] = case(rank)
        except (ValueError, enforce.InternalError) as refusal:
            endings[name] = {"refusal": str(refusal), "traceback": traceback.format_exc()}
    return endings


def flat(model):
    for buffer in model.buffers():  # as DDP would before the next forward pass
        torch.distributed.broadcast(buffer, 0)
    return torch.cat([each.flatten().float() for each in model.state_dict().values()]).tolist()


# The model and the data of the DDP and Lightning cases.


def network(*middle):
    torch.manual_seed(0)
    return nn.Sequential(
        nn.Linear(8, 16), *(make() for make in middle), nn.Tanh(), nn.Linear(16, 3)
    )


def batches(rank):
    inputs = torch.randn(STEPS, BATCH, 8, generator=torch.Generator().manual_seed(rank))
    inputs[:, -1, 0] = MARK
    return [(each, each[:, :3].argmax(1)) for each in inputs]


def summed(outputs, targets):
    return cross_entropy(outputs.float(), targets, reduction="sum")


def with_a_balance_term(outputs, targets):
    return summed(outputs, targets) + 0.01 * outputs.softmax(1).mean(0).square().sum()


def optimizer_and_scheduler(model):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5, momentum=0.9)
    return optimizer, torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.5)


def overflowing_scaler():
    """Its first step overflows and is skipped."""
    return torch.amp.GradScaler("cpu", init_scale=2.0**30, backoff_factor=2.0**-20)


BATCH_NORM, DROPOUT = partial(nn.BatchNorm1d, 16), nn.Dropout


# DDP.


def with_a_hook(module):
    def halve(state, bucket):
        return allreduce_hook(state, bucket).then(lambda done: done.value() / 2)

    model = DistributedDataParallel(module)
    model.register_comm_hook(None, halve)
    return model


def with_an_unused_weight(module):
    module.unused = nn.Parameter(torch.ones(1))
    return DistributedDataParallel(module, find_unused_parameters=True)


def compiled(module):
    torch.compiler.reset()  # or the code of an earlier run would be used, which has no fault
    return DistributedDataParallel(torch.compile(module, backend="eager"))


def sharded(module):
    return fully_shard(module, mesh=init_device_mesh("cpu", (2,)))


def compare_ddp(
    rank, fault, *, middle=(), wrap=DistributedDataParallel, loss_of=summed, at=-1, **options
):
    """Against whole batches, or where those cannot match, plain accumulation at the last size."""
    is_scaled = options.get("dtype") is torch.half
    module = network(*middle)
    model = wrap(module)
    optimizer, scheduler = optimizer_and_scheduler(model)
    scaling = {"scaler": overflowing_scaler()} if is_scaled else {}
    step = ddp.make_step(model, optimizer, loss_of, **options, **scaling)
    if fault:
        fault(module[at])
    for batch in batches(rank):
        size = step(*batch, TOO_LARGE)  # so a retry also follows a step that has reduced
        scheduler.step()

    plain_module = network(*middle)
    plain = wrap(plain_module)
    optimizer, scheduler = optimizer_and_scheduler(plain)
    scaler = overflowing_scaler() if is_scaled else torch.amp.GradScaler("cpu", enabled=False)
    rows = size if middle else BATCH
    for inputs, targets in batches(rank):
        for x, y in zip(inputs.split(rows), targets.split(rows), strict=True):
            with torch.autocast("cpu", options.get("dtype"), enabled="dtype" in options):
                loss = loss_of(plain(x), y) / BATCH
            scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        nn.utils.clip_grad_norm_(plain.parameters(), options.get("max_norm", torch.inf))
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        scheduler.step()
    return {"size": size, "got": flat(module), "wanted": flat(plain_module)}


@job(2)
def with_ddp(rank):
    both = partial(with_and_without_a_fault, compare_ddp)
    once = partial(compare_ddp, fault=None)
    views = partial(DistributedDataParallel, gradient_as_bucket_view=True)
    cases = {
        "scheduler": both,
        "clipping": partial(both, max_norm=MAX_NORM),
        "bfloat16": partial(both, dtype=torch.bfloat16),
        "float16": partial(both, dtype=torch.half, max_norm=MAX_NORM),
        "dropout": partial(both, middle=[DROPOUT]),
        "frozen batch norm": partial(both, middle=[lambda: BATCH_NORM().eval()]),
        "split batch norm": partial(both, middle=[BATCH_NORM, DROPOUT], split_statistics=True),
        "communication hook": partial(both, wrap=with_a_hook),
        "unused weight": partial(both, wrap=with_an_unused_weight),
        "compiled": partial(both, wrap=compiled),
        "bucket views": partial(both, wrap=views),
        "long last sample": partial(once, fault=rank and starve_at_the_long_sample, at=0),
        "batch norm": partial(once, middle=[BATCH_NORM]),
        "mean": partial(once, loss_of=cross_entropy),
        "auxiliary loss": partial(once, loss_of=with_a_balance_term),
        "auxiliary loss in bfloat16": partial(
            once, loss_of=with_a_balance_term, dtype=torch.bfloat16
        ),
        "static graph": partial(once, wrap=partial(DistributedDataParallel, static_graph=True)),
        "sharded": partial(once, wrap=sharded),
    }
    return play_cases(rank, cases)


@job(2)
def nothing_fits(rank):
    model = DistributedDataParallel(network())
    if rank == 1:
        model.module[0].register_forward_hook(run_out_of_memory)
    ddp.make_step(model, optimizer_and_scheduler(model)[0], summed)(*batches(rank)[0], TOO_LARGE)


# Lightning.


class Classifier:
    def configure_optimizers(self):
        optimizer, scheduler = optimizer_and_scheduler(self)
        return [optimizer], [{"scheduler": scheduler, "interval": "step"}]

    def loss_of(self, inputs, targets):
        return self.criterion(self.network(inputs), targets)


class Shrinking(Classifier, ShrinkingModule):
    pass


class Plain(Classifier, lightning.LightningModule):
    def training_step(self, batch):
        return self.loss_of(*batch) / len(batch[0])


class Rescaling(Shrinking):
    def training_step(self, batch, batch_idx):
        return 2 * super().training_step(batch, batch_idx)


def fit(module, data, *, is_scaled=False, static_graph=False, **options):
    if is_scaled:  # Lightning would turn "16-mixed" into bfloat16 on a CPU
        options["plugins"] = MixedPrecision("16-mixed", "cpu", overflowing_scaler())
    strategy = DDPStrategy(static_graph=static_graph)
    trainer = lightning.Trainer(
        accelerator="cpu", devices=2, strategy=strategy, max_epochs=1, barebones=True, **options
    )
    trainer.fit(module, iter(data))
    return flat(module)


def compare_lightning(
    rank, fault, *, middle=(), loss_of=summed, cls=Shrinking, split=None, at=-1, **options
):
    module, data = cls(TOO_LARGE, **(split or {})), batches(rank)
    module.network, module.criterion = network(*middle), loss_of
    if fault:
        fault(module.network[at])
    got, size = fit(module, data, **options), module.micro_batch

    plain = Plain()
    plain.network, plain.criterion = network(*middle), loss_of
    if middle:
        data = [each for x, y in data for each in zip(x.split(size), y.split(size), strict=True)]
        options["accumulate_grad_batches"] = BATCH // size
    return {"size": size, "got": got, "wanted": fit(plain, data, **options)}


@job(2)
def with_lightning(rank):
    both = partial(with_and_without_a_fault, compare_lightning)
    once = partial(compare_lightning, fault=None)
    cases = {
        "scheduler": both,
        "clipping": partial(both, gradient_clip_val=MAX_NORM),
        "accumulation": partial(both, accumulate_grad_batches=3),
        "bfloat16": partial(both, precision="bf16-mixed"),
        "float16": partial(both, is_scaled=True, gradient_clip_val=MAX_NORM),
        "dropout": partial(both, middle=[DROPOUT]),
        "split batch norm": partial(both, middle=[BATCH_NORM], split={"split_statistics": True}),
        "long last sample": partial(once, fault=rank and starve_at_the_long_sample, at=0),
        "batch norm": partial(once, middle=[BATCH_NORM]),
        "mean": partial(once, loss_of=cross_entropy),
        "auxiliary loss": partial(once, loss_of=with_a_balance_term),
        "auxiliary loss in bfloat16": partial(
            once, loss_of=with_a_balance_term, precision="bf16-mixed"
        ),
        "static graph": partial(once, static_graph=True),
        "own training step": partial(once, cls=Rescaling),
    }
    return play_cases(rank, cases)


# Trainer. Its defaults include a scheduler and clipping.

SIZES = {"hidden_size": 8, "intermediate_size": 8, "vocab_size": 16}
SIZES |= {"num_hidden_layers": 1, "num_attention_heads": 2}
LLAMA, BERT = transformers.LlamaForCausalLM, transformers.BertForSequenceClassification
MIXTRAL, MASKED = transformers.MixtralForCausalLM, transformers.BertForMaskedLM
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
EXPERTS = {"num_key_value_heads": 2, "num_local_experts": 2, "experts_implementation": "eager"}


def texts_of_many_lengths():
    texts = torch.randint(16, (2 * BATCH * STEPS, 6))
    return [
        {"input_ids": each, "labels": each.masked_fill(torch.arange(6) > 1 + number % 5, -100)}
        for number, each in enumerate(texts)
    ]


def labelled_texts():
    return [
        {"input_ids": each, "labels": each[0] % 2} for each in torch.randint(16, (2 * BATCH, 6))
    ]


def summed_over_labels(outputs, labels, num_items_in_batch):
    return summed(outputs.logits, labels) / num_items_in_batch


def make_trainer(cls, model=LLAMA, config=None, arguments=None, batch_norm=False, **options):
    torch.manual_seed(0)
    texts = labelled_texts() if model is BERT else texts_of_many_lengths()
    model = model(model.config_class(**SIZES, **(config or {})))
    if batch_norm:
        model.model.norm = nn.BatchNorm1d(6)
    arguments = transformers.TrainingArguments(
        per_device_train_batch_size=BATCH,
        max_steps=STEPS,
        optim="sgd",
        learning_rate=0.5,
        max_grad_norm=MAX_NORM,
        use_cpu=True,
        ddp_backend="gloo",
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        **(arguments or {}),
    )
    return cls(model, arguments, train_dataset=texts, **options)


class Accumulating(transformers.Trainer):
    def training_step(self, model, inputs, num_items_in_batch):
        pieces = [
            {name: value[start : start + self.size] for name, value in inputs.items()}
            for start in range(0, BATCH, self.size)
        ]
        step = super().training_step
        return sum(step(model, piece, num_items_in_batch) for piece in pieces)


def compare_trainer(rank, fault, *, plain=transformers.Trainer, split=None, **options):
    trainer = make_trainer(ShrinkingTrainer, micro_batch=TOO_LARGE, **(split or {}), **options)
    if fault:
        fault(trainer.model.get_input_embeddings())
    got = [trainer.train().training_loss, *flat(trainer.model)]
    assert isinstance(trainer.model_wrapped, DistributedDataParallel)
    plain = make_trainer(plain, **options)
    plain.size = trainer.micro_batch
    wanted = [plain.train().training_loss, *flat(plain.model)]
    return {"size": trainer.micro_batch, "got": got, "wanted": wanted}


@job(2)
def with_trainer(rank):
    both = partial(with_and_without_a_fault, compare_trainer)
    once = partial(compare_trainer, fault=None)
    routed = EXPERTS | {"output_router_logits": True}
    cases = {
        "scheduler": both,
        "accumulation": partial(both, arguments={"gradient_accumulation_steps": 3}),
        "label smoothing": partial(both, arguments={"label_smoothing_factor": 0.1}),
        "checkpointing": partial(both, arguments={"gradient_checkpointing": True}),
        "experts": partial(both, model=MIXTRAL, config=EXPERTS),
        "summed classifier": partial(
            both, model=BERT, config=NO_DROPOUT, compute_loss_func=summed_over_labels
        ),
        "dropout": partial(
            both, model=BERT, compute_loss_func=summed_over_labels, plain=Accumulating
        ),
        "split batch norm": partial(
            both, batch_norm=True, split={"split_statistics": True}, plain=Accumulating
        ),
        "classifier": partial(once, model=BERT),
        "mean": partial(once, model=MASKED),
        "batch norm": partial(once, batch_norm=True),
        "auxiliary loss": partial(once, model=MIXTRAL, config=routed),
        # Last, because Accelerate keeps the precision for the rest of the process.
        "bfloat16": partial(both, arguments={"bf16": True}),
        "auxiliary loss in bfloat16": partial(
            once, model=MIXTRAL, config=routed, arguments={"bf16": True}
        ),
    }
    return play_cases(rank, cases)


main()
