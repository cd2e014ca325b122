"""`MicroBatches` in one process. tests/recipes has it under DDP, Lightning and Trainer."""

import copy
import random
from importlib import import_module

import pytest

import enforce

torch = pytest.importorskip("torch")
numpy = pytest.importorskip("numpy")
nn = torch.nn
checkpoint = import_module("torch.utils.checkpoint").checkpoint
cross_entropy = nn.functional.cross_entropy
MicroBatches = import_module("enforce.training").MicroBatches

COUNT = 16
INPUTS = torch.randn(COUNT, 4, generator=torch.Generator().manual_seed(0))


class Layer(nn.Module):
    """`function(layer, inputs)` as a module, with these buffers."""

    def __init__(self, function, persistent=True, **buffers):
        super().__init__()
        self.function = function
        for name, value in buffers.items():
            self.register_buffer(name, value, persistent)

    def forward(self, inputs):
        return self.function(self, inputs)


def network(*middle):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(4, 4), *middle, nn.Linear(4, 1))


def seed():
    for each in (torch.manual_seed, random.seed, numpy.random.seed):
        each(1)


def share_of(model, rows):
    return model(INPUTS[rows]).float().square().sum() / COUNT


def starved(model, fits):
    """A loss that runs out of memory in the batch's last micro-batch, after the forward pass."""

    def loss_of(rows):
        share = share_of(model, rows)
        if rows.stop == COUNT and rows.stop - rows.start > fits:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return share

    return loss_of


def accumulate_plainly(model, size):
    for start in range(0, COUNT, size):
        share_of(model, slice(start, start + size)).backward()


def assert_same(model, plain, **tolerances):
    gradients = ([each.grad for each in m.parameters()] for m in (model, plain))
    torch.testing.assert_close(*gradients, **tolerances)
    torch.testing.assert_close(model.state_dict(), plain.state_dict(), **tolerances)


def keep_a_mean(layer, inputs):
    if layer.training:
        old = 0 if layer.mean is None else layer.mean
        layer.mean = 0.9 * old + 0.1 * inputs.detach().mean(0)
    return inputs


def jitter(layer, inputs):
    return inputs + layer.training * (random.random() + numpy.random.rand())


STATISTICS = {
    "batch norm": lambda: nn.BatchNorm1d(4),
    "spectral norm": lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(4, 4)),
    "replaced buffer": lambda: Layer(keep_a_mean, mean=torch.zeros(4)),
    "buffer that starts empty": lambda: Layer(keep_a_mean, mean=None),
}


@pytest.mark.parametrize("size", [1, 5, COUNT, 100])
def test_any_size_gives_the_loss_and_gradients_of_the_whole_batch(size):
    model, plain = network(), network()
    loss, fitted = MicroBatches(model).backward(lambda rows: share_of(model, rows), COUNT, size)
    loss.backward()  # adds nothing
    accumulate_plainly(plain, COUNT)
    assert (loss.item(), fitted) == (pytest.approx(share_of(plain, slice(None)).item()), size)
    assert_same(model, plain)


@pytest.mark.parametrize("make", STATISTICS.values(), ids=STATISTICS)
def test_a_failed_attempt_leaves_nothing_in_buffers_gradients_or_random_state(make):
    model = network(make(), nn.Dropout(), Layer(jitter))
    plain = copy.deepcopy(model)
    seed()
    batches = MicroBatches(model, split_statistics=True)
    # The second batch adds to the first one's gradients.
    sizes = [batches.backward(starved(model, 4), COUNT, COUNT)[1] for _ in range(2)]
    seed()
    for size in sizes:
        accumulate_plainly(plain, size)
    assert sizes == [4, 4]
    assert_same(model, plain)


def test_a_batch_that_fails_for_good_leaves_the_model_as_it_was():
    model, plain = network(nn.BatchNorm1d(4)), network(nn.BatchNorm1d(4))
    for each in (model, plain):
        accumulate_plainly(each, COUNT)

    def fail(loss):
        loss.backward()
        raise KeyError("no such sample")

    batches = MicroBatches(model, split_statistics=True)
    with pytest.raises(KeyError):
        batches.backward(lambda rows: share_of(model, rows), COUNT, 4, backward=fail)
    assert_same(model, plain)


def test_a_sample_that_fits_only_alone_is_trained_on():
    model, plain = network(), network()
    assert MicroBatches(model).backward(starved(model, 1), COUNT, 8)[1] == 1
    accumulate_plainly(plain, COUNT)
    assert_same(model, plain)
    with pytest.raises(enforce.OutOfMemoryError):
        MicroBatches(model).backward(starved(model, 0), COUNT, 8)


