"""Telling whether a batch was changed in place, from the count that each PyTorch tensor keeps."""

from typing import Any


def versions_of(batch: Any) -> object:
    """Differs after a change to a tensor, or to those in a list, tuple or dict of tensors."""
    cls = type(batch)
    if cls is dict:
        batch = list(batch.values())
    elif cls is not list and cls is not tuple:
        return _version_of(batch)
    if not batch or not hasattr(type(batch[0]), "_version"):
        return None
    try:
        return [each._version for each in batch]
    except (AttributeError, RuntimeError):
        return list(map(_version_of, batch))


def _version_of(value: object) -> object:
    try:
        return getattr(value, "_version", None)
    except RuntimeError:  # a tensor that was made in inference mode keeps no count
        return None
