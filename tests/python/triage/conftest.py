from functools import cache

import pytest

from enforce._diagnose.logs import Logs
from enforce.cli import _main, _triage

PARSER, PLAIN_LOGS = cache(_main.build_parser), cache(Logs)


@pytest.fixture(autouse=True)
def _share_what_is_costly(monkeypatch):
    monkeypatch.setattr(_main, "build_parser", PARSER)
    monkeypatch.setattr(_triage, "Logs", lambda rules: Logs(rules) if rules else PLAIN_LOGS())


@pytest.fixture
def triage(command, tmp_path):
    """The report on one log, given as lines, text or bytes."""

    def on_content(content, *options, code=1, name="job.log"):
        text = "\n".join(content) + "\n" if isinstance(content, list) else content
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return command.json("triage", tmp_path / name, *options, code=code)

    return on_content


@pytest.fixture
def triage_folder(command, tmp_path):
    """The report on a folder, given as the lines or bytes of each file."""

    def on_files(files, code=1):
        for name, content in files.items():
            path = tmp_path / "job" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes("\n".join(content).encode() if isinstance(content, list) else content)
        return command.json("triage", tmp_path / "job", code=code)

    return on_files
