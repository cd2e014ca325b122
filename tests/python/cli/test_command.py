import os
import sys
from pathlib import Path

import pytest

import enforce
from support.processes import run
from support.terminals import Terminal


def in_terminal(*arguments, **env):
    env = {"PATH": os.environ["PATH"], "TERM": "xterm", "COLUMNS": "80"} | env
    only_these = ["env", "-i", *map("=".join, env.items())]
    with Terminal([*only_these, sys.executable, "-m", "enforce", *arguments], ".") as terminal:
        return terminal.read_all().decode()


@pytest.mark.parametrize("name", ["explain", "triage", "doctor"])
def test_help_has_an_example(command, name):
    assert f"examples:\n  enforce {name}" in command(name, "--help", code=0)


def test_no_command_is_bad_usage(command):
    command(code=2)
    assert "triage" in command.err


def test_the_script_prints_its_version_and_folders():
    script = Path(sys.executable).with_name("enforce")
    assert run(script, "--version").stdout.startswith("enforce 0.")
    assert run(script, "--include-dir").stdout == f"{enforce.get_include()}\n"
    assert Path(run(script, "--cmake-dir").stdout.strip(), "enforceConfig.cmake").exists()


def test_a_terminal_gets_colour_unless_it_is_refused_and_a_progress_bar(tmp_path):
    log = tmp_path / "job.log"
    log.write_text("CUDA out of memory [red]markup[/red] \x1b]0;title\x07\x1b[2J \x9b31m \u202e\n")
    coloured = in_terminal("triage", log)
    assert "\x1b[1;31mRoot cause" in coloured
    assert "Reading" in coloured
    assert "[red]markup[/red]" in coloured
    assert not any(code in coloured for code in ("\x1b]0", "\x1b[2J", "\x9b", "\u202e"))
    assert "\x1b[1;31m" not in in_terminal("triage", log, NO_COLOR="1")


def test_triage_does_not_wait_for_a_terminal():
    assert "name a log" in in_terminal("triage")


@pytest.mark.parametrize("name", ["triage", "lint", "doctor"])
def test_a_path_may_follow_an_option(tmp_path, name):
    (tmp_path / "first.c").write_text("int first;\n")
    printed = run(
        sys.executable, "-m", "enforce", name, "first.c", "--json", "absent.c",
        cwd=tmp_path, returncode=2,
    )  # fmt: skip
    assert "absent.c" in printed.stderr + printed.stdout
    assert "unrecognized" not in printed.stderr
