"""The shell samples of docs/run.md and docs/schedulers.md. A `text` block is lines they print."""

import os
import re
import sys
from pathlib import Path

import pytest

from enforce._run import evidence, kernel_log
from enforce._run.output import transcript
from support.processes import ROOT, run

BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
SAMPLES = [
    pytest.param(*sample, id=f"{page}-{number}", marks=[pytest.mark.full] * ("--hang" in sample[0]))
    for page in ("run", "schedulers")
    for number, sample in enumerate(BLOCK.findall((ROOT / f"docs/{page}.md").read_text()))
]


@pytest.mark.parametrize(("script", "lines"), SAMPLES)
def test_a_sample_gives_a_verdict(script, lines, tmp_path):
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "TMPDIR": tmp_path}
    done = run("sh", "-c", script, env=env, cwd=tmp_path, returncode=None)

    printed = (done.stdout + done.stderr).replace(f"{tmp_path}/", "")
    assert "\nRoot cause: " in printed
    assert set(lines.splitlines()) <= set(printed.splitlines())
    assert len(list(tmp_path.glob("*/verdict.json"))) == 1


def test_the_stated_cap_covers_every_file():
    stated = re.search(r"capped at (\d+) MiB", (ROOT / "docs/run.md").read_text())[1]
    kernels = kernel_log._MOST_LINES * (kernel_log._LONGEST_TEXT + 120)
    output = transcript.HEAD_SIZE + transcript.TAIL_SIZE
    records = evidence.MOST_RECORD_BYTES + evidence.MOST_FLIGHT_BYTES

    assert output + records + kernels < int(stated) * 2**20
