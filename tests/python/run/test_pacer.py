"""When the relay pauses between reads, by a clock that the test turns."""

import pytest

from enforce._run.output import pacer

LINE = b"step 7 loss 2.3\n"


class Clock:
    now = paused = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.paused += seconds


@pytest.mark.parametrize(
    ("lines_a_second", "waits_for_answers", "least", "most"),
    [(1000, False, 0.9, 1), (20, False, 0, 0), (10**6, False, 0, 0), (1000, True, 0, 0.2)],
)
def test_only_a_steady_trickle_is_fetched_in_batches(
    monkeypatch, lines_a_second, waits_for_answers, least, most
):
    monkeypatch.setattr(pacer, "time", clock := Clock())
    pace, last_read = pacer.Pacer(), 0.0
    while clock.now < 2:
        clock.now = max(clock.now, last_read + max(1 / lines_a_second, 0.0001))
        lines = 1 if waits_for_answers else round((clock.now - last_read) * lines_a_second)
        last_read = clock.now
        pace.after(LINE * lines)

    assert least <= clock.paused / clock.now <= most
