"""Finding a loss that divides by something that it counts in the micro-batch, such as its tokens.

Multiplied by the number of samples, such a loss adds up for as long as every sample has the same
count. So a trial on other samples proves nothing, but the division itself can be seen.
"""

import inspect
import math
from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

_DIVISOR_AT = {
    **dict.fromkeys(("div", "div_", "divide", "true_divide", "__truediv__", "__itruediv__"), 1),
    **dict.fromkeys(("reciprocal", "__rdiv__", "__rtruediv__"), 0),
}
_EXTRACTIONS = ("item", "__int__", "__float__")
_WEIGHING_LOSSES = (functional.cross_entropy, functional.nll_loss)
_SAME = 0.02  # as a share: more than rounding, and far less than a second sample adds


def divides_by_a_count(loss_of: Callable[[slice], torch.Tensor], start: int) -> bool:
    """Whether two samples together have a divisor that neither has alone. It adds to gradients."""
    together, *apart = (
        _divisors(loss_of, slice(start + first, start + last))
        for first, last in ((0, 2), (0, 1), (1, 2))
    )
    alone = apart[0] + apart[1]
    return any(
        not any(math.isclose(one, each, rel_tol=_SAME) for each in alone) for one in together
    )


def _divisors(loss_of: Callable[[slice], torch.Tensor], rows: slice) -> list[float]:
    with _Divisions() as divisions:
        share = loss_of(rows)
    if share.requires_grad:
        with torch.autocast(share.device.type, enabled=False):
            share.backward()
    return [each for each in divisions.reached if math.isfinite(each)]


class _Divisions(TorchFunctionMode):  # type: ignore[misc]
    """Notes the divisors that come from data, and that the backward pass reaches."""

    def __init__(self) -> None:
        super().__init__()
        self.reached: list[float] = []
        self._has_selected = False  # by a mask, after which a shape depends on the data
        self._numbers: set[float] = set()  # that were taken out of tensors
        # By id, the tensors with no gradient that come of a division, as `mask / mask.sum()` does.
        self._quotients: dict[int, tuple[torch.Tensor, set[float]]] = {}

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = function(*args, **(kwargs or {}))
        if getattr(function, "__name__", "") in _EXTRACTIONS:
            self._numbers.add(result)
        elif isinstance(result, torch.Tensor):
            self._note(function, args, kwargs or {}, result)
        return result

    def _note(self, function: Any, args: Any, kwargs: Any, result: torch.Tensor) -> None:
        self._has_selected |= result.requires_grad and _selects(function, args)
        earlier = (self._quotients[id(each)][1] for each in args if id(each) in self._quotients)
        divisors = set[float]().union(*earlier)
        if (divisor := self._divisor(function, args, kwargs, result)) is not None:
            divisors.add(divisor)
        if divisors and result.requires_grad:
            result.register_hook(lambda _: self.reached.extend(divisors))
        elif divisors:
            self._quotients[id(result)] = result, divisors

    def _divisor(self, function: Any, args: Any, kwargs: Any, result: torch.Tensor) -> float | None:
        name = getattr(function, "__name__", "")
        if name in _DIVISOR_AT and len(args) > _DIVISOR_AT[name]:
            divisor = args[_DIVISOR_AT[name]]
            if isinstance(divisor, torch.Tensor):
                return None if divisor.dim() else float(divisor.detach().abs())
            return float(abs(divisor)) if divisor in self._numbers else None
        if result.dim():
            return None
        if function in _WEIGHING_LOSSES:
            given = inspect.signature(function).bind(*args, **kwargs)
            given.apply_defaults()
            if not given.arguments["target"].is_floating_point():  # classes, not probabilities
                return _total_weight(**given.arguments)
        is_mean = name == "mean" or kwargs.get("reduction") == "mean"
        return float(args[0].numel()) if is_mean and args and self._has_selected else None


def _selects(function: Any, args: Any) -> bool:
    if getattr(function, "__name__", "") not in ("__getitem__", "masked_select") or len(args) < 2:
        return False
    indexes = args[1] if isinstance(args[1], tuple) else args[1:]
    return any(isinstance(each, torch.Tensor) and each.dtype is torch.bool for each in indexes)


def _total_weight(
    target: torch.Tensor, weight: torch.Tensor | None, ignore_index: int, reduction: str, **_: Any
) -> float | None:
    if reduction != "mean":
        return None
    counted = target[target != ignore_index].long()
    return float(counted.numel() if weight is None else weight[counted].sum())
