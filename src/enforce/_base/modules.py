"""Finding the modules that the program itself has imported."""

import sys
from typing import Any


def imported(name: str) -> Any:
    """The module, or None. One that a thread is still importing lacks names, and does not count."""
    module = sys.modules.get(name)
    # Importing it would be the public way to be sure, but that waits for the other thread.
    return None if getattr(getattr(module, "__spec__", None), "_initializing", False) else module
