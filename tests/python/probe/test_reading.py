"""The reader gives what the vendors' own tools give."""

import re
from pathlib import Path

import pytest

from enforce._binaries.files import read_file
from enforce._binaries.fit import release_of_ptx
from enforce._binaries.targets import any_runs, parse_arch
from enforce._binaries.vendors import is_vendors_library
from support.binaries import images_by_cuobjdump, images_in
from support.compilers import find_tool, nvcc
from support.processes import run
from support.simulator import python_with_cuda_torch, wheels_of_cuda_12
from support.vendors import NVIDIA_LIBRARY_DIRS

EVERY_SORT = ["sm_80", "sm_90a", "sm_100f", "compute_80", "compute_90a", "compute_100f"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("libplain.so", EVERY_SORT),
        ("zstd.fatbin", EVERY_SORT),
        ("lz4.fatbin", EVERY_SORT),
        ("libmixed.so", ["sm_80", "compute_80"]),
        ("liblinked.so", ["sm_80"]),
        ("libseparate.so", ["sm_80"]),
        ("relocatable.o", ["sm_80"]),
        ("libstatic.a", ["sm_80"]),
        ("libhost.so", []),
    ],
)
def test_it_agrees_with_cuobjdump_on_what_nvcc_builds(built, name, code):
    binary = read_file(str(built(name)))
    assert binary.code == code
    assert images_in(binary) == images_by_cuobjdump(built(name))


@pytest.mark.full
@pytest.mark.parametrize("name", ["libtorch_nvshmem.so", "libcurand.so.10", "libcudnn_cnn.so.9"])
def test_it_agrees_with_cuobjdump_on_libraries_of_pytorchs_cuda_build(name):
    """The benchmark compares them all."""
    library = next(python_with_cuda_torch().parents[1].glob(f"lib/*/*/**/lib/{name}"))
    images = images_in(read_file(str(library)))
    assert images
    assert images == images_by_cuobjdump(library)


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("old.cubin", ["sm_80"]),
        ("hopper.cubin", ["sm_90a"]),
        ("hopper.ptx", ["compute_90a"]),
        ("one.hsaco", ["gfx90a"]),
        ("amd_relocatable.o", ["gfx90a"]),
    ],
)
def test_code_that_is_in_no_fat_binary_is_read(built, name, code):
    assert read_file(str(built(name))).code == code


@pytest.mark.full
@pytest.mark.parametrize("target", ["sm_52", "sm_90", "sm_90a", "sm_120", "sm_120a"])
def test_cubins_of_cuda_12_are_read(tmp_path, target):
    (tmp_path / "k.ptx").write_text(".version 8.7\n.target sm_52\n.entry k() { ret; }\n")
    ptxas = wheels_of_cuda_12() / "cuda_nvcc/bin/ptxas"
    run(ptxas, f"-arch={target}", "k.ptx", "-o", "k.cubin", cwd=tmp_path)
    assert read_file(str(tmp_path / "k.cubin")).code == [target]


@pytest.mark.full
def test_it_agrees_with_roc_obj_ls_on_what_hipcc_builds(built):
    listing = run(find_tool("roc-obj-ls"), built("libamd.so")).stdout
    code = read_file(str(built("libamd.so"))).code
    assert code == ["gfx90a", "gfx908:xnack+", "gfx1030"]
    assert sorted(code) == sorted(re.findall(r"amdhsa--(\S+)", listing))


@pytest.mark.full
@pytest.mark.parametrize("version", [2, 3])
def test_compressed_bundles_are_read_one_after_another(built, tmp_path, version):
    bundle = built(f"version{version}.hipfb").read_bytes()
    assert bundle.startswith(b"CCOB" + bytes([version]))
    (tmp_path / "two").write_bytes(bundle + bytes(-len(bundle) % 4096) + bundle)
    binary = read_file(str(tmp_path / "two"))
    assert (len(binary.units), binary.code) == (2, ["gfx11-generic", "gfx90a"])


@pytest.mark.full
def test_a_file_gives_the_runtime_that_it_is_linked_to(built):
    assert [read_file(str(built(name))).runtime for name in ("libseparate.so", "libold.so")] == [
        13,
        None,
    ]


@pytest.mark.full
def test_ptx_needs_the_release_of_the_nvcc_that_made_it(built):
    release = re.search(r"release (\d+)\.(\d+)", nvcc("--version").stdout).groups()
    version = read_file(str(built("ptx.o"))).units[0].codes[0].ptx_version
    assert release_of_ptx(version) == tuple(map(int, release))


@pytest.mark.parametrize(
    ("ptx", "release"), [((7, 8), (11, 8)), ((8, 5), (12, 5)), ((8, 7), (12, 8)), ((8, 8), (12, 9))]
)
def test_ptx_of_older_releases(ptx, release):
    assert release_of_ptx(ptx) == release


@pytest.mark.parametrize(
    ("targets", "card", "runs"),
    [
        ("sm_80", "sm_89", True),
        ("sm_80", "sm_90", False),
        ("sm_80", "sm_87", None),
        ("sm_80 compute_80", "sm_87", True),
        ("sm_87", "sm_89", False),
        ("sm_70", "sm_72", False),
        ("sm_100a", "sm_103", False),
        ("sm_103f", "sm_100", False),
        ("compute_120f", "sm_121", True),
        ("compute_80", "sm_75", False),
        ("compute_80", "sm_120", True),
        ("sm_80 unknown_kind_99", "sm_120", None),
        ("sm_80 unknown_kind_99", "sm_80", True),
        ("gfx90a", "gfx90a:xnack+", True),
        ("gfx90a:xnack+", "gfx90a:sramecc+:xnack-", False),
        ("gfx90a:xnack-", "gfx90a:sramecc+:xnack-", True),
        ("gfx90a:xnack+", "gfx90a", None),
        ("gfx90a:xnack+ gfx90a:xnack-", "gfx90a", True),
        ("gfx9-generic", "gfx906", True),
        ("gfx9-generic", "gfx90a", False),
        ("gfx9-4-generic:xnack+", "gfx950:xnack+", True),
        ("gfx10-3-generic", "gfx1010", False),
        ("gfx13-generic", "gfx1300", None),
        ("amdgcnspirv", "gfx942", True),
    ],
)
def test_which_code_runs_on_which_card(targets, card, runs):
    assert any_runs(targets.split(), parse_arch(card)) is runs


def test_every_library_of_nvidias_with_kernels_is_known_as_a_vendors():
    paths = [str(path) for folder in NVIDIA_LIBRARY_DIRS for path in folder.glob("*.so*")]
    with_kernels = [path for path in paths if read_file(path).units]
    if not with_kernels:
        pytest.skip("NVIDIA's wheels are not installed")
    assert [Path(path).name for path in with_kernels if not is_vendors_library(path)] == []


@pytest.mark.parametrize(
    "name",
    [
        "libnvjpeg.36e11081.so.13",
        "libnvjpeg-36e11081.so.13.0.1",
        "libcudart.41118559-0a1b2c3d.so.12",
        "libcudart-41118559.0a1b2c3d.so.12",
        "libnvrtc.alt.so.12",
        "libcufft_static_nocallback.a",
    ],
)
def test_a_vendors_library_is_known_under_the_names_that_it_is_shipped_with(name):
    assert is_vendors_library(f"package.libs/{name}")


@pytest.mark.parametrize(
    "name", ["libcurl.so.4", "librocksdb.so", "libcudf.so", "libcuda_ops.so", "libcuda.abi3.so"]
)
def test_a_name_that_only_starts_like_a_vendors_is_not_one(name):
    assert not is_vendors_library(name)
