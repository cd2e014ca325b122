"""Keeping the wrapper and the job stopped together, or running together.

The wrapper cannot catch SIGSTOP, nor do anything while it is stopped, so another process does this.
"""

import signal

from enforce._run import system


class StopWatch:
    def __init__(self, wrapper: int) -> None:
        self._wrapper = wrapper
        self._were_both_stopped = self._has_stopped_the_job = False

    def look(self, job: int, has_wrapper_followed_the_job: bool) -> None:
        if not system.is_stopped(self._wrapper):
            if self._has_stopped_the_job and system.is_stopped(job):
                system.send(job, signal.SIGCONT)  # the wrapper's came before our SIGSTOP
            self._were_both_stopped = self._has_stopped_the_job = False
        elif system.is_stopped(job):
            self._were_both_stopped = True
        elif self._were_both_stopped or has_wrapper_followed_the_job:
            self._were_both_stopped = False
            system.send(self._wrapper, signal.SIGCONT)
        else:
            self._has_stopped_the_job = True
            system.send(job, signal.SIGSTOP)
