"""Refusing a bad policy when it is made."""

import math
import operator
from datetime import timedelta
from numbers import Real
from typing import SupportsIndex

Seconds = float | timedelta


def count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if operator.index(value) < 1:
        raise ValueError(f"{name} must be at least 1, not {value!r}")
    return operator.index(value)


def seconds(name: str, value: object, *, positive: bool = False) -> float:
    given = value.total_seconds() if isinstance(value, timedelta) else value
    if isinstance(given, bool) or not isinstance(given, Real | float):
        raise TypeError(f"{name} must be a number of seconds or a timedelta, not {value!r}")
    number = float(given)
    if not math.isfinite(number) or number < 0 or (positive and number == 0):
        raise ValueError(
            f"{name} must be finite and {'above 0' if positive else 'at least 0'}, not {value!r}"
        )
    return number
