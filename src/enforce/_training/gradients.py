"""Keeping a batch's gradients apart until it has succeeded, and then having DDP reduce them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn


def drop(parameters: list[nn.Parameter]) -> None:
    for parameter in parameters:
        parameter.grad = None


@contextmanager
def kept_apart(parameters: list[nn.Parameter]) -> Iterator[None]:
    """The block starts with no gradients. If it succeeds, its own are added to the earlier ones."""
    earlier = [each.grad for each in parameters]
    drop(parameters)
    try:
        yield
    except BaseException:
        drop(parameters)
        raise
    finally:
        for parameter, gradient in zip(parameters, earlier, strict=True):
            if gradient is not None:
                new = parameter.grad
                parameter.grad = gradient if new is None else gradient.add_(new)


class _Tie(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, loss: torch.Tensor, *parameters: nn.Parameter) -> torch.Tensor:
        context.parameters = parameters
        return loss.clone()

    @staticmethod
    def backward(context: Any, _: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        return None, *map(_zero_gradient, context.parameters)


def _zero_gradient(parameter: nn.Parameter) -> torch.Tensor:
    if parameter.grad is not None and parameter.grad.is_sparse:
        return torch.zeros_like(parameter.grad)
    return parameter.new_zeros(()).expand_as(parameter)  # takes no memory


def tied(loss: torch.Tensor, parameters: list[nn.Parameter]) -> torch.Tensor:
    """`loss`, with a backward pass that adds zero to each gradient. DDP reduces what it reaches."""
    return _Tie.apply(loss, *(each for each in parameters if each.grad is not None))


class _Answer(nn.Module):  # type: ignore[misc]
    """Takes a model's place inside DDP for one call, and computes nothing."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.named_buffers = model.named_buffers  # which DDP broadcasts

    def forward(self, loss: torch.Tensor) -> torch.Tensor:
        return loss


def reduce(ddp: nn.parallel.DistributedDataParallel, tied_loss: torch.Tensor) -> None:
    """DDP does it, so that its hooks, buckets and `no_sync()` apply as in a plain step."""
    model = ddp.module
    ddp.module = _Answer(model)
    try:
        loss = ddp(tied_loss)
    finally:
        ddp.module = model
    loss.backward()
