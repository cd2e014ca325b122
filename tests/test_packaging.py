"""The project as its users get it: a wheel, a git URL, a clone, a CMake package, an extension.

These tests share a file so that they share their builds. Wheels are built from the sdist.
"""

import json
import shutil
import sys
import zipfile

import pytest

import enforce
from support.compilers import cxx, find_tool
from support.manual import blocks
from support.processes import ROOT, run, run_python
from support.tutorial import follow_the_tutorial
from support.vendors import WHEELS, nvidia_header

pytestmark = [pytest.mark.full, pytest.mark.timeout(1800)]

QUICK_START, RUN_THE_TESTS = (
    code for language, code in blocks(ROOT / "README.md") if language == "sh"
)
OUR_PYTHON = f"3.{sys.version_info.minor}"
PROGRAM = """
#include <enforce/enforce.hpp>
int main() {
  try { ENFORCE_EQ(1 + 1, 3); } catch (const enforce::InvalidArgumentError&) { return 42; }
}
"""
SIMULATED_QUICK_START = ["simulate", "--memory=1G", "--", "python", ROOT / "examples/quickstart.py"]
OWN_SIMULATOR = {"ENFORCE_SIMULATOR_BUILD": ""}


class Install:
    """The environment in a folder's .venv. Calling it runs a program with nothing else on PATH."""

    def __init__(self, folder):
        self.folder, self.programs = folder, folder / ".venv/bin"
        self.alone = {"PATH": self.programs, "CC": "", "CXX": "", "PYTHONPATH": ""}

    def __call__(self, program, *arguments, env=None, **options):
        env = self.alone | (env or {})
        return run(self.programs / program, *arguments, cwd=self.folder, env=env, **options)

    @property
    def libraries(self):
        (folder,) = self.folder.glob(".venv/lib/python*/site-packages/enforce/lib")
        return folder


def install(url, folder):
    run(sys.executable, "-m", "venv", folder / ".venv")
    made = Install(folder)
    # Ours, since the pip that comes with Python 3.11 refuses a git URL that has no host.
    pip = [sys.executable, "-m", "pip", "--python", made.programs / "python"]
    env = made.alone if url.endswith(".whl") else {}  # a wheel needs no compiler
    run(*pip, "install", "--no-compile", f"gpu-enforce[cuda,lint] @ {url}", env=env)
    return made


def cmake_build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, *options)
    run("cmake", "--build", folder)


def wheel_for(release, dist):
    (wheel,) = dist.glob(f"*-cp{release.replace('.', '')}-manylinux*.whl")
    return wheel


@pytest.fixture(scope="module")
def dist(repository, tmp_path_factory):
    """What tools/build-wheels makes, and runs on the oldest glibc, in a copy of the repository."""
    find_tool("micromamba")
    copy = tmp_path_factory.mktemp("release")
    run("git", "clone", repository, copy)
    (copy / "tools").mkdir(exist_ok=True)
    shutil.copy(ROOT / "tools/try_wheel.py", copy / "tools")
    done = run(shutil.copy(ROOT / "tools/build-wheels", copy / "tools"), "3.14t", OUR_PYTHON)
    assert done.stdout.count("and glibc 2.17.") == 2
    return copy / "dist"


@pytest.fixture(scope="module")
def from_wheel(dist, tmp_path_factory):
    return install(wheel_for(OUR_PYTHON, dist).as_uri(), tmp_path_factory.mktemp("wheel") / "own")


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    return install(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("git") / "own")


@pytest.fixture(scope="module")
def from_readme(repository, from_git, tmp_path_factory):
    clone = tmp_path_factory.mktemp("readme") / "enforce"
    run("git", "clone", repository, clone)
    # The same compiler has just built these from the same sources.
    env = {"SKBUILD_CMAKE_DEFINE": f"ENFORCE_BUILT_LIBRARIES={from_git.libraries}"}
    made = Install(clone)
    made.printed = run("sh", "-c", QUICK_START, cwd=clone, env=env).stdout
    return made


@pytest.fixture(params=["wheel", "git", "readme"])
def installed(request):
    return request.getfixturevalue(f"from_{request.param}")