@pytest.mark.parametrize("make", STATISTICS.values(), ids=STATISTICS)
def test_a_model_that_keeps_statistics_is_refused_and_left_as_it_was(make):
    model = network(make())
    plain = copy.deepcopy(model)
    with pytest.raises(ValueError, match="split_statistics=True"):
        MicroBatches(model).backward(lambda rows: share_of(model, rows), COUNT, COUNT)
    assert_same(model, plain)


@pytest.mark.parametrize("make", STATISTICS.values(), ids=STATISTICS)
def test_statistics_that_are_thawed_later_are_refused_then(make):
    model = network(make()).eval()
    batches = MicroBatches(model)
    batches.backward(lambda rows: share_of(model, rows), COUNT, 4)
    model.train()
    with pytest.raises(ValueError, match="split_statistics=True"):
        batches.backward(lambda rows: share_of(model, rows), COUNT, 4)


def test_a_cache_that_grows_is_no_statistic_and_stays_whole():
    def add_positions(layer, inputs):
        if len(inputs) > layer.length:
            layer.length, layer.table = len(inputs), torch.ones(len(inputs), 1)
        return inputs * layer.table[: len(inputs)]

    model = network(Layer(add_positions, persistent=False, table=torch.ones(0, 1)))
    model[1].length = 0
    plain = copy.deepcopy(model)
    MicroBatches(model).backward(starved(model, 4), COUNT, COUNT)
    accumulate_plainly(plain, COUNT)
    assert_same(model, plain)


NOT_SUMS = {
    "mean": lambda model, out: out.square().mean(),
    "small auxiliary term": lambda model, out: out.square().sum() + 1e-3 * out.square().mean(),
    "term of training mode": lambda model, out: out.square().sum() + model.training * 1e-3,
    "penalty": lambda model, out: out.square().sum() + 1e-3 * model[0].weight.norm(),
    "contrast": lambda model, out: (out @ out.T).logsumexp(1).sum(),
    "variance": lambda model, out: out.sum() + out.var(),
}


@pytest.mark.parametrize("autocast", [False, True])
@pytest.mark.parametrize("loss", NOT_SUMS.values(), ids=NOT_SUMS)
@pytest.mark.filterwarnings("ignore:var")
def test_a_loss_that_is_no_sum_over_the_samples_is_refused_though_the_batch_fits(loss, autocast):
    model = network(nn.Dropout())
    with (
        pytest.raises(ValueError, match="must be a sum over the samples"),
        torch.autocast("cpu", enabled=autocast),
    ):
        MicroBatches(model).backward(lambda rows: loss(model, model(INPUTS[rows])), COUNT, COUNT)
    assert all(each.grad is None for each in model.parameters())
    assert all(each.training for each in model.modules())


def test_a_batch_that_proves_nothing_leaves_the_trial_to_the_next():
    model = network()
    batches = MicroBatches(model)
    batches.backward(lambda rows: model(INPUTS[rows]).mean(), 1, 4)
    batches.backward(lambda rows: 0 * model(INPUTS[rows]).mean(), COUNT, 4)
    with pytest.raises(ValueError, match="must be a sum"):
        batches.backward(lambda rows: model(INPUTS[rows]).mean(), COUNT, 4)


def test_a_loss_that_is_random_even_in_eval_mode_is_refused_with_advice():
    model = network(Layer(lambda layer, inputs: inputs + torch.randn_like(inputs)))
    with pytest.raises(ValueError, match="draw them first"):
        MicroBatches(model).backward(lambda rows: share_of(model, rows), COUNT, 4)


def test_a_model_that_runs_only_under_autocast_is_accepted():
    model, plain = (network(Layer(lambda layer, inputs: inputs.bfloat16())) for _ in range(2))
    with torch.autocast("cpu"):
        MicroBatches(model).backward(lambda rows: share_of(model, rows), COUNT, COUNT)
        loss = share_of(plain, slice(None))
    loss.backward()
    assert_same(model, plain)


def test_sparse_gradients_stay_sparse():
    model = nn.Embedding(COUNT, 1, sparse=True)
    loss, _ = MicroBatches(model).backward(
        lambda rows: model(torch.arange(COUNT)[rows]).sum(), COUNT, 4
    )
    loss.backward()
    assert model.weight.grad.is_sparse
    assert model.weight.grad.to_dense().eq(1).all()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: network(nn.SyncBatchNorm(4)), "waits for other ranks"),
        (lambda: nn.DataParallel(network()), "splits each batch itself"),
        (lambda: network(nn.LazyLinear(4)), "has no weights yet"),
    ],
)
def test_a_model_that_cannot_repeat_a_forward_pass_is_refused_at_once(make, reason):
    with pytest.raises(ValueError, match=reason):
        MicroBatches(make(), split_statistics=True)


