"""Learning from one release of a vendor's headers, by way of the compiler."""

import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from generators.simulator.api import Api

_PROBE = Path(__file__).with_name("probe.hpp")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_ENUM = re.compile(r"\benum\b([^{};()]*)\{([^{}]*)\}\s*(\w*)")
_ENUMERATOR = re.compile(r"(?:^|,)\s*([A-Za-z_]\w*)")
_NUMBER_MACRO = re.compile(r"^#define (\w+) \(*(?:\(\w+\))?-?\d[\w ()<|+*-]*$", re.MULTILINE)


def without_comments(text: str) -> str:
    return _COMMENT.sub(" ", text)


class Headers:
    def __init__(self, api: Api, folders: Sequence[Path]) -> None:
        self._api = api
        self._folders = folders
        self._includes = "".join(f"#include <{header}>\n" for header in api.headers)

    def functions(self) -> set[str]:
        texts = [self._text, *(self._compile("-E", "-P", flag) for flag in self._api.variants)]
        texts += [without_comments(self.read(header)) for header in self._api.other_headers]
        return {name for text in texts for name in re.findall(self._opening, text)}

    def parameters(self) -> set[tuple[str, str]]:
        """Each function that the compiler sees, with its list of parameters."""
        return set(re.findall(rf"{self._opening}([^;{{}}]*)\)\s*;", self._text))

    def read(self, header: str) -> str:
        paths = [folder / header for folder in self._folders]
        return "".join(path.read_text("latin-1") for path in paths if path.exists())

    def constants(self) -> set[str]:
        """The enumerators, and the macros that are numbers."""
        enumerators = {
            name for _, body, _ in _ENUM.findall(self._text) for name in _ENUMERATOR.findall(body)
        }
        return enumerators | set(_NUMBER_MACRO.findall(self._compile("-E", "-dM")))

    def statuses(self) -> list[str]:
        names = {self._api.status_type}
        names.update(re.findall(rf"typedef[^;{{]* (\w+) {self._api.status_type};", self._text))
        for tag, body, name in _ENUM.findall(self._text):
            if names & {*tag.split(), name}:
                return _ENUMERATOR.findall(body)
        raise LookupError(f"the headers have no enum {self._api.status_type}")

    def ask(self, statements: Iterable[str]) -> list[str]:
        """The lines that these statements print. They use the macros of probe.hpp."""
        main = f'#include "{_PROBE}"\nint main() {{\n' + ";\n".join(statements) + ";\n}\n"
        with tempfile.TemporaryDirectory() as folder:
            self._compile("-o", f"{folder}/probe", source=main)
            return subprocess.check_output([f"{folder}/probe"], text=True).splitlines()

    @property
    def _opening(self) -> str:
        """Of a function's declaration, as far as its first parameter."""
        returns = rf"(?<!inline )\b{self._api.status_type}\s+(?:[A-Z_]+\s+)*"
        return rf"{returns}({self._api.function_names})\s*\("

    @cached_property
    def _text(self) -> str:
        return self._compile("-E", "-P")

    def _compile(self, *flags: str, source: str = "") -> str:
        folders = [f"-I{folder}" for folder in self._folders]
        command = ["c++", "-std=c++17", "-w", *folders, *self._api.flags, *flags, "-xc++", "-"]
        return subprocess.check_output(command, input=self._includes + source, text=True)
