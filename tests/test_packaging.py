"""The project as its users get it: a wheel, an sdist, a git URL, a CMake package, an extension."""

import json
import shutil
import sys
import zipfile

import pytest

import enforce
from support.processes import ROOT, run, run_python
from support.vendors import WHEELS, nvidia_header

PROGRAM = """
#include <enforce/enforce.hpp>
int main() {
  try { ENFORCE_EQ(1 + 1, 3); } catch (const enforce::InvalidArgumentError&) { return 42; }
}
"""
SIMULATED_QUICK_START = ["simulate", "--memory=1G", "--", "python", ROOT / "examples/quickstart.py"]
OWN_SIMULATOR = {"ENFORCE_SIMULATOR_BUILD": ""}


def install(url, folder, env):
    """Makes an environment in the folder, and gives the folder of its programs."""
    programs = folder / "venv/bin"
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    run(*pip, "install", "--no-compile", f"gpu-enforce[cuda,lint] @ {url}", env=env)
    return programs


def cmake_build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, *options)
    run("cmake", "--build", folder)


@pytest.fixture(scope="module")
def dist(repository, tmp_path_factory):
    """What tools/build-wheels makes for this Python, in a copy of the repository."""
    copy = tmp_path_factory.mktemp("release")
    run("git", "clone", repository, copy)
    (copy / "tools").mkdir(exist_ok=True)
    run(shutil.copy(ROOT / "tools/build-wheels", copy / "tools"), sys.executable)
    return copy / "dist"


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def installed(request, repository, tmp_path_factory):
    """Runs a program of a new environment, outside the checkout, with nothing else on PATH."""
    if request.param == "git":
        url = f"git+{repository.as_uri()}"
    else:
        pattern = "*.whl" if request.param == "wheel" else "*.tar.gz"
        (archive,) = request.getfixturevalue("dist").glob(pattern)
        url = archive.as_uri()
    folder = tmp_path_factory.mktemp(request.param)
    programs = folder / "venv/bin"
    alone = {"PATH": programs, "CC": "", "CXX": "", "PYTHONPATH": ""}
    # The wheel has been through the optimizer, so the other two builds save its time.
    building = alone if request.param == "wheel" else {"SKBUILD_CMAKE_BUILD_TYPE": "Debug"}
    install(url, folder, env=building)

    def call(program, *arguments, env=None, **options):
        return run(programs / program, *arguments, cwd=folder, env=alone | (env or {}), **options)

    call.folder = folder
    return call


def test_the_wheel_is_manylinux_and_holds_the_headers_and_the_licence(dist):
    (wheel,) = dist.glob("*.whl")
    assert "-manylinux" in wheel.name
    names = set(zipfile.ZipFile(wheel).namelist())
    headers = (ROOT / "cpp").glob("include/**/*.h*")
    assert {
        "enforce/py.typed",
        *(f"enforce/{h.relative_to(ROOT / 'cpp')}" for h in headers),
    } <= names
    assert any(name.endswith("/LICENSE") for name in names)


def test_a_fresh_install_runs_the_quick_start(installed):
    done = installed("python", ROOT / "examples/quickstart.py")
    assert "shrinking size" in done.stderr
    assert "Allocated" in done.stdout


def test_a_fresh_install_simulates_a_gpu(installed):
    done = installed("enforce", *SIMULATED_QUICK_START, env=OWN_SIMULATOR)
    assert done.stdout == "Allocated 768 MiB.\n"


def test_it_simulates_and_watches_from_a_folder_whose_name_has_a_space(dist, tmp_path):
    (wheel,) = dist.glob("*.whl")
    programs = install(wheel.as_uri(), tmp_path / "my project", env={})
    watched = ["run", "--watch", "--report", tmp_path / "report", "--", "enforce"]
    env = {"PATH": programs} | OWN_SIMULATOR
    done = run(programs / "enforce", *watched, *SIMULATED_QUICK_START, env=env)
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
        f"-DPython_EXECUTABLE={installed.folder / 'venv/bin/python'}",
        f"-Denforce_DIR={installed('enforce', '--cmake-dir').stdout.strip()}",
        f"-Dpybind11_DIR={pytest.importorskip('pybind11').get_cmake_dir()}",
        f"-DCUDAToolkit_ROOT={WHEELS / 'cu13'}",
    )
    done = installed("python", ROOT / "examples/extension/main.py", env={"PYTHONPATH": tmp_path})
    assert "A ValueError" in done.stdout
    assert "An enforce.CudaError" in done.stdout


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
