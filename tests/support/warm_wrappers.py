"""`enforce run` and `enforce sweep` without their start-up, which is most of what a test costs.

A server imports enforce and reads its rules once. Each wrapper is then a fork of the server. It has
the streams, folder and environment of a small client, which passes SIGTERM on and ends as the
wrapper does. This is only for the quick tests: under --all, every test has the real command.
"""

import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from support.jobs import ENFORCE, Jobs

_CLIENT = """
import _signal as signal, _socket as socket, marshal, os, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
server.connect(sys.argv[1])
streams = b"".join(each.to_bytes(4, sys.byteorder) for each in (0, 1, 2))
request = os.getcwd(), os.umask(0), dict(os.environ), sys.argv[2], sys.argv[3:]
server.sendmsg([marshal.dumps(request)], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, streams)])
wrapper = int(server.recv(16))
signal.signal(signal.SIGTERM, lambda number, _: os.kill(wrapper, number))
signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
status = int(server.recv(16))
if status < 0:
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if status != -signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    os.kill(os.getpid(), -status)
os._exit(status)
"""


@pytest.fixture(scope="session")
def warm_server():
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
            listener.bind(f"{folder}/server")
            listener.listen()
            program = Path(__file__).with_name("warm_server.py")
            server = subprocess.Popen([sys.executable, "-P", program], stdin=listener)
        yield f"{folder}/server"
        server.kill()
        server.wait()


@pytest.fixture
def real_command():
    """For a test of the wrapper's own process: its start, its signals or its place in the tree."""


@pytest.fixture
def enforce_command(request, warm_server, monkeypatch):
    """The words that stand for `enforce`. `Jobs` uses them too."""
    if request.config.getoption("--all") or "real_command" in request.fixturenames:
        return ENFORCE
    client = sys.executable, "-IS", "-c", _CLIENT, warm_server
    real = Jobs.command

    def command(jobs, *job, options=(), patch=None):
        return [*client, textwrap.dedent(patch or ""), *real(jobs, *job, options=options)[1:]]

    monkeypatch.setattr(Jobs, "command", command)
    return *client, ""
