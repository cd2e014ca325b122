"""What was built with the headers of 0.1.0 keeps working. The archive holds them, as released."""

import os
import sys
import tarfile
import time
from pathlib import Path

import pytest

import enforce
from support.compilers import INCLUDE, NVIDIA_HEADERS, STATUS, find_tool, python_headers
from support.processes import own_process, run
from support.vendors import nvidia_header

HERE = Path(__file__).parent


def build(headers, *arguments, **options):
    # With default visibility, so that the loader merges whatever has the same name.
    run(find_tool("g++"), "-std=c++17", "-fPIC", f"-I{headers}", *arguments, **options)


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("headers")
    with tarfile.open(HERE / "headers_0.1.0.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return {"released": folder, "current": INCLUDE}


@pytest.fixture(scope="module")
def folder(releases, tmp_path_factory):
    nvidia_header("cuda_runtime_api.h")
    path = tmp_path_factory.mktemp("extensions")
    for name, headers in releases.items():
        flags = ["-shared", *NVIDIA_HEADERS, *python_headers(), f"-DNAME={name}"]
        build(headers, *flags, HERE / "extension_0.1.0.cpp", "-o", path / f"{name}.so")
    return path


def load(folder, names):
    sys.path.insert(0, folder)
    sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
    return [__import__(name) for name in names]


@pytest.mark.parametrize("names", [["released"], ["released", "current"], ["current", "released"]])
@own_process
def test_errors_and_warnings_arrive_as_their_classes(folder, names):
    for extension in load(folder, names):
        with pytest.raises(enforce.backends.cuda.MemoryAllocationError) as caught:
            extension.check(2, "layer 3")
        assert (caught.value.call, caught.value.detail) == ("status(code)", "layer 3")
        assert abs(caught.value.time - time.time()) < 600
        with pytest.raises(enforce.InvalidArgumentError, match="Expected a < b, got 3 vs 2"):
            extension.less(3, 2)
        with pytest.raises(enforce.PermissionDeniedError):
            extension.throw_kind(23)
        with pytest.raises(enforce.BusyError, match="attempts: 3"):
            extension.retry(46, 3, 0)
        with pytest.warns(enforce.GpuWarning, match="cudaErrorInvalidValue"):
            assert not extension.warn(1)
        enforce.synchronize()


@pytest.mark.parametrize("names", [["released", "current"], ["current", "released"]])
@own_process
def test_the_earlier_fatal_error_of_two_releases_is_the_first(folder, names):
    earlier, later = load(folder, names)
    earlier.swallow(710)
    later.swallow(700)
    assert enforce.first_fatal().code == 710
    assert abs((enforce.first_fatal().time or time.time()) - time.time()) < 600


@own_process
def test_each_release_follows_the_others_fatal_error(folder):
    released, current = load(folder, ["released", "current"])
    with pytest.raises(enforce.KernelFaultError):
        current.check(700, "")
    assert "follows:  the fatal error cudaErrorIllegalAddress" in released.swallow(1)


def test_objects_of_both_releases_share_a_program(releases, tmp_path):
    source = f"""#include <enforce/enforce.hpp>
        {STATUS}
        int NAME() {{
          try {{ ENFORCE_GPU_SUCCESS(cudaErrorMemoryAllocation, "part"); }}
          catch (const enforce::OutOfMemoryError& error) {{ return int(error.detail().size()); }}
          return 0;
        }}"""
    for name, headers in releases.items():
        build(headers, "-c", f"-DNAME={name}", "-xc++", "-", "-o", tmp_path / name, input=source)
    main = "int released(), current(); int main() { return released() + current(); }"
    objects = [tmp_path / name for name in releases]
    for order in (objects, objects[::-1]):
        build(INCLUDE, *order, "-xc++", "-", "-o", tmp_path / "program", input=main)
        run(tmp_path / "program", returncode=8)
