"""The job's environment: ours as we were given it, and variables that only the recorder reads."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from enforce import _native
from enforce._base.caller import environment_of
from enforce._run import core_dumps, system
from enforce._run.folder import Folder
from enforce._run.startup import _enforce_recorder as hook

STARTUP_FOLDER = str(Path(hook.__file__).parent)

_STACKS_LIBRARY = str(Path(_native.__file__).parent / "lib/enforce_stacks.so")
_LOAN_VARIABLE = hook.PREFIX + "LOAN"
_PYTHON = re.compile(r"python[\d.]*t?|torchrun")
_SKIPS_PYTHONPATH = re.compile(r"-[a-zA-VYZ]*[EIS][a-zA-Z]*")
# Each starts the program that follows it, and does nothing with PYTHONPATH.
_LAUNCHERS = {"srun", "mpirun", "mpiexec", "env", "nice", "nohup", "timeout", "numactl", "taskset"}


def job_environment(
    command: Sequence[str], folder: Folder | None, period: float | None, name_kernel: bool
) -> dict[str, str]:
    # Not os.environ, to which Python may have added an LC_CTYPE.
    given = environment_of(os.getpid()) or dict(os.environ)
    environment = {name: value for name, value in given.items() if not name.startswith(hook.PREFIX)}
    if _LOAN_VARIABLE in given:  # an outer wrapper's, which this process has ended
        environment.pop("PYTHONPATH", None)
        environment |= {name: os.environ[name] for name in {"PYTHONPATH"} & os.environ.keys()}
    if period and not environment.get("PYTHONUNBUFFERED"):
        # A job whose lines wait in a buffer would seem to be silent.
        environment["PYTHONUNBUFFERED"] = hook.OUR_UNBUFFERING
    if folder:
        environment |= {
            hook.STARTUP_VARIABLE: STARTUP_FOLDER,
            hook.FOLDER_VARIABLE: str(folder.working),
            hook.LIBRARY_VARIABLE: _STACKS_LIBRARY,
            hook.SEAL_VARIABLE: folder.seal,
        }
        if period:
            environment[hook.PERIOD_VARIABLE] = str(period)
        if _starts_python(command):
            path = environment.get("PYTHONPATH")
            environment[_LOAN_VARIABLE] = "unset" if path is None else "set"
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, [STARTUP_FOLDER, path]))
    if name_kernel:
        environment = core_dumps.settings(folder.own if folder else None) | environment
    return environment


def _starts_python(command: Sequence[str]) -> bool:
    """Whether the first program to look at PYTHONPATH is a Python, which takes our folder out."""
    for index, word in enumerate(command):
        name = Path(word).name
        if _PYTHON.fullmatch(name):
            options = takewhile(lambda each: each.startswith("-"), command[index + 1 :])
            return not any(map(_SKIPS_PYTHONPATH.fullmatch, options))
        program = None if name in _LAUNCHERS else shutil.which(word)
        if program:
            return _is_a_python_script(program)
    return False


def _is_a_python_script(program: str) -> bool:
    with suppress(OSError):
        line = os.fsdecode(system.first_line_of(program))
        words = line.removeprefix("#!").split() if line.startswith("#!") else []
        names_python = any(_PYTHON.fullmatch(Path(each).name) for each in words[:3])
        return names_python and not any(map(_SKIPS_PYTHONPATH.fullmatch, words[-1:]))
    return False
