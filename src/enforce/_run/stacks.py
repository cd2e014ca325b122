"""Stacks as faulthandler and gdb print them, and what they say of a process."""

import re
from typing import TypedDict

from enforce._run.signals import signal_name
from enforce._run.startup._enforce_recorder import calls_ray_task
from enforce._run.system import ask_debugger


class Frame(TypedDict):
    file: str | None
    line: int | None
    function: str


Stack = list[Frame]  # the innermost frame first

FATAL_SIGNALS = frozenset({"SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL"})

_HEADING = re.compile(r"^signal (\d+)$", re.MULTILINE)  # of each stack that stacks.c writes
_PYTHON_FRAME = re.compile(r'^  File "(.*)", line (\d+|\?+) in (.*)', re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})")
_GDB_FRAME = re.compile(
    r"^#\d+ +(?:0x\w+ in )?(.+?) \((?:\.\.\.)?\)(?: at (.+):(\d+)| from (.+))?$", re.MULTILINE
)
_GDB_SECONDS = 20

_LIBRARY_FILE = re.compile(
    r"/(?:site|dist)-packages/|/lib(?:64)?/python\d|^<frozen |\.so(?:\.|$)|^/usr/|^\.\./|^\./nptl/"
)
_COLLECTIVE_FILE = re.compile(
    r"/torch/distributed/(?:distributed_c10d|_functional_collectives)\.py"
)
_COLLECTIVE_FUNCTION = re.compile(r"P?MPI_[A-Z]|p?[nr]ccl[A-Z]")


def fatal_signal_in(dump: str) -> str | None:
    names = (signal_name(int(number)) for number in _HEADING.findall(dump))
    return next((name for name in names if name in FATAL_SIGNALS), None)


def last_stack_in(dump: str) -> Stack:
    return [
        Frame(
            file=_unescaped(file),
            line=int(line) if line.isdecimal() else None,
            function=_unescaped(function),
        )
        for file, line, function in _PYTHON_FRAME.findall(_HEADING.split(dump)[-1])
    ]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[0][2:], 16)), text)


def native_stack(pid: int) -> Stack:
    """The main thread's. Empty without gdb, or where a process may not trace its sibling."""
    commands = ["-ex", "set print frame-arguments presence", "-ex", "thread 1", "-ex", "bt 100"]
    printed = ask_debugger("gdb", "-p", str(pid), *commands, seconds=_GDB_SECONDS)
    # Choosing the thread prints its innermost frame once more.
    trace = "#0 " + printed.rpartition("\n#0 ")[2]
    stack = [
        Frame(file=file or library or None, line=int(line) if line else None, function=function)
        for function, file, line, library in _GDB_FRAME.findall(trace)
    ]
    # Ranks that spin in one call are each at another place inside it.
    calls = [index for index, frame in enumerate(stack) if _is_collective(frame)]
    return stack[max(calls, default=0) :]


def _is_collective(frame: Frame) -> bool:
    return bool(
        _COLLECTIVE_FILE.search(frame["file"] or "")
        or _COLLECTIVE_FUNCTION.match(frame["function"])
    )


def is_in_collective(stack: Stack) -> bool:
    return any(map(_is_collective, stack))


def runs_task(stack: Stack) -> bool:
    """Whether it is inside a Ray task or an actor's method. An idle worker is in `main_loop`."""
    callers = [(frame["file"] or "", frame["function"]) for frame in stack[1:]]
    if any(file.endswith("/multiprocessing/popen_fork.py") for file, _ in callers):
        return False  # as a task's data loader, which has a copy of its stack
    return any(calls_ray_task(*each) or _is_rays(*each, ("main_loop",)) for each in callers)


def awaits_task(stack: Stack) -> bool:
    """Whether it is in `ray.get` or `ray.wait`."""
    return any(_is_rays(each["file"] or "", each["function"], ("get", "wait")) for each in stack)


def _is_rays(file: str, function: str, functions: tuple[str, ...]) -> bool:
    return file.endswith("/ray/_private/worker.py") and function in functions


def own_line(stack: Stack) -> str | None:
    """The innermost frame that is not a library's, or else the innermost."""
    own = [frame for frame in stack if not _LIBRARY_FILE.search(frame["file"] or "")]
    for frame in own or stack:
        if frame["file"] and frame["line"]:
            return f"{frame['file']}:{frame['line']} in {frame['function']}"
        if frame["function"] != "??":
            return frame["function"]
    return None
