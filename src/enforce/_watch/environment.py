"""The environment that loads the watcher into a program."""

import re
from collections.abc import Mapping
from pathlib import Path

from enforce import _native

LIBRARY = Path(_native.__file__).parent / "lib/enforce_watcher.so"


def watched_environment(folder: Path, before: Mapping[str, str]) -> dict[str, str]:
    """`folder` holds the plan, and each process that uses a GPU records in it."""
    after = dict(before)
    if not LIBRARY.exists():
        return after
    ours = str(LIBRARY)
    # LD_PRELOAD cannot quote a space, but a search path can hold one.
    if " " in ours:
        ours = LIBRARY.name
        searched = [str(LIBRARY.parent), before.get("LD_LIBRARY_PATH")]
        after["LD_LIBRARY_PATH"] = ":".join(filter(None, searched))
    # Ours comes first, to see what the program is told. An outer wrapper's gives way.
    others = re.findall("[^: ]+", before.get("LD_PRELOAD", ""))
    kept = [each for each in others if Path(each).name != LIBRARY.name]
    # AddressSanitizer refuses to start behind a preloaded library. The last option wins.
    sanitizer = ["verify_asan_link_order=0", before.get("ASAN_OPTIONS")]
    return after | {
        "LD_PRELOAD": ":".join([ours, *kept]),
        "ASAN_OPTIONS": ":".join(filter(None, sanitizer)),
        "ENFORCE_WATCH_FOLDER": str(folder),
    }
