"""The manual's whole programs. What follows one as text is how its output starts."""

import re
import signal

import pytest

from support.compilers import NVIDIA_HEADERS, cxx, find_tool, link_nvidia
from support.gpu import simulated
from support.processes import ROOT, run

SECTION = re.compile(
    r"^#+ (.*)\n(?:(?!^#+ )[\s\S])*?^```c\+\+\n([\s\S]*?)^```\n\n```text\n([\s\S]*?)^```",
    re.MULTILINE,
)
PAGE = (ROOT / "docs/cpp.md").read_text()
RECIPES = {title: (code, shown) for title, code, shown in SECTION.findall(PAGE)}


def needs(code):
    if "<mpi.h>" in code:
        wrapper = find_tool("mpicxx")
        headers = run(wrapper, "--showme:incdirs").stdout.split()
        return [
            *(f"-isystem{each}" for each in headers),
            *run(wrapper, "--showme:link").stdout.split(),
        ]
    return ["-fno-exceptions"] * ("-fno-exceptions" in code)


def test_every_program_is_run():
    assert len(RECIPES) == PAGE.count("```c++") > 0


# tests/simulator/test_manual.py runs the one that needs a GPU.
@pytest.mark.full
@pytest.mark.parametrize("title", [title for title in RECIPES if title != "Test a failure"])
def test_a_recipe_prints_what_the_manual_shows(title, tmp_path):
    code, shown = RECIPES[title]
    (tmp_path / "main.cpp").write_text(code)
    runtime = link_nvidia("cudart")
    cxx(*NVIDIA_HEADERS, "main.cpp", *runtime, *needs(code), "-o", "program", cwd=tmp_path)

    # One MPI process on its own, with no daemon and no network.
    alone = {"ess_singleton_isolated": 1, "btl": "self", "pml": "ob1"}
    env = {f"OMPI_MCA_{name}": value for name, value in alone.items()}
    exit_code = -signal.SIGABRT if "abort_on_failure" in code else 0
    done = run(tmp_path / "program", env=env | simulated(tmp_path), returncode=exit_code)
    assert shown in done.stdout + done.stderr
