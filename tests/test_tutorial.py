"""A newcomer's way in: the README's install, and then the whole tutorial, as they are written."""

import re
import shlex

import pytest

from support.manual import blocks, shows
from support.processes import ROOT, run

QUICK_START, RUN_THE_TESTS = (
    code for language, code in blocks(ROOT / "README.md") if language == "sh"
)
FILE_NAME = re.compile(r"(?:#|//) (\w+\.\w+)\n")
SIGNS_OF_FAILURE = ("Traceback", "Root cause")


@pytest.fixture(scope="module")
def quick_start(repository):
    """What it printed. It leaves the install that the tutorial goes on with."""
    return run("sh", "-c", QUICK_START, cwd=repository).stdout


def follow_the_tutorial(clone, outputs):
    """One shell takes every step, so each gets the folder and variables that the last one left."""
    script, expected = ["set -e"], {}
    for step, (language, code) in enumerate(blocks(ROOT / "docs/tutorial.md")):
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
    done = run(
        "sh", "-c", "\n".join(script), cwd=clone, env={"PYTHONUNBUFFERED": 1}, returncode=None
    )
    for output, shown in expected.items():
        assert output.exists(), done.stderr
        assert shows(shown, output.read_text()), output.read_text()
    assert done.returncode == 0


def test_the_readmes_commands(quick_start):
    assert "Allocated" in quick_start
    # The other command is what runs this test.
    assert f"\n{RUN_THE_TESTS.strip()} " in (ROOT / ".ci/run").read_text()


@pytest.mark.usefixtures("quick_start")
def test_the_tutorial_runs_as_written(repository, tmp_path):
    follow_the_tutorial(repository, tmp_path)
    assert (repository.parent / "enforce-tutorial/report/verdict.json").exists()
