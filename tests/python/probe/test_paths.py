"""`enforce doctor PATH`."""

import json
import os
import random
import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enforce._binaries import files, model, paths
from enforce._binaries.paths import read_path
from support.binaries import damaged, make_wheel, with_ptx_version
from support.processes import run

pytestmark = pytest.mark.full  # nvcc and hipcc build a dozen files for these

SAMPLES = [
    "libplain.so",
    "libamd.so",
    "zstd.fatbin",
    "hopper.cubin",
    "one.hsaco",
    "version3.hipfb",
    "both.whl",
    "libstatic.a",
]


@pytest.mark.parametrize(
    ("name", "card", "code", "words"),
    [
        ("libold.so", "8.6", 0, "There is code for sm_86."),
        ("libold.so", "SM_120", 1, "libold.so holds sm_80 and no PTX."),
        ("libold.so", "sm_80,sm_90", 1, "No code for sm_90"),
        ("libold.so", "sm_87", 2, "Whether this runs on sm_87 is unknown"),
        ("libptx.so", "sm_130,sm_142f,20.0", 0, "There is code for sm_130, sm_142f, sm_200."),
        ("libamd.so", "gfx1450:sramecc+:xnack-", 1, "No code for gfx1450"),
        ("libptx.so", "sm_120", 0, "There is code for sm_120."),
        ("libptx.so", "sm_75", 1, "libptx.so holds only compute_80."),
        ("libmixed.so", "sm_120", 1, "1 of the 2 units in"),
        ("libtuned.so", "sm_120", 0, "holds sm_90a and no PTX. Such code is usually picked"),
        ("libhopper.so", "sm_120", 1, "libhopper.so holds sm_90a and no PTX."),
        ("liblinked.so", "sm_80", 0, "There is code for sm_80."),
        ("liblinked.so", "sm_75", 1, "liblinked.so holds sm_80 and no PTX."),
        ("libhost.so", "sm_80", 1, "holds no kernels for CUDA."),
        ("libold.so", "gfx90a", 1, "holds no kernels for HIP."),
        ("libamd.so", "gfx942", 1, "holds only gfx90a, gfx908:xnack+, gfx1030."),
        ("libamd.so", "gfx908:xnack+", 0, "There is code for gfx908:xnack+."),
        ("libamd.so", "gfx908", 2, "Whether this runs on gfx908 is unknown"),
        ("both.whl", "sm_80;gfx90a", 0, "There is code for sm_80, gfx90a."),
        ("both.whl", "sm_90", 1, "both.whl/both/libold.so holds sm_80 and no PTX."),
    ],
)
def test_a_file_is_judged_for_a_card(command, built, name, card, code, words):
    assert words in command("doctor", built(name), "--for", card, code=code)
    assert ("There is code" in command.out) is (code == 0)


def test_json_lists_each_file_and_its_code(command, built):
    wheel = built("both.whl")
    assert command.json("doctor", wheel, "--for=sm_80", code=0) == {
        "format": 1,
        "binaries": [
            {"file": f"{wheel}/both/libold.so", "code": ["sm_80"], "unread": None},
            {
                "file": f"{wheel}/both/libamd.so",
                "code": ["gfx90a", "gfx908:xnack+", "gfx1030"],
                "unread": None,
            },
        ],
        "findings": [],
    }


def test_without_for_it_judges_for_this_machines_card_and_driver(
    command, built, simulate_children, tmp_path
):
    simulate_children(arch="sm_120")
    (tmp_path / "new.so").write_bytes(with_ptx_version(built("libptx.so").read_bytes(), 10, 1))
    printed = command("doctor", built("libold.so"), tmp_path / "new.so", code=1)
    assert "No code for sm_120" in printed
    assert "only PTX 10.1 for sm_120, which needs a driver for CUDA 14.1." in printed


def test_with_no_card_it_only_lists(command, built, monkeypatch):
    monkeypatch.setenv("ENFORCE_BACKEND", "none")
    printed = command("doctor", built("libold.so"), code=0)
    assert "libold.so: sm_80" in printed
    assert "nothing was judged" in printed


def test_a_folder_is_searched_and_only_its_own_binaries_are_judged(command, built, tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy(built("libptx.so"), tmp_path / "bin/app")
    shutil.copy(built("libold.so"), tmp_path / "libcufft-1a2b3c4d.so.12")
    (tmp_path / "libapp.so").symlink_to("bin/app")
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "libc.so").write_text("/* A linker script */\nGROUP ( libc.so.6 )\n")
    (tmp_path / "notes.txt").write_text("text")
    os.mkfifo(tmp_path / "pipe")
    report = command.json("doctor", tmp_path, "--for=sm_120", code=0)
    assert [each["code"] for each in report["binaries"]] == [["compute_80"], ["sm_80"]]


def test_of_a_folders_cubins_one_is_enough(command, built, tmp_path):
    for name in ("old.cubin", "hopper.cubin", "empty.cubin"):
        shutil.copy(built(name), tmp_path)
    command("doctor", tmp_path, "--for=sm_80", "--for=sm_90", code=0)
    assert "sm_80, sm_90a and no PTX" in command("doctor", tmp_path, "--for=sm_120", code=1)
    assert "empty.cubin: no kernels" in command("doctor", tmp_path, "--for=sm_75", code=1)


def test_the_link_steps_empty_unit_is_not_listed(command, built):
    assert "sm_75" not in command("doctor", built("liblinked.so"), "--for=sm_80", code=0)


