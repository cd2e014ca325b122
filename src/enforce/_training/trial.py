"""Finding out whether a loss is a sum over the samples, by trying pairs together and apart."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

import attrs
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from enforce._raising.finding import error_behind
from enforce._training.divisors import divides_by_a_count
from enforce._training.gradients import drop
from enforce._training.state import RandomState

LossOf = Callable[[slice], torch.Tensor]
_T = TypeVar("_T")

_MOST_PAIRS = 8
# As shares of the loss: a gap that float32 may always leave, and one that no rounding explains.
_LEAST_GAP, _MOST_ROUNDING = 1e-5, 0.05
_LEAST_GRADIENT_GAP = 0.005
_WITH_DROPOUT = (
    nn.AlphaDropout,
    nn.Dropout,
    nn.Dropout1d,
    nn.Dropout2d,
    nn.Dropout3d,
    nn.FeatureAlphaDropout,
    nn.MultiheadAttention,
    nn.RNNBase,
)


@attrs.frozen
class Losses:
    together: list[float]
    apart: list[float]
    is_random: bool
    precision: float  # of the coarsest number format that was used

    @property
    def is_conclusive(self) -> bool:
        return all(map(math.isfinite, self.together)) and any(self.together + self.apart)

    @property
    def adds_up(self) -> bool:
        gaps = [one - other for one, other in zip(self.together, self.apart, strict=True)]
        gap, loss = sum(map(abs, gaps)), sum(map(abs, self.apart))
        # A loss near zero magnifies rounding. But rounding errs both ways, and an extra term one.
        errs_both_ways = min(gaps) < 0 < max(gaps)
        tolerance = _MOST_ROUNDING if errs_both_ways else max(2 * self.precision, _LEAST_GAP)
        return math.isfinite(gap) and gap <= tolerance * loss


@attrs.frozen
class Gradients:
    """They show what losses hide: an untrained model's loss is much the same for every sample."""

    gap: float  # between together and apart, as a share of the gradients
    reach_every_weight: bool  # not yet, behind a layer that starts as zeros
    precision: float

    @property
    def add_up(self) -> bool:
        # Rounding can tip a ReLU or a router the other way, so it grows more than in a loss.
        return self.gap <= max(2 * math.sqrt(self.precision), _LEAST_GRADIENT_GAP)


@attrs.frozen
class Trial:
    losses: Losses
    gradients: Gradients | None = None  # unless the losses have settled it
    divides_by_a_count: bool = False


