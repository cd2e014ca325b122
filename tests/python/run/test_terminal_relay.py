"""Two terminals in a row must show what one does."""

import errno
import os

import pytest

from enforce._run.output import relay
from enforce._run.output.terminal import TerminalRelay


def shown_after(work):
    """What the real terminal shows once `work` has had our relay."""
    screen, real = os.openpty()
    ours = TerminalRelay(real)
    ours.connect(lambda chunk: None, lambda count: None)
    work(ours)
    os.write(real, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 4096)
    for descriptor in (screen, real, *ours.descriptors):
        os.close(descriptor)
    return shown[:-1]


@pytest.mark.parametrize("size_of_a_read", [1, 2, 3, 4096])
def test_a_read_may_end_anywhere(monkeypatch, size_of_a_read):
    monkeypatch.setattr(relay, "_MOST_BUFFERED", size_of_a_read)
    written = b"1\n22\n\nfrom Windows\r\n50%\r100%\r"

    def work(ours):
        os.write(ours.job_end, written)
        for _ in range(2 * len(written)):
            ours.catch_up()
        os.close(ours.job_end)

    assert shown_after(work) == written.replace(b"\n", b"\r\n")


def test_the_last_line_comes_though_the_end_was_told_before_it(monkeypatch):
    """Linux does that once in some thousand jobs, so here it is made to."""

    def work(ours):
        def tell_the_end_early(source, buffers):
            monkeypatch.undo()
            os.write(ours.job_end, b"last words\n")
            os.close(ours.job_end)
            raise OSError(errno.EIO, os.strerror(errno.EIO))

        monkeypatch.setattr(os, "readv", tell_the_end_early)
        ours.catch_up()
        assert not ours.is_relaying

    assert shown_after(work) == b"last words\r\n"
