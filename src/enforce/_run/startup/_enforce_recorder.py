"""What each Python process of the job sets up as it starts. Every import here costs them all.

It sets no hook that the program could find, and keeps no file open. A process has files in the
wrapper's working folder, whose names say who it is.
"""
# ruff: noqa: PTH108, PTH118, PTH120 (pathlib is slow to import)

import _imp
import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`
import _thread
import atexit
import faulthandler
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

PREFIX = "ENFORCE_RUN_"
STARTUP_VARIABLE = PREFIX + "STARTUP"  # this file's folder
FOLDER_VARIABLE = PREFIX + "FOLDER"
LIBRARY_VARIABLE = PREFIX + "LIBRARY"  # cpp/run/stacks.c
SEAL_VARIABLE = PREFIX + "SEAL"
PERIOD_VARIABLE = PREFIX + "PERIOD"  # set under --hang-after: how often to look for a request
PARENT_VARIABLE = PREFIX + "PARENT"
OUR_UNBUFFERING = "enforce"  # as the value of PYTHONUNBUFFERED
# Ignored by default, so it cannot hurt a process that has become another program.
STACK_SIGNAL = _signal.SIGURG

_BORROWED_SIGNAL = _signal.SIGRTMAX - 3  # as in stacks.c
_RANK_VARIABLES = ("RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID")
_SPAWNED = "_enforce_spawned"

_started: "list[bool]" = []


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


def is_ray_worker() -> bool:
    return "".join(getattr(sys, "argv", [])[:1]).endswith("/ray/_private/workers/default_worker.py")


def calls_ray_task(file: str, function: str) -> bool:
    """Whether this is a frame from which Ray calls an actor's method, on whichever thread."""
    return "/ray/" in file and function in ("actor_method_executor", "_resume_span")


def meeting_place_in(environment: "Mapping[str, str]") -> str:
    """Where the ranks of a PyTorch job find each other, or ""."""
    address, port = environment.get("MASTER_ADDR"), environment.get("MASTER_PORT")
    return f"{address}:{port}" if address and port and rank_in(environment) else ""


def sealed(data: bytes, seal: str, when: float) -> bytes:
    """Enciphers, or deciphers. The seal is never stored, so a killed job's files tell nothing."""
    from hashlib import shake_256

    stream = shake_256(f"{seal} {when!r}".encode()).digest(len(data))
    mixed = int.from_bytes(data, "little") ^ int.from_bytes(stream, "little")
    return mixed.to_bytes(len(data), "little")


def _quietly(step: "Callable[..., object]", *arguments: object) -> None:
    try:
        step(*arguments)
    except Exception:
        return


def _touch(path: str) -> None:
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))


def _have_signals_write_stacks(library: str) -> None:
    if _signal.getsignal(_BORROWED_SIGNAL) != _signal.SIG_DFL:
        return
    # The thread that gets the signal is the one that matters, and the only one that holds still.
    faulthandler.register(_BORROWED_SIGNAL, 2, all_threads=False)
    try:
        # As an extension, since ctypes would add several modules and milliseconds to each start.
        _imp.create_dynamic(type(__spec__)("enforce_stacks", None, origin=library))
    except SystemError:  # it has run, and made no module
        return
    except Exception:  # as on another kind of processor
        faulthandler.unregister(_BORROWED_SIGNAL)


class Recorder:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.seal = os.environ[SEAL_VARIABLE]
        self.period = float(os.environ.get(PERIOD_VARIABLE, 0))
        self.main_thread = _thread.get_ident()
        self.is_copy_of_rank = False
        self.rank = rank_in(os.environ)
        self._attempt = os.environ.get("TORCHELASTIC_RESTART_COUNT", "")
        self._first_path = list(sys.path)
        self._is_answering = False
        # By `multiprocessing`. Before Python 3.8 there is no `argv` yet.
        self._is_spawned = getattr(sys, "argv", [])[1:] == ["--multiprocessing-fork"]
        self._loaded: "dict[str, Any]" = {}  # noqa: UP037 (3.6 evaluates it)

    def start(self) -> None:
        if os.environ.get("PYTHONUNBUFFERED") == OUR_UNBUFFERING:
            # Whole lines, so that one process's line is not cut by another's.
            for stream in (sys.stdout, sys.stderr):
                if hasattr(stream, "reconfigure"):
                    stream.reconfigure(line_buffering=True, write_through=False)
        self._find_role()
        self._announce()
        atexit.register(_quietly, self._on_exit)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: _quietly(self._on_fork))
        _quietly(_have_signals_write_stacks, os.environ[LIBRARY_VARIABLE])
        if self.period:
            sys.meta_path.insert(0, self)
            if self._role == "rank":
                self._start_answering()
        if self._is_spawned:
            self._in_background(self.load("look_for_rank", _SPAWNED))
        place = meeting_place_in(os.environ)
        if place and self._role == "rank":
            _touch(os.path.join(self.folder, f"{os.fsencode(place).hex()},{self.rank}.meeting"))

    def _find_role(self) -> None:
        """A child inherits its parent's rank, so only a change of rank makes a new one."""
        place = "{}/{}".format(self.rank, os.environ.get("LOCAL_RANK", ""))
        me = f"{os.uname().nodename}:{os.getpid()}"
        self._parent, self._role = "", "rank" if self.rank else "main"
        if os.environ.get(PARENT_VARIABLE):
            them, their_parent, their_role, their_place = os.environ[PARENT_VARIABLE].split(",", 3)
            if them == me:  # after an exec
                self._parent, self._role = their_parent, their_role
            else:
                self._parent, self._role = them, "helper" if their_place == place else "rank"
        os.environ[PARENT_VARIABLE] = ",".join((me, self._parent, self._role, place))

    def _announce(self) -> None:
        self._pid = os.getpid()
        self._me = f"{os.uname().nodename}:{self._pid}"
        attempt = self._attempt if self._attempt.isdecimal() else ""
        facts = (self._me, self._parent, self._role, self.rank, attempt, f"{time.time():.3f}")
        self.stem = os.path.join(self.folder, ",".join(facts))
        _touch(self.stem + ".started")

    def _on_fork(self) -> None:
        self._parent, self._role, self._is_spawned = self._me, "helper", False
        self.is_copy_of_rank = rank_in_torch() is not None
        self.main_thread = _thread.get_ident()
        self._announce()

    def _on_exit(self) -> None:
        now = time.time()
        if os.getpid() != self._pid:
            return
        # The program's own folder may have a module with the name of one that we need.
        path, sys.path = sys.path, self._first_path
        try:
            if _has_died_of_an_exception():
                self.load("record_exception")(self, sys.last_value, sys.last_traceback, now)
            elif self._is_spawned:
                self.load("record_caught_exception", _SPAWNED)(self)
        finally:
            sys.path = path
        evidence = (os.path.join(self.folder, self._me + ".stacks"), self.stem + ".exception")
        if not any(map(os.path.exists, evidence)):
            os.unlink(self.stem + ".started")
            if self._is_spawned:
                os.unlink(self.stem + ".rank")

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Finds nothing. It learns that this process may become a rank, or run Ray's tasks."""
        if name == "torch.distributed" or (name == "ray" and is_ray_worker()):
            _quietly(self._start_answering)

    def _start_answering(self) -> None:
        if self._is_answering:
            return
        self._is_answering = True
        self._in_background(self.load("answer_requests"))

    def _in_background(self, work: "Callable[[Recorder], None]") -> None:
        # The thread inherits this mask, and so never takes a signal from the program's threads.
        mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, range(1, 32))
        try:
            _thread.start_new_thread(_quietly, (work, self))
        finally:
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)

    def load(self, name: str, module: str = "_enforce_failures") -> "Any":
        if module not in self._loaded:
            # By its path, since our folder has left sys.path.
            path = os.path.join(os.path.dirname(__file__), module + ".py")
            namespace = {"__name__": module}
            loader: Any = type(__spec__.loader)
            exec(loader(module, path).get_code(None), namespace)
            self._loaded[module] = namespace
        return self._loaded[module][name]


def _has_died_of_an_exception() -> bool:
    trace = getattr(sys, "last_traceback", None)
    # Test runners leave an exception here too, but only an uncaught one came through __main__.
    is_uncaught = trace and trace.tb_frame.f_globals.get("__name__") in ("__main__", "runpy")
    # After Ctrl-C, the imports that a record needs make Python exit 1 and not by SIGINT.
    return bool(
        is_uncaught
        and not isinstance(sys.last_value, KeyboardInterrupt)
        and not hasattr(sys, "ps1")
    )


def start() -> None:
    """Both enforce_run.pth and sitecustomize may call it."""
    if os.environ.get(FOLDER_VARIABLE) and not _started:
        _started.append(True)
        _quietly(lambda: Recorder(os.environ[FOLDER_VARIABLE]).start())
