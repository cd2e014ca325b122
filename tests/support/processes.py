"""Running programs and Python snippets in a process of their own."""

import functools
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*command, env=None, returncode=0, **options):
    """Run a command, with `env` added to ours. `returncode=None` accepts any exit."""
    done = subprocess.run(
        [str(part) for part in command],
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        text=True,
        errors="replace",
        **options,
    )
    assert returncode in (None, done.returncode), (
        f"exit {done.returncode}: {done.args}\n{done.stdout}\n{done.stderr}"
    )
    return done


def run_python(source, *arguments, **options):
    return run(sys.executable, "-c", textwrap.dedent(source), *arguments, **options)


def body_of(test, arguments):
    """Source and its arguments, which run a test's body. Those arrive as JSON, paths as text."""
    source = """
        import inspect, json, runpy, sys
        tests, file, name, arguments = sys.argv[1:]
        sys.path.insert(0, tests)
        body = inspect.unwrap(runpy.run_path(file)[name])  # unnamed, 3.14t collects it as it runs
        body(**json.loads(arguments))
    """
    file = test.__code__.co_filename
    return source, ROOT / "tests", file, test.__name__, json.dumps(arguments, default=str)


def own_process(test):
    """Run a test's body in a fresh interpreter."""

    @functools.wraps(test)
    def launch(**arguments):
        run_python(*body_of(test, arguments))

    return launch
