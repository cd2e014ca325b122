import re
import textwrap
from pathlib import Path

import pytest


def marks_in(text):
    return [
        (number, rule)
        for number, line in enumerate(text.split("\n"), 1)
        for rule in re.findall(r"!([a-z]+-[a-z-]+)", line)
    ]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    pytest.importorskip("tree_sitter_cuda", reason="the extra `lint` is not installed")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def expect(command, tmp_path):
    """Lints a text. Its findings must be those that its lines name, as `!rule` in a comment."""

    def check(text, name="sample.cu"):
        text = textwrap.dedent(text)
        (tmp_path / name).write_text(text)
        report = command.json("lint", name, code=None)
        wanted = marks_in(text)
        assert sorted((each["line"], each["rule"]) for each in report["findings"]) == wanted
        assert report["unread"] == report["unparsed"] == []
        return report["findings"]

    return check


@pytest.fixture
def write():
    def write_files(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(textwrap.dedent(text))

    return write_files


@pytest.fixture
def expect_of_project(command, write):
    """As `expect`, for files by their names."""

    def check(files):
        write(files)
        found = command.json("lint", ".", code=None)["findings"]
        wanted = [(name, *mark) for name in sorted(files) for mark in marks_in(files[name])]
        assert sorted((each["file"], each["line"], each["rule"]) for each in found) == wanted

    return check


@pytest.fixture
def fixed(command, tmp_path):
    """A text after `--fix`, which a second `--fix` must leave as it is."""

    def fix(text, name="sample.cu", *options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        command("lint", "--fix", name, *options, code=None)
        assert "cannot" not in command.err
        once = path.read_bytes()
        command("lint", "--fix", name, *options, code=None)
        assert path.read_bytes() == once
        return once if isinstance(text, bytes) else once.decode()

    return fix