@pytest.mark.parametrize(
    ("other", "code", "words"),
    [
        ("ops.libs/libnvjpeg.36e11081.so.13", 1, "No code for sm_80"),
        ("ops.libs/libanyones-36e11081.so", 2, "only libraries that were copied into the wheel"),
        ("ops/_portable.so", 0, "usually picked by the card"),
    ],
)
def test_only_a_wheels_own_code_excuses_code_for_one_gpu(
    command, built, tmp_path, other, code, words
):
    members = {"ops/_C.so": built("libhopper.so"), other: built("libold.so")}
    wheel = make_wheel(tmp_path / "a.whl", {at: file.read_bytes() for at, file in members.items()})
    assert words in command("doctor", wheel, "--for=sm_80", code=code)


def test_paths_may_stand_anywhere_among_the_options(command, built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.so", "b.so", "-c.so"):
        shutil.copy(built("libold.so"), tmp_path / name)
    command("doctor", "a.so", "--for", "sm_80", "b.so", "--json", "--", "-c.so", code=0)
    assert [each["file"] for each in json.loads(command.out)["binaries"]] == [
        "a.so",
        "b.so",
        "-c.so",
    ]


def test_a_thin_archive_is_named_as_one(command, built):
    assert "it is a thin archive" in command("doctor", built("thin.a"), "--for=sm_80", code=2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--for=hopper"], "--for='hopper' is not an"),
        (["--for="], "--for='' is not an"),
        *(
            ([f"--for={slip}"], f"--for='{slip}' is not an")
            for slip in ("sm_800", "sm_08", "sm_12", "sm_80a", "sm_90f", "gfx110", "gfx9420")
        ),
        *(
            ([f"--for=gfx90a:{slip}"], "may name only the features sramecc and xnack")
            for slip in ("xnak+", "xnack", "xnack+:xnack-")
        ),
        (["--arch", "a.so"], "--arch takes no path"),
    ],
)
def test_bad_usage_is_named(command, arguments, words):
    command("doctor", *arguments, code=2)
    assert words in command.err


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.touch(), "it is empty"),
        (os.mkfifo, "it is not a regular file"),
        (lambda path: path.write_text("version https://git-lfs"), "it is not an ELF file"),
        (lambda path: path.write_bytes(b"CCOB\x09\0\1\0" + bytes(99)), "its bundle has an unknown"),
        (
            lambda path: path.write_bytes(
                b"!<arch>\n" + b"/".ljust(48) + b"-60".ljust(10) + b"`\n"
            ),
            "it is cut short",
        ),
    ],
)
def test_what_cannot_be_read_is_named_and_is_not_fine(command, built, tmp_path, make, words):
    make(tmp_path / "libodd.so")
    printed = command("doctor", built("libold.so"), tmp_path / "libodd.so", "--for=sm_80", code=2)
    assert f"libodd.so was not read: {words}" in printed
    assert "There is code" not in printed


def test_a_library_whose_code_is_elsewhere_is_unread(built, tmp_path):
    run("objcopy", "--only-keep-debug", built("libamd.so"), tmp_path / "amd.so")
    run("objcopy", "--rename-section=.nv_fatbin=.other", built("libold.so"), tmp_path / "old.so")
    assert ["elsewhere" in each.unread for each in read_path(str(tmp_path))] == [True, True]


def test_a_static_library_that_is_cut_between_two_members_is_unread(built, tmp_path):
    (tmp_path / "cut.a").write_bytes(built("libstatic.a").read_bytes().split(b"relocatable.o/")[0])
    assert "cut short" in read_path(str(tmp_path))[0].unread


def test_archives_are_refused_past_their_limits(built, tmp_path, monkeypatch):
    def reason(members, *method):
        [binary] = read_path(str(make_wheel(tmp_path / "a.whl", members, *method)))
        return binary.unread

    library = {"a.so": built("libold.so").read_bytes()}
    assert reason(library) is None
    assert "not compressed as a wheel" in reason(library, zipfile.ZIP_BZIP2)
    assert "within an archive" in reason({"inner.whl": built("both.whl").read_bytes()})
    with monkeypatch.context() as patch:
        patch.setattr(model, "MOST_IMAGES", 5)
        assert "over 5 pieces" in reason({"a.so": built("libplain.so").read_bytes()})
    monkeypatch.setattr(paths, "FREELY_UNPACKED", 2**20)
    assert "1 MiB plus 100 times its size" in reason({"zeros.so": bytes(2**22)})
    monkeypatch.setattr(paths, "LARGEST_MEMBER", 1000)
    assert "it is larger than" in reason(library)
    monkeypatch.setattr(files, "MOST_MEMBERS", 2)
    assert "over 2 files" in reason(dict.fromkeys("abc", ""))
    assert "over 2 files" in read_path(str(built("libstatic.a")))[0].unread


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=25)
@given(data=st.data())
def test_a_file_that_is_cut_anywhere_is_unread(built, tmp_path_factory, name, data):
    whole, cut = built(name).read_bytes(), tmp_path_factory.getbasetemp() / f"cut-{name}"
    cut.write_bytes(whole[: -data.draw(st.integers(1, len(whole)))])
    assert [bool(binary.unread) for binary in read_path(str(cut))] == [True]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_corrupt_file_is_read_or_refused_and_raises_nothing(built, tmp_path, name):
    whole, seeded, unread = built(name).read_bytes(), random.Random(name), 0
    for _ in range(100):
        (tmp_path / name).write_bytes(damaged(whole, seeded))
        for binary in read_path(str(tmp_path / name)):
            assert not (binary.unread and binary.units)
            unread += bool(binary.unread)
    assert unread