def test_an_optimizer_that_steps_in_the_backward_pass_is_refused():
    model = network()
    for parameter in model.parameters():
        parameter.register_post_accumulate_grad_hook(lambda each: setattr(each, "grad", None))
    with pytest.raises(ValueError, match="once for each micro-batch"):
        MicroBatches(model).backward(lambda rows: share_of(model, rows), COUNT, 4)


def classify(loss, *middle, seed=0, dtype=torch.float32, autocast=None, padded=False):
    """The error in the gradients of a classifier with 12 tokens to a sample."""
    torch.manual_seed(seed)
    model = nn.Sequential(nn.Linear(8, 32), *middle, nn.ReLU(), nn.Linear(32, 20)).to(dtype)
    inputs, labels = torch.randn(32, 12, 8, dtype=dtype), torch.randint(20, (32, 12))
    labels = labels.masked_fill(padded & (torch.arange(12) > torch.randint(12, (32, 1))), -100)

    def loss_of(rows):
        with torch.autocast("cpu", autocast, enabled=bool(autocast)):
            return loss(model(inputs[rows]).transpose(1, 2), labels[rows]) / 32

    def take_gradients():
        gradients = torch.cat([each.grad.flatten().float() for each in model.parameters()])
        model.zero_grad()
        return gradients

    MicroBatches(model).backward(loss_of, 32, 4)
    got = take_gradients()
    loss_of(slice(None)).backward()
    wanted = take_gradients()
    return (got - wanted).norm() / wanted.norm()


def summed(outputs, labels):
    return cross_entropy(outputs, labels, reduction="sum")


def mean_times_count(outputs, labels):
    return cross_entropy(outputs, labels) * len(labels)


def each_token(outputs, labels):
    return cross_entropy(outputs, labels, reduction="none")


def plain_mean_times_count(outputs, labels):
    return each_token(outputs, labels).mean() * len(labels)


def mean_of_each_sample(outputs, labels):
    return sum(cross_entropy(one.T, its) for one, its in zip(outputs, labels, strict=True))


def weighted_mean_times_count(outputs, labels):
    weight = torch.tensor([1, 9] * 10, dtype=outputs.dtype)
    return cross_entropy(outputs[..., 0], labels[:, 0], weight) * len(labels)


PRECISIONS = {
    "float32": {},
    "autocast to bfloat16": {"autocast": torch.bfloat16},
    "autocast to float16": {"autocast": torch.half},
    "bfloat16": {"dtype": torch.bfloat16},
    "float16": {"dtype": torch.half},
}
in_each_precision = pytest.mark.parametrize("precision", PRECISIONS.values(), ids=PRECISIONS)
with_each_seed = pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in (1, 2, 3))]
)


@in_each_precision
@with_each_seed
def test_a_mean_times_the_count_is_refused_where_samples_weigh_differently(seed, precision):
    for loss, padded in [(mean_times_count, True), (weighted_mean_times_count, False)]:
        with pytest.raises(ValueError, match="must be a sum over the samples"):
            classify(loss, padded=padded, seed=seed, **precision)


@in_each_precision
@with_each_seed
def test_rounding_is_no_reason_to_refuse_a_sum(seed, precision):
    for loss, padded in [
        (summed, True),
        (mean_of_each_sample, True),
        (plain_mean_times_count, False),
    ]:
        assert classify(loss, padded=padded, seed=seed, **precision) < (0.02 if precision else 1e-5)


MEANS_OVER_LABELS = {
    "function": cross_entropy,
    "module": nn.CrossEntropyLoss(),
    "log-likelihood": lambda out, labels: nn.functional.nll_loss(out.log_softmax(1), labels),
    "by a mask's sum": lambda out, labels: summed(out, labels) / (labels >= 0).sum().clamp(min=1),
    "by its number": lambda out, labels: summed(out, labels) / (labels >= 0).sum().item(),
    "by its inverse": lambda out, labels: summed(out, labels) * (1 / (labels >= 0).sum()).float(),
    "of a selection": lambda out, labels: each_token(out, labels)[labels >= 0].mean(),
}


