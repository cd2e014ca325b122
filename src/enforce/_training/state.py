"""What a forward pass changes beside the gradients: buffers, and the random generators."""

import pickle
import random
import sys

import torch

from enforce._base.modules import imported


class RandomState:
    """The global generators of Python, NumPy and PyTorch, on the model's devices."""

    def __init__(self, model: torch.nn.Module) -> None:
        devices = {each.device for each in model.parameters() if not each.is_cpu}
        self._python = random.getstate()
        numpy = imported("numpy")
        self._numpy = numpy and numpy.random.get_state(legacy=False)
        self._host = torch.get_rng_state()
        self._cards = {each: torch.get_device_module(each).get_rng_state(each) for each in devices}

    def is_same_as(self, other: "RandomState") -> bool:
        return self._as_values() == other._as_values()

    def _as_values(self) -> object:
        tensors = (self._host, *self._cards.values())
        return self._python, pickle.dumps(self._numpy), [each.tolist() for each in tensors]

    def restore(self) -> None:
        random.setstate(self._python)
        if self._numpy:
            sys.modules["numpy"].random.set_state(self._numpy)
        torch.set_rng_state(self._host)
        for device, state in self._cards.items():
            torch.get_device_module(device).set_rng_state(state, device)


class _Buffers:
    """One module's own buffers, and their values."""

    def __init__(self, module: torch.nn.Module) -> None:
        self._module = module
        self._tensors = dict(module.named_buffers(recurse=False))
        self._values = {name: each.detach().clone() for name, each in self._tensors.items()}
        self._attributes = dict(vars(module))

    def overwritten(self) -> list[str]:
        return [name for name, value in self._values.items() if differ(self._tensors[name], value)]

    def replaced(self) -> list[str]:
        now = dict(self._module.named_buffers(recurse=False))
        return [name for name, tensor in self._tensors.items() if now.get(name) is not tensor]

    def added(self) -> list[str]:
        now = dict(self._module.named_buffers(recurse=False))
        return self.saved([name for name in now if name not in self._tensors])

    def saved(self, names: list[str]) -> list[str]:
        """A buffer that is made anew, and is in no checkpoint, is only a cache."""
        checkpoint = self._module.state_dict() if names else {}
        return [name for name in names if name in checkpoint]

    def restore(self) -> None:
        for name in self.overwritten():
            tensor, value = self._tensors[name], self._values[name]
            tensor.resize_as_(value).copy_(value)
        if names := self.replaced() + self.added():
            for name in names:
                setattr(self._module, name, self._tensors.get(name))
            # Such a buffer often has its length, or the like, in a plain attribute.
            vars(self._module).update(self._attributes)


def differ(first: torch.Tensor, second: torch.Tensor) -> bool:
    if first.shape != second.shape:
        return True
    first, second = first.to_dense(), second.to_dense()
    return bool(((first != second) & ((first == first) | (second == second))).any())  # NaN is NaN


class State:
    """A model's buffers and the random generators, as they were when this was made."""

    def __init__(self, model: torch.nn.Module) -> None:
        self._random = RandomState(model)
        self._buffers = {name: _Buffers(module) for name, module in model.named_modules()}

    def changed_statistics(self) -> list[str]:
        return [
            f"{module}.{name}".lstrip(".")
            for module, each in self._buffers.items()
            for name in each.overwritten() + each.saved(each.replaced()) + each.added()
        ]

    def restore(self) -> None:
        with torch.no_grad():
            for buffers in self._buffers.values():
                buffers.restore()
        self._random.restore()
