"""Running jobs under `enforce run`, and reading what it leaves."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

from support.processes import run

ENFORCE = (str(Path(sys.executable).with_name("enforce")),)
PATIENCE = 120
# A patch for the wrapper: silence counts from the start, and a busy machine is slow to start.
ONCE_READY = """
    import os
    from enforce._run.hangs import HangWatch
    is_silent = HangWatch._is_silent
    HangWatch._is_silent = lambda self: os.path.exists("ready") and is_silent(self)
"""


def python(source, *arguments):
    return (sys.executable, "-c", textwrap.dedent(source), *arguments)


def shell(script):
    return ("sh", "-c", textwrap.dedent(script))


def own_output(printed):
    """What the job printed, less the wrapper's verdict."""
    return printed.partition("enforce: the job ")[0]


def wait_until(is_done):
    deadline = time.monotonic() + PATIENCE
    while not (result := is_done()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def reserved_port():
    """A server may listen on it, but the system gives it to no other test's socket."""
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None


def is_alive(pid):
    return state_of(pid) not in (None, "Z")


def program_of(pid):
    try:
        return Path(f"/proc/{pid}/comm").read_text().strip()
    except (FileNotFoundError, ProcessLookupError):
        return None


def children_of(pid):
    return [int(each) for each in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


class Jobs:
    """Wrappers that share a report folder. Leaving the block ends any that still run."""

    def __init__(self, folder):
        self.folder = folder
        self.report = folder / "report"
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for wrapper in self._started:
            if wrapper.poll() is None:
                wrapper.terminate()
                wrapper.send_signal(signal.SIGCONT)
            try:
                wrapper.wait(PATIENCE)
            finally:
                wrapper.kill()
                for stream in filter(None, (wrapper.stdin, wrapper.stdout, wrapper.stderr)):
                    stream.close()

    def command(self, *job, options=(), patch=None):
        """`patch` is Python that runs in the wrapper first."""
        enforce = ENFORCE
        if patch:
            main = "from enforce.cli._main import main\nraise SystemExit(main())"
            enforce = python(f"{textwrap.dedent(patch)}\n{main}")
        return [
            str(each) for each in (*enforce, "run", "--report", self.report, *options, "--", *job)
        ]

    def run(self, *job, options=(), patch=None, **more):
        command = self.command(*job, options=options, patch=patch)
        return run(*command, **{"cwd": self.folder, "timeout": 4 * PATIENCE} | more)

    def start(self, *job, options=(), patch=None, env=None, **more):
        defaults = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        wrapper = subprocess.Popen(
            self.command(*job, options=options, patch=patch),
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            **defaults | {"cwd": self.folder, "start_new_session": True} | more,
        )
        self._started.append(wrapper)
        return wrapper

    def script(self, name, source):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"))
        return path

    @property
    def records(self):
        return [json.loads(path.read_text()) for path in sorted(self.report.glob("*/run.json"))]

    @property
    def processes(self):
        return [process for record in self.records for process in record["processes"]]

    @property
    def stored(self):
        """All the text in the report."""
        files = (path for path in self.report.rglob("*") if path.is_file())
        return "".join(path.read_text(errors="replace") for path in files)

    @property
    def verdict(self):
        return json.loads((self.report / "verdict.json").read_text())

    def root_cause(self, *keys):
        root = self.verdict["root_cause"]
        return tuple(root[key] for key in keys)
