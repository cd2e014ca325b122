"""Finding out whether a loss is a sum over the samples, by trying pairs together and apart."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import attrs
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from enforce._raising.finding import error_behind

LossOf = Callable[[slice], torch.Tensor]

_MOST_PAIRS = 8
# As shares of the loss: a gap that float32 may always leave, and one that no rounding explains.
_LEAST_GAP, _MOST_ROUNDING = 1e-5, 0.05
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
class Trial:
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


def try_pairs(model: nn.Module, loss_of: LossOf, count: int, *, split_statistics: bool) -> Trial:
    """As much of the model as can be stays in training mode, where an auxiliary loss may hide."""

    def is_noisy(module: nn.Module) -> bool:
        has_buffers = any(True for _ in module.buffers(recurse=False))
        return isinstance(module, _WITH_DROPOUT) or (split_statistics and has_buffers)

    try:
        with torch.no_grad(), torch.compiler.set_stance("force_eager"):
            with _in_eval_mode(filter(is_noisy, model.modules())):
                trial = _measure_precisely(loss_of, count)
            if trial.is_random:
                with _in_eval_mode(model.modules()):
                    trial = _measure_precisely(loss_of, count)
    finally:
        torch.clear_autocast_cache()  # its copies of the weights were made with no gradient
    return trial


@contextmanager
def _in_eval_mode(modules: Iterator[nn.Module]) -> Iterator[None]:
    # Not by eval(), which a module may override to merge or freeze its weights.
    training = [each for each in modules if each.training]
    try:
        for module in training:
            module.training = False
        yield
    finally:
        for module in training:
            module.training = True


def _measure_precisely(loss_of: LossOf, count: int) -> Trial:
    """Without autocast, whose rounding would hide a small term, unless the model depends on it."""
    operations = _Operations(skip_autocast=True)
    try:
        return _measure(loss_of, count, operations)
    except Exception as exception:
        if not operations.has_skipped_autocast or error_behind(exception):
            raise
    return _measure(loss_of, count, _Operations(skip_autocast=False))


def _measure(loss_of: LossOf, count: int, operations: "_Operations") -> Trial:
    def loss(start: int, length: int) -> float:
        return float(loss_of(slice(start, start + length)))

    starts = range(0, count - 1, 2)[:_MOST_PAIRS]
    with operations:
        together = [loss(start, 2) for start in starts]
        apart = [loss(start, 1) + loss(start + 1, 1) for start in starts]
        is_random = together != [loss(start, 2) for start in starts]
    return Trial(together, apart, is_random, operations.precision)


class _Operations(TorchFunctionMode):  # type: ignore[misc]
    """Sees each of PyTorch's operations, and notes the coarsest number format among the results."""

    def __init__(self, *, skip_autocast: bool) -> None:
        super().__init__()
        accelerator = torch.accelerator.current_accelerator()
        devices = ["cpu", accelerator.type] if accelerator else ["cpu"]
        self._devices = devices if skip_autocast else []
        self.precision, self.has_skipped_autocast = 0.0, False

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        with ExitStack() as stack:
            for device in filter(torch.is_autocast_enabled, self._devices):
                stack.enter_context(torch.autocast(device, enabled=False))
                self.has_skipped_autocast = True
            result = function(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor) and result.is_floating_point():
            # A GPU may multiply float32 as TF32, which has the precision of float16.
            may_be_tf32 = result.dtype is torch.float32 and not result.is_cpu
            step = torch.finfo(torch.half if may_be_tf32 else result.dtype).eps
            self.precision = max(self.precision, min(step, _MOST_ROUNDING))
        return result