@pytest.mark.parametrize("release", ["3.14t", OUR_PYTHON])
def test_a_wheel_is_manylinux_and_holds_the_headers_and_the_licence(dist, release):
    wheel = wheel_for(release, dist)
    assert "manylinux_2_17_x86_64" in wheel.name
    names = set(zipfile.ZipFile(wheel).namelist())
    headers = (ROOT / "cpp").glob("include/**/*.h*")
    assert {
        "enforce/py.typed",
        *(f"enforce/{h.relative_to(ROOT / 'cpp')}" for h in headers),
    } <= names
    assert any(name.endswith("/LICENSE") for name in names)


def test_the_free_threaded_wheel_passes_the_threaded_tests(dist, tmp_path):
    channel = ["--override-channels", "--channel", "conda-forge"]
    needs = ["--prefix", tmp_path / ".venv", "python-freethreading=3.14", "pip"]
    run("micromamba", "create", "--quiet", "--yes", "--no-pyc", *channel, *needs)
    python = tmp_path / ".venv/bin/python"
    runner = ["hypothesis", "pybind11", "pytest", "pytest-timeout"]
    run(python, "-m", "pip", "install", "--no-compile", wheel_for("3.14t", dist), *runner)

    options = ["--all", "--strict-skips", f"--basetemp={tmp_path}/tests", "-pno:cacheprovider"]
    run(python, "-m", "pytest", *options, ROOT / "tests/python/test_threads.py", cwd=tmp_path)


def test_the_wheel_sees_what_the_systems_cpp_runtime_throws(from_wheel, tmp_path):
    """The handler that holds back PyTorch's watchdog reads the exception before any other does."""
    source = """
        #include <unistd.h>
        #include <exception>
        #include <thread>
        struct Fault : std::exception { const char* what() const noexcept override { _exit(42); } };
        extern "C" void start() { std::set_terminate([] { _exit(1); }); }
        extern "C" void fail() { std::thread([] { throw Fault(); }).join(); }
    """
    cxx("-shared", "-fPIC", "-xc++", "-", "-o", tmp_path / "framework.so", input=source)
    script = """if True:
        import ctypes, enforce, sys
        framework = ctypes.CDLL(sys.argv[1])
        framework.start()
        ctypes.CDLL(sys.argv[2]).delay_watchdogs_abort()
        framework.fail()
    """
    ours = from_wheel.libraries / "enforce_watchdog.so"
    from_wheel("python", "-c", script, tmp_path / "framework.so", ours, returncode=42)


def test_the_readmes_commands(from_readme):
    assert "Allocated" in from_readme.printed
    # The other command is what runs this test.
    assert f"\n{RUN_THE_TESTS.strip()} " in (ROOT / ".ci/run").read_text()


def test_a_fresh_install_runs_the_quick_start(installed):
    done = installed("python", ROOT / "examples/quickstart.py")
    assert "shrinking size" in done.stderr
    assert "Allocated" in done.stdout


def test_a_fresh_install_simulates_a_gpu(installed):
    done = installed("enforce", *SIMULATED_QUICK_START, env=OWN_SIMULATOR)
    assert done.stdout == "Allocated 768 MiB.\n"


def test_it_simulates_and_watches_from_a_folder_whose_name_has_a_space(dist, tmp_path):
    installed = install(wheel_for(OUR_PYTHON, dist).as_uri(), tmp_path / "my project")
    watched = ["run", "--watch", "--report", tmp_path / "report", "--", "enforce"]
    done = installed("enforce", *watched, *SIMULATED_QUICK_START, env=OWN_SIMULATOR)
    assert done.stdout == "Allocated 768 MiB.\n"
    assert "cuMemAlloc failed" in done.stderr


def test_a_fresh_install_explains_and_triages(installed):
    assert "cudaErrorIllegalAddress" in installed("enforce", "explain", "700").stdout
    done = installed("enforce", "triage", "--json", ROOT / "examples/job.log", returncode=1)
    assert json.loads(done.stdout)["root_cause"]["kind"] == "out_of_memory"


def test_a_fresh_install_runs_a_job_and_gives_its_verdict(installed):
    job = ["python", "-c", "raise RuntimeError('CUDA error: out of memory')"]
    installed("enforce", "run", "--report", "report", "--", *job, returncode=1)
    verdict = json.loads((installed.folder / "report/verdict.json").read_bytes())
    assert verdict["root_cause"]["kind"] == "out_of_memory"


def test_a_fresh_install_lints(installed):
    (installed.folder / "a.cu").write_text("void f() { cudaSetDevice(0); }")
    done = installed("enforce", "lint", "a.cu", returncode=1)
    assert done.stdout.startswith("a.cu:1:12: unchecked-call")


