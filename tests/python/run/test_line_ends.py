"""Two terminals in a row must show a line's end as one does."""

import os

import pytest

from enforce._run.output import relay
from enforce._run.output.terminal import TerminalRelay


@pytest.mark.parametrize("size_of_a_read", [1, 2, 3, 4096])
def test_a_read_may_end_anywhere(monkeypatch, size_of_a_read):
    monkeypatch.setattr(relay, "_MOST_BUFFERED", size_of_a_read)
    written = b"1\n22\n\nfrom Windows\r\n50%\r100%\r"
    screen, real = os.openpty()
    ours = TerminalRelay(real)
    ours.connect(lambda chunk: None, lambda count: None)

    os.write(ours.job_end, written)
    for _ in range(2 * len(written)):
        ours.catch_up()
    os.write(real, b".")
    shown = b""
    while not shown.endswith(b"."):
        shown += os.read(screen, 4096)
    for descriptor in (screen, real, ours.job_end, *ours.descriptors):
        os.close(descriptor)

    assert shown == written.replace(b"\n", b"\r\n") + b"."
