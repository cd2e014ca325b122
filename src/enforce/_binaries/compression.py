"""Unpacking only the start of compressed code."""

import sys
import zlib

from enforce._binaries.model import UnreadError
from enforce._binaries.window import CUT

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def unpacked_head(packed: bytes, method: str, most: int) -> bytes:
    decompressor = zstd.ZstdDecompressor() if method == "zstd" else zlib.decompressobj()
    try:
        return decompressor.decompress(packed, most)
    except (zlib.error, zstd.ZstdError):
        raise UnreadError(CUT) from None
