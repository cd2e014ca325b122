"""`enforce lint` as CI runs it: its files, output, exit codes and baseline."""

import json
import os
import re
import tomllib
from pathlib import Path

import pytest

from enforce._lint.files import CPP_SUFFIXES, is_source
from support.processes import ROOT, run, run_python

SCHEMA = "sarif-schema-2.1.0.json"
WRONG = "void f() { cudaSetDevice(0); }\n"


def write(**files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def files_found(command, *arguments):
    return [each["file"] for each in command.json("lint", *arguments, code=None)["findings"]]


def test_each_rules_examples_are_found_and_their_mends_are_not(command):
    from enforce._lint.rules import RULES

    for rule in RULES:
        for example in rule.examples:
            wrong, right = f"wrong{example.suffix}", f"right{example.suffix}"
            write(**{wrong: example.wrong, right: example.right})
            found = command.json("lint", wrong, right, code=int(rule.fails_the_run))["findings"]
            assert [(each["file"], each["rule"]) for each in found] == [(wrong, rule.name)]


def test_the_manuals_rules_are_the_ones_that_run():
    from generate_lint_rules import generated_files

    for path, text in generated_files().items():
        assert path.read_text() == text, "run tools/generate_lint_rules.py"


def test_clean_up_is_listed_last_and_columns_count_characters(command):
    write(**{"a.cu": "void f() { cudaFree(p); }", "B.CU": "", "c.cu": "\n/* é */ " + WRONG})
    assert command("lint", ".", code=1).splitlines() == [
        "c.cu:2:20: unchecked-call the status of cudaSetDevice is dropped [safe fix]",
        "a.cu:1:12: unchecked-cleanup the status of cudaFree is dropped [safe fix]",
    ]
    assert command.err == "2 findings in 3 files, 2 safe fixes for --fix.\n"
    command("lint", "a.cu", code=0)


def test_a_files_name_stays_text(command):
    write(**{"[red]\x1b[2J\n.cu": WRONG})
    assert command("lint", ".", code=1).startswith(r"[red]\x1b[2J\n.cu:1:12: ")


def test_a_checkouts_ignore_rules_hold_except_for_what_is_named(command):
    names = ["src/kept.cu", "src/gone.cu", "src/made.gen.cu", "build/made.cu", "new.cu"]
    write(**dict.fromkeys(names, WRONG), **{".gitignore": "build/\n*.gen.cu\n"})
    run("git", "init")
    run("git", "add", "src")
    Path("src/gone.cu").unlink()
    assert files_found(command, ".") == ["new.cu", "src/kept.cu"]
    assert files_found(command, "src") == ["src/kept.cu"]
    assert files_found(command, "build", "src/made.gen.cu") == ["build/made.cu", "src/made.gen.cu"]
    assert not command.err


def test_elsewhere_hidden_folders_environments_and_links_are_skipped(command):
    write(**dict.fromkeys(["a.cu", ".cache/b.cu", "env/c.cu", "env/pyvenv.cfg"], WRONG))
    Path("loop").symlink_to(".")
    Path("link.cu").symlink_to("env/c.cu")
    assert files_found(command, ".") == ["a.cu"]


@pytest.mark.parametrize("pattern", ["vendor", "./lib/vendor/", "*.cuh", "lib/*/b.cuh"])
def test_a_pattern_excludes_files_and_folders(command, pattern):
    write(**dict.fromkeys(["vendors.cu", "lib/vendor/b.cuh"], WRONG))
    assert files_found(command, ".", "lib/vendor/b.cuh", "--exclude", pattern) == ["vendors.cu"]


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("missing.cu", lambda path: None, "no such file"),
        ("pipe.cu", os.mkfifo, "not a regular file"),
        ("empty", Path.mkdir, "holds no C, C++"),
        ("notes.txt", Path.touch, "its name does not end"),
        ("large.cu", lambda path: path.write_text(" " * 4_000_001), "larger than 4 MB"),
        (
            "deep.cu",
            lambda path: path.write_text(f"void f() {'{' * 2001}cuInit(0);{'}' * 2001}"),
            "nested",
        ),
        ("wide.cu", lambda path: path.write_text(WRONG, "utf-16"), "save it as UTF-8"),
        ("old.py", lambda path: path.write_text("\nprint 'cuda'"), "line 2 is not valid Python"),
        ("bytes.py", lambda path: path.write_bytes(b"\n\n'cuda \xff'"), "cannot decode"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_the_rest_go_on(command, name, make, reason):
    write(**{"z.cu": WRONG})
    make(Path(name))
    report = command.json("lint", name, "z.cu", code=2)
    assert f"cannot read {name}: " in command.err
    assert reason in report["unread"][0]["reason"]
    assert len(report["findings"]) == 1


def test_a_folder_with_an_unread_file_never_passes(command):
    write(**{"a.cu": "\0"})
    command("lint", ".", code=2)
    write(**{"b.cu": WRONG})
    command("lint", ".", code=1)


def test_without_the_extra_it_says_what_to_install():
    hide = "import sys; sys.modules['tree_sitter'] = None; import enforce.cli._main as cli"
    done = run_python(f"{hide}; sys.exit(cli.main(['lint', '.']))", returncode=2)
    assert "pip install tree-sitter" in done.stderr


def test_a_baseline_survives_moves_and_shows_what_is_new(command, monkeypatch):
    write(**{"src/a.cu": "void f() { cudaSetDevice(0); }\nvoid g() { cuInit(0); }"})
    command("lint", "src", "--write-baseline", "lint.json", code=0)
    moved = "\nvoid renamed() {\n  cuInit( 0 );\n}\n\nvoid f() { cudaSetDevice(0); }"
    write(**{"src/a.cu": moved})
    assert command("lint", ".", "--baseline", "lint.json", code=0) == ""
    assert "2 in the baseline" in command.err

    write(**{"src/a.cu": "void added() { cudaSetDevice(0); }" + moved})
    monkeypatch.chdir("src")
    shown = command("lint", "a.cu", "--baseline", "../lint.json", code=1)
    assert shown == "a.cu:1:16: unchecked-call the status of cudaSetDevice is dropped [safe fix]\n"
    command("lint", "a.cu", "--baseline", "../lint.json", "--fix", code=0)
    assert Path("a.cu").read_text().endswith("ENFORCE_OR_LOG(cuda, cudaSetDevice(0)); }" + moved)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (WRONG, "not JSON"),
        ("[]", "not what --write-baseline writes"),
        ('{"format": 1, "findings": []}', "not what --write-baseline writes"),
        ('{"format": 2}', "cannot read format 2"),
    ],
)
def test_what_is_no_baseline_is_neither_used_nor_replaced(command, text, reason):
    write(**{"a.cu": WRONG, "other": text})
    for flag in ("--baseline", "--write-baseline"):
        command("lint", "a.cu", flag, "other", code=2)
        assert reason in command.err
    assert Path("other").read_text() == text


