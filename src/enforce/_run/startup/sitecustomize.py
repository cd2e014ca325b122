"""Python imports this at start-up, because `enforce run` puts its folder on PYTHONPATH.

The folder runs in whichever Python the job uses. So it needs only the standard library of 3.6,
and this file must also be harmless in Python 2.
"""
# ruff: noqa: PTH120 (pathlib is slow to import)
# mypy: ignore-errors

import os
import sys


def _start():
    folder = os.path.dirname(__file__)
    recorder = None
    try:
        if sys.version_info >= (3, 6) and "_enforce_recorder" not in sys.modules:
            import _enforce_recorder as recorder
    except Exception:
        pass
    sys.path[:] = [each for each in sys.path if each != folder]
    this = sys.modules.pop("sitecustomize")
    try:
        # The one that we hide. If there is none, `site` expects this very ImportError.
        import sitecustomize  # noqa: F401
    finally:
        # Last, so that the user's hooks and handlers are there to be kept.
        if recorder:
            recorder.start()
        del this  # Python 2 empties a module that nothing holds


_start()
