"""The installed wheels, and the libraries that each one's RECORD lists."""

import csv
import os
import re
from contextlib import suppress
from importlib import metadata
from typing import NamedTuple

from enforce._binaries.vendors import is_vendors_library

_LIBRARY = re.compile(r"\.so(?:\.\d+)*\Z")
_VENDORS = re.compile(r"(?:nvidia|rocm|cuda-toolkit|cutensor|tensorrt)\b")
_ABOUT_GPUS = re.compile(
    r"cuda|-cu\d\d|cupy|gpu|rocm|\b(?:hip|jax|jaxlib|nccl|nvidia|tensorflow|torch|triton)\b"
)


class Library(NamedTuple):
    path: str
    digest: str  # as in "sha256=...", or empty
    size: str


class Wheel(NamedTuple):
    name: str
    version: str
    libraries: list[Library]
    is_hidden: bool  # by one of the same name, earlier in `sys.path`

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def is_a_vendors(self) -> bool:
        return bool(_VENDORS.match(self.name))

    @property
    def is_about_gpus(self) -> bool:
        return bool(_ABOUT_GPUS.search(self.name)) or any(
            is_vendors_library(each.path) for each in self.libraries
        )


def installed_wheels() -> list[Wheel]:
    wheels: dict[tuple[str, str, str], Wheel] = {}
    first_folders: dict[str, str] = {}
    for distribution in metadata.distributions():
        with suppress(OSError, ValueError, KeyError, TypeError, csv.Error):  # a broken install
            fields = distribution.metadata
            name, version = re.sub(r"[-_.]+", "-", fields["Name"]).lower(), fields["Version"]
            folder = os.path.realpath(str(distribution.locate_file("")))
            lines = (distribution.read_text("RECORD") or "").splitlines()
            libraries = [
                Library(os.path.normpath(f"{folder}/{row[0]}"), row[1], row[2])
                for row in csv.reader(line for line in lines if ".so" in line)
                if len(row) == 3 and _LIBRARY.search(row[0])
            ]
            is_hidden = first_folders.setdefault(name, folder) != folder
            wheels[name, version, folder] = Wheel(name, version, libraries, is_hidden)
    return sorted(wheels.values())
