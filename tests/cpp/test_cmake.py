"""CMake projects of the shapes that real ones have."""

import pytest

from support.compilers import find_tool, in_full
from support.processes import ROOT, run
from support.vendors import WHEELS

PROGRAM = """#include <enforce/enforce.hpp>
#if defined(ENFORCE_SEPARATE_COMPILATION) != WANTS_SEPARATE
#error
#endif
int main() {
  try { ENFORCE_EQ(1 + 1, 3); } catch (const enforce::InvalidArgumentError&) {
    return ENFORCE_VERSION == VERSION ? 42 : 1;
  }
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "-S", ROOT, "-B", folder / "build")
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix"


def taking(way, prefix):
    if way == "find_package":
        return f"find_package(enforce 0.3 REQUIRED HINTS {prefix})\n" * 2
    return f"""add_subdirectory({ROOT} enforce)
        get_directory_property(enforce_VERSION DIRECTORY {ROOT} DEFINITION PROJECT_VERSION)"""


def test_a_project_that_asks_for_another_minor_release_is_refused(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.18)
        project(user NONE)
        find_package(enforce 0.1 REQUIRED HINTS {prefix})"""
    )
    done = run("cmake", "-S", tmp_path, "-B", tmp_path / "build", returncode=1)
    assert 'requested version "0.1"' in " ".join(done.stderr.split())


def build(folder, languages, commands, *options, source="main.cpp"):
    (folder / source).write_text(PROGRAM)
    (folder / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.18)
        project(user {languages})
        add_executable(user {source})
        {commands}
        string(REPLACE . ";" parts ${{enforce_VERSION}})
        list(POP_FRONT parts major minor patch)
        math(EXPR number "${{major}} * 10000 + ${{minor}} * 100 + ${{patch}}")
        target_compile_definitions(user PRIVATE VERSION=${{number}}
          WANTS_SEPARATE={int("enforce::compiled" in commands)})
        """
    )
    run("cmake", "-S", folder, "-B", folder / "build", *options)
    run("cmake", "--build", folder / "build")
    run(folder / "build/user", returncode=42)


@pytest.mark.parametrize("target", ["enforce", in_full("compiled")])
@pytest.mark.parametrize("way", ["find_package", in_full("add_subdirectory")])
def test_a_strict_project_links_a_target_and_exports_its_own(way, target, prefix, tmp_path):
    commands = f"""{taking(way, prefix)}
        add_library(own INTERFACE)
        target_link_libraries(own INTERFACE enforce::{target})
        target_link_libraries(user own)
        install(TARGETS own EXPORT own)
        install(EXPORT own DESTINATION share)"""
    build(tmp_path, "CXX", commands, "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wformat=2 -Werror")

    run("cmake", "--install", tmp_path / "build", "--prefix", tmp_path / "theirs")
    (installed,) = (path for path in (tmp_path / "theirs").rglob("*") if path.is_file())
    assert f'"enforce::{target}"' in installed.read_text()


@pytest.mark.full
@pytest.mark.parametrize(("language", "source"), [("C", "main.c"), ("CXX", "main.cpp")])
@pytest.mark.parametrize("way", ["find_package", "add_subdirectory"])
def test_the_c_target_leaves_the_projects_standard(way, language, source, prefix, tmp_path):
    (tmp_path / source).write_text(
        """#include <enforce/enforce.h>
        #if __STDC_VERSION__ != 199901L && __cplusplus != 201103L
        #error
        #endif
        int main(void) { ENFORCE_OR_RETURN(cuda, 2, 42); }"""
    )
    (tmp_path / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.18)
        project(user {language})
        set(CMAKE_C_STANDARD 99)
        set(CMAKE_CXX_STANDARD 11)
        {taking(way, prefix)}
        add_executable(user {source})
        target_link_libraries(user enforce::c)"""
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build")
    run("cmake", "--build", tmp_path / "build")
    run(tmp_path / "build/user", returncode=42)


@pytest.mark.full
@pytest.mark.parametrize("way", ["find_package", "add_subdirectory"])
def test_an_older_cuda_standard_is_raised(way, prefix, tmp_path):
    commands = f"{taking(way, prefix)}\ntarget_link_libraries(user enforce::enforce)"
    options = [
        f"-DCMAKE_CUDA_COMPILER={find_tool(WHEELS / 'cu13/bin/nvcc')}",
        f"-DCMAKE_CUDA_FLAGS=-L{WHEELS}/cu13/lib",
        "-DCMAKE_CUDA_ARCHITECTURES=90",
        "-DCMAKE_CUDA_STANDARD=14",
    ]
    build(tmp_path, "CUDA", commands, *options, source="main.cu")
