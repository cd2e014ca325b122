"""A part of an open file, outside which nothing can be read."""

import os
from math import inf
from struct import Struct
from time import monotonic
from typing import Any

from enforce._binaries.model import UnreadError

CUT = "it is cut short or corrupt"
_PADDING_CHUNK = 4096


class Window:
    """Not a memory map, which would end the process if the file shrank meanwhile."""

    def __init__(self, descriptor: int, start: int, size: int, deadline: float = inf) -> None:
        self._descriptor, self._start, self._deadline = descriptor, start, deadline
        self.size = size
        self._position = 0

    def part(self, offset: int, size: int) -> "Window":
        self.require(offset, size)
        return Window(self._descriptor, self._start + offset, size, self._deadline)

    def require(self, offset: int, size: int) -> None:
        if not 0 <= offset <= offset + size <= self.size:
            raise UnreadError(CUT)

    def at(self, offset: int, size: int) -> bytes:
        self.require(offset, size)
        if monotonic() > self._deadline:
            raise TimeoutError("reading it took too long")
        data = os.pread(self._descriptor, size, self._start + offset)
        if len(data) != size:
            raise UnreadError(CUT)
        return data

    def up_to(self, size: int, offset: int = 0) -> bytes:
        return self.at(offset, min(size, self.size - offset))

    def unpack(self, layout: Struct, offset: int) -> tuple[Any, ...]:
        return layout.unpack(self.at(offset, layout.size))

    def after_padding(self, offset: int) -> int:
        """The place of the first byte from here on that is not zero, or else the end."""
        while offset < self.size:
            chunk = self.up_to(_PADDING_CHUNK, offset)
            rest = chunk.lstrip(b"\0")
            offset += len(chunk) - len(rest)
            if rest:
                break
        return offset

    # The rest makes it a file, for the libraries that read ELF and archives.

    def read(self, size: int) -> bytes:
        data = self.up_to(size, self._position)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def tell(self) -> int:
        return self._position