def try_pairs(model: nn.Module, loss_of: LossOf, count: int, *, split_statistics: bool) -> Trial:
    """As much of the model as can be stays in training mode, where an auxiliary loss may hide."""

    def is_noisy(module: nn.Module) -> bool:
        has_buffers = any(True for _ in module.buffers(recurse=False))
        return isinstance(module, _WITH_DROPOUT) or (split_statistics and has_buffers)

    # From all over the batch, which may be sorted by length or by class.
    starts = range(0, count - 1, 2 * max(count // (2 * _MOST_PAIRS), 1))[:_MOST_PAIRS]
    measure = partial(_measure_losses, loss_of, starts)
    with torch.compiler.set_stance("force_eager"), ExitStack() as modes:
        modes.enter_context(_in_eval_mode(filter(is_noisy, model.modules())))
        generators = RandomState(model)
        losses = _precisely(measure)
        has_drawn = not generators.is_same_as(RandomState(model))
        if losses.is_random or (has_drawn and losses.adds_up):
            modes.enter_context(_in_eval_mode(_drawing_modules(model, loss_of)))
            losses = _precisely(measure)
        if losses.is_random:
            modes.enter_context(_in_eval_mode(model.modules()))
            losses = _precisely(measure)
        if not (losses.is_conclusive and losses.adds_up):
            return Trial(losses)
        parameters = [each for each in model.parameters() if each.requires_grad]
        gradients = _precisely(partial(_measure_gradients, loss_of, starts, parameters))
        try:
            return Trial(
                losses, gradients, any(divides_by_a_count(loss_of, at) for at in starts[:2])
            )
        finally:
            drop(parameters)


def _drawing_modules(model: nn.Module, loss_of: LossOf) -> list[nn.Module]:
    """Those of each class that draws random numbers when it alone is in training mode."""

    def draws(cls: type) -> bool:
        generators = RandomState(model)
        others = (each for each in model.modules() if type(each) is not cls)
        with _in_eval_mode(others), _without_gradients():
            loss_of(slice(0, 2))
        return not generators.is_same_as(RandomState(model))

    classes = dict.fromkeys(type(each) for each in model.modules() if each.training)
    drawing = set(filter(draws, classes))
    return [each for each in model.modules() if type(each) in drawing]


@contextmanager
def _without_gradients() -> Iterator[None]:
    try:
        with torch.no_grad():
            yield
    finally:
        torch.clear_autocast_cache()  # its copies of the weights were made with no gradient


@contextmanager
def _in_eval_mode(modules: Iterable[nn.Module]) -> Iterator[None]:
    # Not by eval(), which a module may override to merge or freeze its weights.
    training = [each for each in modules if each.training]
    try:
        for module in training:
            module.training = False
        yield
    finally:
        for module in training:
            module.training = True


def _precisely(measure: "Callable[[_Operations], _T]") -> _T:
    """Without autocast, whose rounding would hide a small term, unless the model depends on it."""
    operations = _Operations(skip_autocast=True)
    try:
        return measure(operations)
    except Exception as exception:
        if not operations.has_skipped_autocast or error_behind(exception):
            raise
    return measure(_Operations(skip_autocast=False))


def _measure_losses(loss_of: LossOf, starts: range, operations: "_Operations") -> Losses:
    def loss(start: int, length: int) -> float:
        return float(loss_of(slice(start, start + length)))

    with _without_gradients(), operations:
        together = [loss(start, 2) for start in starts]
        apart = [loss(start, 1) + loss(start + 1, 1) for start in starts]
        is_random = together != [loss(start, 2) for start in starts]
    return Losses(together, apart, is_random, operations.precision)


def _measure_gradients(
    loss_of: LossOf, starts: range, parameters: list[nn.Parameter], operations: "_Operations"
) -> Gradients:
    """Each sample's gradient is taken from its pair's in place, so no second copy is needed."""

    def add(sign: int, start: int, length: int) -> None:
        with operations:
            share = loss_of(slice(start, start + length))
        if share.requires_grad:
            with torch.autocast(share.device.type, enabled=False):
                (sign * share).backward()

    gap = whole = 0.0
    reached: dict[int, bool] = {}
    try:
        for start in starts:
            drop(parameters)
            add(1, start, 2)
            norms = _norms(parameters)
            reached |= {key: reached.get(key) or norm > 0 for key, norm in norms.items()}
            if not norms:
                break  # the first micro-batch will say why
            add(-1, start, 1)
            add(-1, start + 1, 1)
            whole += math.hypot(*norms.values())
            gap += math.hypot(*_norms(parameters).values())
    finally:
        drop(parameters)
    is_measured = 0 < whole < math.inf and math.isfinite(gap)
    return Gradients(
        gap / whole if is_measured else 0.0,
        is_measured and all(reached.values()),
        max(operations.precision, operations.precision_of_backward),
    )


def _norms(parameters: list[nn.Parameter]) -> dict[int, float]:
    def norm(gradient: torch.Tensor) -> float:
        values = gradient.coalesce().values() if gradient.is_sparse else gradient
        wide = torch.promote_types(values.dtype, torch.float32)
        return float(torch.linalg.vector_norm(values, dtype=wide))

    return {id(each): norm(each.grad) for each in parameters if each.grad is not None}


class _Operations(TorchFunctionMode):  # type: ignore[misc]
    """Sees each of PyTorch's operations, and notes the coarsest number format among the results."""

    def __init__(self, *, skip_autocast: bool) -> None:
        super().__init__()
        accelerator = torch.accelerator.current_accelerator()
        devices = ["cpu", accelerator.type] if accelerator else ["cpu"]
        self._devices = devices if skip_autocast else []
        self.precision, self.has_skipped_autocast = 0.0, False
        self.precision_of_backward = 0.0

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        with ExitStack() as stack:
            for device in filter(torch.is_autocast_enabled, self._devices):
                if not torch.is_grad_enabled():
                    # A checkpoint runs this again in the backward pass, and then with autocast.
                    self.precision_of_backward = torch.finfo(torch.get_autocast_dtype(device)).eps
                stack.enter_context(torch.autocast(device, enabled=False))
                self.has_skipped_autocast = True
            result = function(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor) and result.is_floating_point():
            # A GPU may multiply float32 as TF32, which has the precision of float16.
            may_be_tf32 = result.dtype is torch.float32 and not result.is_cpu
            step = torch.finfo(torch.half if may_be_tf32 else result.dtype).eps
            self.precision = max(self.precision, min(step, _MOST_ROUNDING))
        return result
