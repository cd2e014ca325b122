"""Forks a wrapper for each client of the socket that is its stdin: see warm_wrappers.py."""

import gc
import importlib
import marshal
import os
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from enforce._base import caller
from enforce._diagnose.diagnosis import diagnose
from enforce._run import companion, environment, hangs, wrapper
from enforce._watch.functions import find_function
from enforce.cli._main import main

_IMPORTED_LATE = ("cli._run", "cli._sweep", "cli._triage", "_watch.summary", "_run.process_tree")


def _serve():
    for name in _IMPORTED_LATE:
        importlib.import_module(f"enforce.{name}")
    diagnose([str(Path(__file__).parents[1] / "promises/triage_format_1")])
    find_function("cudaMalloc")
    # No test's result turns on these waits, and each failed job would sit through them.
    wrapper._LEAST_STRAGGLER_SECONDS = hangs._ANSWER_SECONDS = 0
    companion._TICK_SECONDS = 0.01
    gc.freeze()
    listener = socket.socket(fileno=0)
    while True:
        with listener.accept()[0] as client:
            if not os.fork():
                listener.detach()
                _attend(client)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _attend(client):
    try:
        if not (pid := os.fork()):
            _be_a_wrapper(client)
        client.send(b"%d" % pid)
        client.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def _be_a_wrapper(client):
    status = 1
    try:
        request, streams, _, _ = socket.recv_fds(client, 2**18, 3)
        client.close()
        folder, umask, variables, patch, arguments = marshal.loads(request)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        sys.stdout, sys.stderr = (os.fdopen(n, "w", 1, errors="backslashreplace") for n in (1, 2))
        os.chdir(folder)
        os.umask(umask)
        os.environ.clear()
        os.environ.update(variables)
        # /proc still shows the server's.
        environment.environment_of = caller.environment_of = lambda pid: variables
        exec(patch, {})
        status = main(arguments)
    except SystemExit as ending:
        status = ending.code
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


if __name__ == "__main__":
    _serve()
