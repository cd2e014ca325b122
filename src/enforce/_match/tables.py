"""The package's data: its tables of words, and the parts that its patterns share."""

import json
import re
import tomllib
from functools import cache
from typing import Any

from enforce._logs.patterns import with_parts

FOLDER = __file__.rpartition("/")[0]  # pathlib is slow to import


@cache
def data(name: str) -> dict[str, Any]:
    with open(f"{FOLDER}/data/{name}", "rb") as file:  # noqa: PTH123
        return json.load(file) if name.endswith(".json") else tomllib.load(file)


def expanded(pattern: str) -> str:
    """With each `(?&name)` replaced by that part of data/parts.toml."""
    return with_parts(pattern, lambda name: expanded(data("parts.toml")[name]))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(expanded(pattern), re.IGNORECASE | re.ASCII)
