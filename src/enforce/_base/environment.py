"""The switches that are read from the environment, once, on import."""

import os
import warnings


def _switch(name: str) -> bool:
    value = os.environ.get(name, "")
    word = value.strip().lower()
    if word in ("1", "true", "yes", "on"):
        return True
    if word not in ("", "0", "false", "no", "off"):
        warnings.warn(f"{name}={value!r} is ignored: use 1 or 0", RuntimeWarning, stacklevel=2)
    return False


SYNC = _switch("ENFORCE_SYNC")
