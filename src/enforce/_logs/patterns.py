"""Named patterns from a TOML file, where each alternative stands beside a line that it matches."""

import re
import tomllib
from functools import cache


class Patterns:
    """`(?&name)` in a pattern stands for the whole of another."""

    def __init__(self, module_file: str) -> None:
        with open(f"{module_file.rpartition('/')[0]}/patterns.toml", "rb") as file:  # noqa: PTH123
            self.examples: dict[str, dict[str, str]] = tomllib.load(file)
        self.get = cache(lambda name: re.compile(self.source(name)))

    def alternatives(self, name: str) -> list[str]:
        return [
            re.sub(r"\(\?&(\w+)\)", lambda other: f"(?:{self.source(other[1])})", each)
            for each in self.examples[name].values()
        ]

    def source(self, name: str) -> str:
        return "|".join(self.alternatives(name))

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self.get(name)


PATTERNS = Patterns(__file__)
