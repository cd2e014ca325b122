"""Every code sample in the manual is run. A `text` block after one is what it must print."""

import re
import shlex
import sys
from collections import defaultdict
from itertools import count

import pytest

import enforce
from support.compilers import NVIDIA_HEADERS, cc, cxx, in_full, link_nvidia
from support.gpu import nvcc_for_gpu, simulated
from support.manual import shows
from support.processes import ROOT, run
from support.simulator import simulate

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\S*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)

# By test_bridge.py and test_extensions.py in cpp/, python/run/test_manual.py and test_tutorial.py.
RUN_ELSEWHERE = {"extensions.md", "run.md", "schedulers.md", "tutorial.md"}

SAMPLES = defaultdict(dict)  # by language, then by page: the (code, output) pairs
for page in PAGES:
    if page.name in RUN_ELSEWHERE:
        continue
    for language, code, output in BLOCK.findall(page.read_text()):
        SAMPLES[language].setdefault(page.name, []).append((code, output))


# Their samples start PyTorch or nvcc.
COSTLY = {"recipes.md", "simulator.md", "watch.md"}


def on_each(pages):
    cases = [in_full(page) if page in COSTLY else page for page in sorted(pages)]
    return pytest.mark.parametrize("page", cases)


def joined(language, page):
    codes, outputs = zip(*SAMPLES[language][page], strict=True)
    return "\n".join(codes), "".join(outputs)


def test_no_sample_is_of_a_sort_that_nothing_runs():
    # tests/cpp/test_recipes.py runs the whole programs, which are marked "c++".
    # "{eval-rst}" is no sample: tests/test_site.py builds the reference from it.
    run_here = {"python", "c", "cpp", "cuda", "c++", "cmake", "toml", "console"}
    assert set(SAMPLES) == {*run_here, "sh", "text", "{eval-rst}"}
    assert [list(SAMPLES[each]) for each in ("text", "sh")] == [["README.md"]] * 2


def test_links_lead_somewhere():
    for page in PAGES:
        prose = BLOCK.sub("", page.read_text())
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_no_page_installs_by_a_name_that_is_not_published():
    by_name = re.compile(r"pip install[^`\n]* ['\"]?(gpu-)?enforce\b(?![/-])(?!\S* @)")
    assert [page.name for page in PAGES if by_name.search(page.read_text())] == []


@on_each(SAMPLES["python"].keys() - {"README.md"})
def test_python_samples(page, tmp_path):
    code, output = joined("python", page)
    (tmp_path / "sample.py").write_text(code)
    printed = run(sys.executable, tmp_path / "sample.py").stdout
    assert printed == output or not output


def test_the_readmes_python_gives_the_readmes_error(tmp_path):
    (tmp_path / "train.py").write_text(joined("python", "README.md")[0])
    crowded = ["--memory=16GiB", "--occupied=14GiB"]
    done = simulate(sys.executable, tmp_path / "train.py", options=crowded, returncode=1)
    assert shows("... " + joined("text", "README.md")[0], done.stderr), done.stderr


@pytest.mark.full
@pytest.mark.parametrize("page", SAMPLES["cpp"])
def test_cpp_samples(page, tmp_path):
    code, output = joined("cpp", page)
    functions = re.findall(r"^void (\w+)\((.?)", code, re.MULTILINE)
    calls = [f"{name}({'' if first == ')' else '&data, 1'});" for name, first in functions]
    main = f"int main() {{ [[maybe_unused]] void* data = nullptr; {''.join(calls)} }}"
    (tmp_path / "sample.cpp").write_text(f"{code}\n{main}")
    runtime = link_nvidia("cudart")
    cxx(*NVIDIA_HEADERS, tmp_path / "sample.cpp", *runtime, "-o", tmp_path / "sample")
    # So small a card makes the sample that retries do so.
    printed = run(tmp_path / "sample", env=simulated(tmp_path, memory=1024)).stdout
    assert re.fullmatch(".*".join(map(re.escape, output.split("..."))), printed, re.DOTALL), printed


@pytest.mark.parametrize(("code", "output"), SAMPLES["c"]["c.md"], ids=count())
def test_c_samples(code, output, tmp_path):
    (tmp_path / "main.c").write_text(code)
    cc(*NVIDIA_HEADERS, "main.c", *link_nvidia("cudart"), "-o", "main", cwd=tmp_path)
    done = run(tmp_path / "main", env=simulated(tmp_path))
    assert done.stderr + done.stdout == output


@pytest.mark.full
@pytest.mark.gpu
def test_the_kernel_sample(tmp_path):
    code, output = joined("cuda", "kernels.md")
    (tmp_path / "sample.cu").write_text(code)
    nvcc_for_gpu(tmp_path / "sample.cu", "-o", tmp_path / "sample")
    assert run(tmp_path / "sample").stdout == output


@pytest.mark.full
@pytest.mark.parametrize(
    ("page", "language", "source"),
    [
        ("cpp.md", "CXX", "#include <enforce/enforce.hpp>\nint main() { ENFORCE(1); }"),
        ("c.md", "C", "#include <enforce/enforce.h>\nint main() { ENFORCE_OR_ABORT(cuda, 0); }"),
    ],
)
def test_the_cmake_samples(page, language, source, tmp_path):
    name = f"app.{language.lower()}"
    (tmp_path / name).write_text(source)
    project = f"cmake_minimum_required(VERSION 3.18)\nproject(app {language})\n"
    project += f"add_executable(app {name})\n"
    (tmp_path / "CMakeLists.txt").write_text(project + joined("cmake", page)[0])
    run("cmake", "-B", "build", f"-Denforce_DIR={enforce.get_cmake_dir()}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    run(tmp_path / "build/app")


@pytest.mark.parametrize("page", SAMPLES["toml"])
def test_rule_samples(page, tmp_path):
    (tmp_path / "rules.toml").write_text(joined("toml", page)[0])
    (tmp_path / "job.log").write_text("step 1\n")
    run(sys.executable, "-m", "enforce", "triage", "--rules", "rules.toml", "job.log", cwd=tmp_path)


@on_each(SAMPLES["console"])
def test_console_samples(page):
    for session, _ in SAMPLES["console"][page]:
        command, _, shown = session.removeprefix("$ ").partition("\n")
        done = run(sys.executable, "-m", *shlex.split(command), cwd=ROOT, returncode=None)
        printed = done.stdout + done.stderr * ("..." in shown)
        assert shows(shown, printed), printed
