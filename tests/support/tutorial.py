"""Following docs/tutorial.md as it is written."""

import re
import shlex

from support.manual import blocks, shows
from support.processes import ROOT, run

STEPS = blocks(ROOT / "docs/tutorial.md")
FILE_NAME = re.compile(r"(?:#|//) (\w+\.\w+)\n")
SIGNS_OF_FAILURE = ("Traceback", "Root cause")


def follow_the_tutorial(folder, outputs, steps=STEPS, env=None):
    """One shell takes every step, so each gets the folder and variables that the last one left."""
    script, expected = ["set -e"], {}
    for step, (language, code) in enumerate(steps):
        if language == "sh":
            script.append(code)
        elif language == "console":
            command, _, shown = code.removeprefix("$ ").partition("\n")
            output = outputs / f"{step}.txt"
            expected[output] = shown
            negation = "! " * any(sign in shown for sign in SIGNS_OF_FAILURE)
            script.append(f"{negation}{command} >{shlex.quote(str(output))} 2>&1 || exit 1")
        else:
            script.append(f"printf %s {shlex.quote(code)} >{FILE_NAME.match(code)[1]}")
    # Unbuffered, stdout and stderr come in the order that a terminal shows.
    env = {"PYTHONUNBUFFERED": 1} | (env or {})
    done = run("sh", "-c", "\n".join(script), cwd=folder, env=env, returncode=None)
    for output, shown in expected.items():
        assert output.exists(), done.stderr
        assert shows(shown, output.read_text()), output.read_text()
    assert done.returncode == 0
