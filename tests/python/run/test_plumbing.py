"""The process tree, and replacing a file."""

import os
import subprocess
from pathlib import Path

import pytest

from enforce._base.files import write_whole
from enforce._run.process_tree import descendants, is_below, working_folder_of
from support.jobs import state_of, wait_until


def test_the_tree_has_grandchildren_and_no_process_that_has_ended(tmp_path):
    script = "exec 3<&0; cat <&3 & echo $!; wait"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen(["sh", "-c", script], cwd=tmp_path, **pipes) as child,
        subprocess.Popen(["true"]) as ended,
    ):
        grandchild = int(child.stdout.readline())
        wait_until(lambda: state_of(ended.pid) == "Z")
        parents = descendants()
        assert (parents[child.pid], parents[grandchild]) == (os.getpid(), child.pid)
        assert ended.pid not in parents
        assert is_below(grandchild, os.getpid())
        assert not is_below(child.pid, grandchild)
        assert working_folder_of(grandchild) == tmp_path
    assert (is_below(grandchild, os.getpid()), working_folder_of(grandchild)) == (False, None)


@pytest.mark.parametrize(("options", "is_loaded"), [([], False), (["--hang-after", 600], True)])
@pytest.mark.usefixtures("real_command")
def test_the_wrapper_loads_psutil_only_if_it_may_need_it(jobs, options, is_loaded):
    wrapper = jobs.start("cat", options=options)
    wrapper.stdin.write(b"\n")
    wrapper.stdin.flush()
    wrapper.stdout.readline()
    maps = Path(f"/proc/{wrapper.pid}/maps")
    wait_until(lambda: ("psutil" in maps.read_text()) == is_loaded)
    assert wrapper.communicate() == (b"", b"")


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    def fail(descriptor):
        raise OSError("the disk is full")

    path = tmp_path / "run.json"
    write_whole(path, b"old")
    with pytest.raises(OSError, match="full"):
        write_whole(path, b"new", finish=fail)
    assert [(each.read_bytes(), each.stat().st_mode & 0o777) for each in tmp_path.iterdir()] == [
        (b"old", 0o600)
    ]
