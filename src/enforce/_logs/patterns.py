"""Named patterns from a TOML file, where each alternative stands beside a line that it matches."""

import re
import tomllib
from collections.abc import Callable


def with_parts(pattern: str, part: Callable[[str], str]) -> str:
    """`(?&name)` in a pattern stands for the part of that name."""
    return re.sub(r"\(\?&(\w+)\)", lambda use: f"(?:{part(use[1])})", pattern)


class Patterns(dict[str, re.Pattern[str]]):
    """Each is compiled when it is first asked for."""

    def __init__(self, module_file: str) -> None:
        with open(f"{module_file.rpartition('/')[0]}/patterns.toml", "rb") as file:  # noqa: PTH123
            self.examples: dict[str, dict[str, str]] = tomllib.load(file)

    def __missing__(self, name: str) -> re.Pattern[str]:
        return self.setdefault(name, re.compile(self.source(name)))

    def alternatives(self, name: str) -> list[str]:
        return [with_parts(each, self.source) for each in self.examples[name].values()]

    def source(self, name: str) -> str:
        return "|".join(self.alternatives(name))


PATTERNS = Patterns(__file__)
