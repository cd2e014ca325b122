"""How a front says what it needs from a vendor's headers."""

import sys
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from attrs import field, frozen

WHEELS = Path(sysconfig.get_path("purelib")) / "nvidia"
# tools/setup-simulator-tests puts them here, since they cannot be installed beside CUDA 13's.
WHEELS_OF_CUDA_12 = Path(sys.prefix) / "cuda-12/nvidia"


def cuda_releases() -> dict[str, list[Path]]:
    return {
        "v12": sorted(WHEELS_OF_CUDA_12.glob("*/include")),
        "v13": sorted(WHEELS.glob("*/include")),
    }


@frozen(kw_only=True)
class Api:
    """Constants need no list: those that the front's sources name are taken from the headers."""

    # The include folders of each release. What differs goes in a namespace of the release's name.
    releases: Mapping[str, Sequence[Path]] = field(factory=cuda_releases)
    headers: Sequence[str]
    # Headers that cannot be compiled here, and are only searched for functions.
    other_headers: Sequence[str] = ()
    flags: Sequence[str] = ()
    # Each of these flags makes the headers declare more functions.
    variants: Sequence[str] = ()
    # The functions are those that return this type, and whose names match.
    status_type: str
    function_names: str
    # The fields that the front uses, between spaces. `a.b` becomes `a_b`, and the rest padding.
    structures: Mapping[str, str] = field(factory=dict)
    # The vendor's text for a status. With it, the front gets `kStatuses`.
    describe: Callable[[int], str] | None = None
    # Gives any further declarations.
    more: Callable[[], str] | None = None