@pytest.mark.parametrize("mean", MEANS_OVER_LABELS.values(), ids=MEANS_OVER_LABELS)
def test_a_mean_that_only_a_later_batch_would_show_to_be_wrong_is_refused_at_once(mean):
    with pytest.raises(ValueError, match="divides by a count that it takes in the micro-batch"):
        classify(lambda outputs, labels: mean(outputs, labels) * len(labels), padded=False)


def test_a_divisor_of_the_whole_batch_or_of_a_loss_that_is_not_used_is_no_reason_to_refuse():
    def loss(outputs, labels):
        cross_entropy(outputs, labels)  # as a model computes its own
        return summed(outputs, labels) / torch.ones(32, 12).sum()

    assert classify(loss, padded=True) < 1e-5


@pytest.mark.parametrize("use_reentrant", [False, True])
def test_nor_is_a_checkpoint_under_autocast(use_reentrant):
    def checkpointed(layer, inputs):
        if not torch.is_grad_enabled():
            return layer.inner(inputs)
        return checkpoint(layer.inner, inputs, use_reentrant=use_reentrant)

    layer = Layer(checkpointed)
    layer.inner = nn.Sequential(nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 32))
    assert classify(summed, layer, autocast=torch.bfloat16) < 0.02


class OwnDropout(nn.Module):
    def forward(self, inputs):
        return nn.functional.dropout(inputs, training=self.training)


@pytest.mark.parametrize("beside", [nn.Identity, nn.Dropout, OwnDropout])
def test_a_layer_that_mixes_samples_only_in_training_is_refused(beside):
    centre = Layer(lambda layer, inputs: inputs - inputs.mean(0) if layer.training else inputs)
    with pytest.raises(ValueError, match="must be a sum over the samples"):
        classify(summed, centre, beside())


def test_a_term_that_a_layer_of_zeros_hides_is_refused_as_soon_as_it_shows():
    model = network()
    nn.init.zeros_(model[-1].weight)
    batches, optimizer = MicroBatches(model), torch.optim.SGD(model.parameters(), 0.1)

    def loss_of(rows):
        outputs = model(INPUTS[rows])
        return (outputs - INPUTS[rows, :1]).square().sum() + (
            outputs - outputs.mean()
        ).square().sum()

    def failing_backward(loss):
        if failures:
            raise failures.pop()
        loss.backward()

    # The term has no gradient yet, so this step is right, however many attempts it takes.
    failures = [torch.OutOfMemoryError("CUDA out of memory.") for _ in range(3)]
    batches.backward(loss_of, COUNT, COUNT, backward=failing_backward)
    optimizer.step()
    with pytest.raises(ValueError, match="must be a sum over the samples"):
        batches.backward(loss_of, COUNT, 4)


@pytest.mark.parametrize("cls", [nn.Embedding, nn.EmbeddingBag])
def test_gradients_that_are_scaled_by_frequency_are_refused_unless_frozen(cls):
    model = nn.Sequential(cls(4, 4, scale_grad_by_freq=True), nn.Linear(4, 1))
    with pytest.raises(ValueError, match="scale_grad_by_freq"):
        MicroBatches(model)
    model[0].requires_grad_(False)
    assert MicroBatches(model).module is model


@pytest.mark.parametrize("split_statistics", [False, True])
@pytest.mark.parametrize("zero", [int, float, lambda: torch.zeros(())])
def test_a_counter_in_an_attribute_is_refused_and_put_back(zero, split_statistics):
    def warm_up(layer, inputs):
        layer.steps += layer.training
        return inputs * (2 if layer.steps > 1000 else 1)

    model = network(Layer(warm_up))
    model[1].steps = zero()
    batches = MicroBatches(model, split_statistics=split_statistics)
    with pytest.raises(ValueError, match=r"changes the attribute 1\.steps"):
        batches.backward(lambda rows: share_of(model, rows), COUNT, COUNT)
    assert model[1].steps == 0


def test_an_attribute_that_only_keeps_the_last_result_is_no_counter():
    def keep(layer, inputs):
        layer.last, layer.rows = inputs, len(inputs)
        return inputs

    model, plain = (network(nn.Dropout(), Layer(keep)) for _ in range(2))
    seed()
    MicroBatches(model).backward(lambda rows: share_of(model, rows), COUNT, 4)
    seed()
    accumulate_plainly(plain, 4)
    assert_same(model, plain)


def test_later_steps_run_no_trial():
    model, calls = network(), []
    batches = MicroBatches(model)
    for _ in range(2):
        calls.clear()
        batches.backward(lambda rows: calls.append(rows) or share_of(model, rows), COUNT, COUNT)
    assert calls == [slice(0, COUNT)]
