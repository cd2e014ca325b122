"""Running the probes in processes of their own, which a bad driver may hang or crash."""

import json
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from typing import IO

from enforce._probe.facts import Facts

TIME_LIMIT = 30.0
# Where /sys and /dev are looked for.
ROOT = "/"

_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
    "from enforce._probe.worker import main; main(*sys.argv[1:])"
)


def gather(platforms: list[str], *, with_torch: bool) -> dict[str, Facts]:
    deadline = time.monotonic() + TIME_LIMIT
    with ExitStack() as stack:
        running = {}
        try:
            for platform in platforms:
                # A file, since a pipe would stay open in whatever the driver has started.
                output = stack.enter_context(tempfile.TemporaryFile())
                child = _start(platform, with_torch, output)
                stack.callback(_end, child)
                running[platform] = child, output
        except OSError as failure:
            return {platform: Facts(stopped=f"could not run ({failure})") for platform in platforms}
        return {platform: _collect(*each, deadline) for platform, each in running.items()}


def _start(platform: str, with_torch: bool, output: IO[bytes]) -> subprocess.Popen[bytes]:
    path = json.dumps(list(map(str, sys.path)))
    return subprocess.Popen(
        [sys.executable or "", "-P", "-c", _PROGRAM, path, platform, ROOT, *["torch"] * with_torch],
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.DEVNULL,
    )


def _end(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    # A process that is stuck inside the kernel's driver cannot even be killed.
    with suppress(subprocess.TimeoutExpired):
        child.wait(1)


def _collect(child: subprocess.Popen[bytes], output: IO[bytes], deadline: float) -> Facts:
    try:
        code = child.wait(max(deadline - time.monotonic(), 0))
        ending = f"crashed ({signal.strsignal(-code)})" if code < 0 else f"exited with {code}"
    except subprocess.TimeoutExpired:
        _end(child)
        ending = f"hung for over {TIME_LIMIT:g} s"
    output.seek(0)
    facts = Facts()
    for line in output:
        with suppress(ValueError, TypeError):
            facts = Facts(**json.loads(line))
    if facts.step is not None:
        facts.stopped = ending
    return facts