def test_cmake_finds_both_targets_in_a_fresh_install(installed, tmp_path):
    (tmp_path / "main.cpp").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        """
        cmake_minimum_required(VERSION 3.18)
        project(user CXX)
        find_package(enforce 0.3 REQUIRED)
        foreach(target enforce compiled)
          add_executable(with_${target} main.cpp)
          target_link_libraries(with_${target} enforce::${target})
        endforeach()
        """
    )
    package = installed("enforce", "--cmake-dir").stdout.strip()
    assert package.startswith(str(installed.folder))
    cmake_build(tmp_path, tmp_path / "build", f"-Denforce_DIR={package}")
    for target in ("enforce", "compiled"):
        run(tmp_path / f"build/with_{target}", returncode=42)


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_the_example_extension_builds_against_the_wheel(installed, tmp_path):
    nvidia_header("cuda_runtime_api.h")
    cmake_build(
        ROOT / "examples/extension",
        tmp_path,
        f"-DPython_EXECUTABLE={installed.folder / '.venv/bin/python'}",
        f"-Denforce_DIR={installed('enforce', '--cmake-dir').stdout.strip()}",
        f"-Dpybind11_DIR={pytest.importorskip('pybind11').get_cmake_dir()}",
        f"-DCUDAToolkit_ROOT={WHEELS / 'cu13'}",
    )
    done = installed("python", ROOT / "examples/extension/main.py", env={"PYTHONPATH": tmp_path})
    assert "A ValueError" in done.stdout
    assert "An enforce.CudaError" in done.stdout


def test_the_tutorial_runs_as_written(installed, tmp_path):
    follow_the_tutorial(installed.folder, tmp_path, env=OWN_SIMULATOR)
    assert (installed.folder.parent / "enforce-tutorial/report/verdict.json").exists()


@pytest.mark.parametrize("way", ["find_package", "add_subdirectory", "FetchContent"])
def test_cmake_projects_take_it_with_no_python(way, repository, tmp_path):
    taking = {
        "find_package": f"find_package(enforce 0.3 REQUIRED HINTS {tmp_path}/prefix)",
        "add_subdirectory": f"add_subdirectory({repository} enforce)",
        "FetchContent": "include(FetchContent)\n"
        f"FetchContent_Declare(enforce GIT_REPOSITORY {repository.as_uri()} GIT_TAG main)\n"
        "FetchContent_MakeAvailable(enforce)",
    }
    no_python = "-DCMAKE_DISABLE_FIND_PACKAGE_Python=ON"
    if way == "find_package":
        cmake_build(repository, tmp_path / "own", no_python)
        run("cmake", "--install", tmp_path / "own", "--prefix", tmp_path / "prefix")
    (tmp_path / "main.cpp").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.18)\nproject(user CXX)\n{taking[way]}\n"
        "add_executable(user main.cpp)\ntarget_link_libraries(user enforce::enforce)\n"
    )
    cmake_build(tmp_path, tmp_path / "build", no_python)
    run(tmp_path / "build/user", returncode=42)


def test_a_pytorch_extension_raises_our_classes_with_and_without_the_bridge(tmp_path):
    pytest.importorskip("torch")
    (tmp_path / "rows.cpp").write_text(
        """
        #include <torch/csrc/Exceptions.h>
        #include <torch/library.h>
        #include <enforce/enforce.hpp>
        #include <enforce/pybind11.hpp>

        int64_t row(int64_t index) {
          ENFORCE_LT(index, 3, enforce::Kind::out_of_range);
          return index;
        }
        TORCH_LIBRARY(rows, library) { library.def("row", row); }
        PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
          enforce::register_exceptions();
          module.def("row", row);
        }
        """
    )
    done = run_python(
        """
        import sys, torch.utils.cpp_extension, enforce
        rows = torch.utils.cpp_extension.load(
            "rows", ["rows.cpp"], extra_include_paths=[sys.argv[1]], build_directory="."
        )
        for call in (rows.row, enforce.enforce_gpu_success(torch.ops.rows.row)):
            try:
                call(7)
            except enforce.OutOfRangeError as error:
                print(error.summary)
        """,
        enforce.get_include(),
        cwd=tmp_path,
    )
    assert done.stdout.splitlines() == ["Expected index < 3, got 7 vs 3"] * 2
