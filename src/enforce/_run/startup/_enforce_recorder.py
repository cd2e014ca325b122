"""What each Python process of the job sets up as it starts. Every import here costs them all.

A process has files in the wrapper's working folder, whose names say who it is. `.stacks` is opened
at once, since faulthandler cannot open a file, and stays empty until a signal comes.
"""
# ruff: noqa: PTH108, PTH116, PTH118, PTH120, PTH202 (pathlib is slow to import)

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`
import _thread
import atexit
import faulthandler
import fcntl
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

FOLDER_VARIABLE = "ENFORCE_RUN_FOLDER"
PERIOD_VARIABLE = "ENFORCE_RUN_PERIOD"  # set under --hang-after: how often to look for a request
PARENT_VARIABLE = "ENFORCE_RUN_PARENT"
# Ignored by default, so it cannot hurt a process that has become another program.
STACK_SIGNAL = _signal.SIGURG
# A program that closes every descriptor must not get ours back for a file of its own.
LOWEST_DESCRIPTOR = 512

_RANK_VARIABLES = ("RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID")


def rank_in(environment: "Mapping[str, str]") -> str:
    """The global rank, or "". The launcher that is nearest to the process is believed."""
    for name in _RANK_VARIABLES:
        # A batch script has a SLURM_PROCID too, and is no rank.
        is_set_by_launcher = name != "SLURM_PROCID" or "SLURM_STEP_ID" in environment
        if is_set_by_launcher and environment.get(name, "").isdecimal():
            return environment[name]
    return ""


def rank_in_torch() -> "int | None":
    distributed = sys.modules.get("torch.distributed")
    try:
        return distributed.get_rank() if distributed and distributed.is_initialized() else None
    except Exception:
        return None


def _quietly(step: "Callable[..., object]", *arguments: object) -> None:
    try:
        step(*arguments)
    except Exception:
        return


class Recorder:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.period = float(os.environ.get(PERIOD_VARIABLE, 0))
        self.main_thread = _thread.get_ident()
        self.is_copy_of_rank = False
        self._rank = rank_in(os.environ)
        self._attempt = os.environ.get("TORCHELASTIC_RESTART_COUNT", "")
        self._has_failed = False
        self._is_answering = False
        self._failures: "dict[str, Any]" = {}  # noqa: UP037 (3.6 evaluates it)

    def start(self) -> None:
        self._find_role()
        self._open()
        if not faulthandler.is_enabled():
            # The thread that crashed is the one that matters, and the only one that holds still.
            faulthandler.enable(self._descriptor, all_threads=False)
        for number, chain in ((STACK_SIGNAL, False), (_signal.SIGTERM, True)):
            if _signal.getsignal(number) == _signal.SIG_DFL:
                faulthandler.register(number, self._descriptor, chain=chain)
        self._next_hook, sys.excepthook = sys.excepthook, self._on_exception
        atexit.register(_quietly, self._on_exit)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: _quietly(self._on_fork))
        if self.period:
            sys.meta_path.insert(0, self)
            if self._role == "rank":
                self._start_answering()
            if hasattr(sys.stdout, "reconfigure"):
                # A job whose lines wait in a buffer would seem to be silent.
                sys.stdout.reconfigure(line_buffering=True)

    def _find_role(self) -> None:
        """A child inherits its parent's rank, so only a change of rank makes a new one."""
        place = "{}/{}".format(self._rank, os.environ.get("LOCAL_RANK", ""))
        me = f"{os.uname().nodename}:{os.getpid()}"
        self._parent, self._role = "", "rank" if self._rank else "main"
        if os.environ.get(PARENT_VARIABLE):
            them, their_parent, their_role, their_place = os.environ[PARENT_VARIABLE].split(",", 3)
            if them == me:  # after an exec
                self._parent, self._role = their_parent, their_role
            else:
                self._parent, self._role = them, "helper" if their_place == place else "rank"
        os.environ[PARENT_VARIABLE] = ",".join((me, self._parent, self._role, place))

    def _open(self) -> None:
        self._pid = os.getpid()
        self._me = f"{os.uname().nodename}:{self._pid}"
        attempt = self._attempt if self._attempt.isdecimal() else ""
        facts = (self._me, self._parent, self._role, self._rank, attempt, f"{time.time():.3f}")
        self.stem = os.path.join(self.folder, ",".join(facts))
        opened = os.open(self.stem + ".stacks", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        try:
            self._descriptor = fcntl.fcntl(opened, fcntl.F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR)
        finally:
            os.close(opened)

    def _on_fork(self) -> None:
        inherited, inherited_file = self._descriptor, self.stem + ".stacks"
        if not os.path.samestat(os.fstat(inherited), os.stat(inherited_file)):
            return
        self._parent, self._role = self._me, "helper"
        self.is_copy_of_rank = rank_in_torch() is not None
        self.main_thread = _thread.get_ident()
        self._open()
        # faulthandler keeps its descriptor, which now leads to the child's own file.
        os.dup2(self._descriptor, inherited, inheritable=False)
        os.close(self._descriptor)
        self._descriptor = inherited

    def _on_exception(self, *exception: "Any") -> None:
        _quietly(self._record, exception[1], exception[2])
        self._next_hook(*exception)

    def _on_exit(self) -> None:
        if os.getpid() != self._pid:
            return
        # The program may have replaced our hook. Test runners leave an exception here too, but
        # only an uncaught one has come up through the main module.
        trace = getattr(sys, "last_traceback", None)
        if trace and trace.tb_frame.f_globals.get("__name__") in ("__main__", "runpy"):
            self._record(sys.last_value, trace)
        if not self._has_failed and not os.path.getsize(self.stem + ".stacks"):
            os.unlink(self.stem + ".stacks")

    def _record(self, exception: object, trace: object) -> None:
        now = time.time()
        # After Ctrl-C, the imports that a record needs make Python exit 1 and not by SIGINT.
        is_failure = not isinstance(exception, KeyboardInterrupt) and not hasattr(sys, "ps1")
        if is_failure and not self._has_failed:
            self._has_failed = True
            self._load("record_exception")(self, exception, trace, now)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Finds nothing. It learns that this process may become a rank, as under `mp.spawn`."""
        if name == "torch.distributed":
            _quietly(self._start_answering)

    def _start_answering(self) -> None:
        if self._is_answering:
            return
        self._is_answering = True
        answer = self._load("answer_requests")
        # The thread inherits this mask, and so never takes a signal from the program's threads.
        mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, range(1, 32))
        try:
            _thread.start_new_thread(_quietly, (answer, self))
        finally:
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)

    def _load(self, name: str) -> "Any":
        if not self._failures:
            # By its path, since our folder has left sys.path.
            path = os.path.join(os.path.dirname(__file__), "_enforce_failures.py")
            namespace = {"__name__": "_enforce_failures"}
            loader: Any = type(__spec__.loader)
            exec(loader("_enforce_failures", path).get_code(None), namespace)
            self._failures = namespace
        return self._failures[name]


def start() -> None:
    if os.environ.get(FOLDER_VARIABLE):
        _quietly(lambda: Recorder(os.environ[FOLDER_VARIABLE]).start())