def test_a_baseline_knows_a_call_that_has_come_under_another_unchecked_rule(command):
    write(**{"a.cu": "void f() { cudaSetDevice(0); settle(); }"})
    command("lint", ".", "--write-baseline", "lint.json", code=0)
    write(**{"b.cu": "void settle() { CHECK(cudaGetLastError()); }"})
    assert "unchecked-until-later" in command("lint", ".", code=0)
    assert command("lint", ".", "--baseline", "lint.json", code=0) == ""


def test_a_mistyped_path_does_not_empty_the_baseline(command):
    write(**{"a.cu": WRONG})
    command("lint", "a.cu", "--write-baseline", "lint.json", code=0)
    command("lint", "b.cu", "--write-baseline", "lint.json", code=2)
    command("lint", "a.cu", "--baseline", "lint.json", code=0)


def test_the_sarif_is_valid(command):
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads(Path(__file__).with_name("sarif_schema").joinpath(SCHEMA).read_bytes())
    write(**{"my src/a#.cu": WRONG + "void g() { cudaFree(p); }", "b.cu": "\0"})
    report = json.loads(command("lint", Path.cwd(), "--sarif", code=1))
    jsonschema.validate(report, schema)

    (only,) = report["runs"]
    assert [each["level"] for each in only["results"]] == ["error", "note"]
    for result in only["results"]:
        assert only["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert only["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20src/a%23.cu"},
        "region": {"startLine": 1, "startColumn": 12},
    }
    assert not only["invocations"][0]["executionSuccessful"]


def test_the_pre_commit_hook_takes_the_same_files_and_packages():
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    assert json.loads(hook["additional_dependencies"]) == extras["lint"]
    for suffix in [*CPP_SUFFIXES, ".CU", ".py", ".pyc", ".txt"]:
        assert bool(re.search(hook["files"].strip("'"), f"a{suffix}")) == is_source(
            Path(f"a{suffix}")
        )
