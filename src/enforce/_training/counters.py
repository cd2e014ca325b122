"""Finding state that a forward pass keeps in a plain attribute, such as a count of steps."""

from collections.abc import Callable
from numbers import Number

import torch
from torch import nn

from enforce._training.state import State, differ


def find_counters(model: nn.Module, forward: Callable[[], object], state: State) -> list[str]:
    """The numbers that two equal passes leave different, as a cache or a last result does not."""
    modules, before = dict(model.named_modules()), _numbers(model)
    after = []
    for _ in range(2):
        with torch.compiler.set_stance("force_eager"):
            forward()
        after.append(_numbers(model))
        state.restore()
    first, second = after
    counters = [key for key in first if key in second and _changed(first[key], second[key])]
    for module, name in before.keys() & counters:
        setattr(modules[module], name, before[module, name])
    return [".".join(key).lstrip(".") for key in counters]


def _numbers(model: nn.Module) -> dict[tuple[str, str], object]:
    return {
        (path, name): value if isinstance(value, Number) else value.detach().to("cpu", copy=True)
        for path, module in model.named_modules()
        for name, value in vars(module).items()
        if isinstance(value, Number | torch.Tensor)
    }


def _changed(first: object, second: object) -> bool:
    if torch.is_tensor(first) and torch.is_tensor(second):
        return differ(first, second)
    return repr(first) != repr(second)  # NaN is NaN
