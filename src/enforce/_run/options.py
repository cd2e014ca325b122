"""What the user asked of `enforce run`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from enforce._watch.plan import Injection


class Options(NamedTuple):  # attrs would add its import to the start of every job
    command: Sequence[str]
    root: Path | None
    job_id: str | None
    hang_after: float | None
    name_kernel: bool
    rule_files: Sequence[str]
    injections: "Sequence[Injection] | None" = None  # None unless its GPU calls are watched
