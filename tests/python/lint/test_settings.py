"""Choosing rules and checks, on the command line and in the project's file."""

import re
from pathlib import Path

import pytest

from support.processes import ROOT

SOURCE = {"src/a.cu": "void f() { cudaSetDevice(0); k<<<1, 1>>>(); cudaFree(p); }"}
CALL, LAUNCH, CLEANUP = "unchecked-call", "unchecked-launch", "unchecked-cleanup"


def rules_found(command, *options):
    return [each["rule"] for each in command.json("lint", "src", *options, code=None)["findings"]]


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        (["--select", LAUNCH], [LAUNCH]),
        (["--select", f"{LAUNCH},{CALL}"], [CALL, LAUNCH]),
        (["--ignore", "Unchecked_Launch"], [CALL, CLEANUP]),
        (["--select", LAUNCH, "--select", CALL, "--ignore", CALL], [LAUNCH]),
    ],
)
def test_rules_are_chosen_by_name(command, write, options, rules):
    write(SOURCE)
    assert rules_found(command, *options) == rules


@pytest.mark.parametrize(
    ("name", "table"), [("enforce.toml", "[lint]"), ("pyproject.toml", "\ufeff[tool.enforce.lint]")]
)
def test_the_nearest_file_with_settings_holds_and_options_go_over_it(command, write, name, table):
    write(SOURCE | {name: f'{table}\r\nignore = ["{LAUNCH}"]', "src/pyproject.toml": "not toml"})
    assert rules_found(command) == [CALL, CLEANUP]
    assert rules_found(command, "--ignore", CALL) == [CLEANUP]
    assert rules_found(command, "--select", LAUNCH) == [LAUNCH]


def test_a_file_above_the_checkout_is_not_the_projects(command, write):
    write({"enforce.toml": '[lint]\nexclude = ["*"]', "src/.git": "", **SOURCE})
    command("lint", "src/a.cu", code=1)


def test_the_manuals_settings_work(command, write, monkeypatch):
    page = (ROOT / "docs/lint.md").read_text()
    sample = re.search(r"^    \[tool.enforce.lint\]\n(    .*\n)+", page, re.MULTILINE)[0]
    text = (
        "void f() { CUDA_CHECK(e); CUBLAS_CHECK(e); cudaMemset(p); cublasSgemm(h); cudaFree(q); }"
    )
    write(
        {"pyproject.toml": sample, "src/a.cu": "void f() { cuInit(0); }", "third_party/b.cu": text}
    )
    command("lint", ".", "--write-baseline", "lint.json", code=0)
    write({"src/b.cu": text.replace("cudaFree(q);", "")})
    monkeypatch.chdir("src")
    assert "+#include <enforce/enforce.h>" in command("lint", "..", "--diff", code=1)
    assert "2 safe fixes would be applied" in command.err
    command("lint", "..", "--fix", "--unsafe-fixes", code=0)
    assert "2 unsafe fixes applied, 1 in the baseline" in command.err
    assert "CUDA_CHECK(cudaMemset(p)); CUBLAS_CHECK(cublasSgemm(h));" in Path("b.cu").read_text()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('ignore = ["unchecked-lanch"]', "did you mean unchecked-launch?"),
        ('selct = ["x"]', "no key is named 'selct': did you mean select?"),
        ("exclude = 3", "exclude must be a string, or a list of strings"),
        ('check-with = { cublass = "A" }', "unknown library 'cublass'"),
        ('check-with = "A; B"', "check-with takes a name"),
        ('check-with = "ENFORCE_OR_GOTO"', "no check that lint can put in"),
        ("select = [", "it is not TOML"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(command, write, line, said):
    write({"enforce.toml": f"[lint]\n{line}", **SOURCE})
    command("lint", "src", code=2)
    assert "enforce.toml: " in command.err
    assert said in command.err


def test_a_wrong_rule_on_the_command_line_is_refused(command, write):
    write(SOURCE)
    command("lint", "src", "--select", "launches", code=2)
    assert "no rule is named 'launches'" in command.err


def test_unsafe_fixes_need_a_check(command, write):
    write(SOURCE)
    command("lint", "src", "--fix", "--unsafe-fixes", code=2)
    assert "--unsafe-fixes needs a check" in command.err


@pytest.mark.parametrize(
    ("name", "table", "right"),
    [
        ("enforce.toml", "[tool.enforce.lint]", "[lint]"),
        ("enforce.toml", "", "[lint]"),
        ("pyproject.toml", "[tool.enforce]", "[tool.enforce.lint]"),
        ("pyproject.toml", "[enforce.lint]", "[tool.enforce.lint]"),
    ],
)
def test_settings_in_the_wrong_table_are_refused(command, write, name, table, right):
    write({name: f'{table}\nignore = ["{CALL}"]', **SOURCE})
    command("lint", "src", code=2)
    assert f"{name}: the settings go under {right}" in command.err
