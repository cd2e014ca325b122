"""Starts the recorder in a Python that has no enforce installed, by a loan of PYTHONPATH.

The folder runs in whichever Python the job uses. So it needs only the standard library of 3.6,
and this file must also be harmless in Python 2.
"""
# ruff: noqa: PTH119, PTH120, PTH123, UP036 (pathlib is slow to import, and Python 2 has none)
# mypy: ignore-errors

import os
import sys

_LOAN = "ENFORCE_RUN_LOAN"  # whether the user's PYTHONPATH was "set" or "unset"


def _is_torchrun_of_python_ranks():
    with open("/proc/self/cmdline", "rb") as file:
        words = [os.path.basename(each) for each in file.read().split(b"\0")]
    names = (b"torchrun", b"torch.distributed.run", b"torch.distributed.launch")
    is_torchrun = any(name in words[1:4] for name in names)
    return is_torchrun and b"--no-python" not in words and b"--no_python" not in words


def _end_the_loan(folder):
    """The program, and what it starts, find PYTHONPATH as the user set it."""
    first, _, rest = os.environ.get("PYTHONPATH", "").partition(os.pathsep)
    if _LOAN not in os.environ or first != folder or _is_torchrun_of_python_ranks():
        return
    if os.environ.pop(_LOAN) == "set" or rest:
        os.environ["PYTHONPATH"] = rest
    else:
        del os.environ["PYTHONPATH"]


def _start():
    folder = os.path.dirname(__file__)
    try:
        _end_the_loan(folder)
        if sys.version_info >= (3, 6):
            import _enforce_recorder

            _enforce_recorder.start()
    except Exception:
        pass
    sys.path[:] = [each for each in sys.path if each != folder]
    this = sys.modules.pop("sitecustomize")
    try:
        # The one that we hide. If there is none, `site` expects this very ImportError.
        import sitecustomize  # noqa: F401
    finally:
        del this  # Python 2 empties a module that nothing holds


_start()
