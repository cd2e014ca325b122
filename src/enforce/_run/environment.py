"""The job's environment: ours as we were given it, and what the start-up hook needs."""

import os

from enforce._run import core_dumps
from enforce._run.folder import Folder
from enforce._run.process_files import STARTUP_FOLDER
from enforce._run.startup import _enforce_recorder as hook
from enforce._run.system import environment_of


def job_environment(
    folder: Folder | None, period: float | None, name_kernel: bool
) -> dict[str, str]:
    # Not os.environ, to which Python may have added an LC_CTYPE.
    environment = environment_of(os.getpid()) or dict(os.environ)
    for name in (hook.FOLDER_VARIABLE, hook.PERIOD_VARIABLE, hook.PARENT_VARIABLE):
        environment.pop(name, None)  # an outer wrapper's
    if folder:
        paths = [STARTUP_FOLDER, environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        environment[hook.FOLDER_VARIABLE] = str(folder.working)
        if period:
            environment[hook.PERIOD_VARIABLE] = str(period)
    if name_kernel:
        environment = core_dumps.settings(folder.own if folder else None) | environment
    return environment
