"""What came after each failure in one log, and so whether the job went on from it."""

from enforce._classify.causes import Cause, Standing
from enforce._triage.clock import moment_in
from enforce._triage.events import Footing
from enforce._triage.findings import Finding, Tally
from enforce._triage.readers import progress
from enforce._triage.readers.wording import wording_of

_KEPT = 2**16
_KEPT_BEFORE = 2**14
_LONGEST_LINE = 400


class Aftermath:
    """Keeps the text around each finding, and reads it once, when the log has ended."""

    def __init__(self) -> None:
        self._texts: dict[Finding, tuple[int, bytes]] = {}
        self._before: dict[Finding, bytes] = {}
        self._last_block = b""

    def keep(self, tallies: list[Tally], block: bytes, position: int) -> None:
        earlier, self._texts = self._texts, {}
        before, self._before = self._before, {}
        for tally in tallies:
            for finding in tally:
                start = finding.last_position
                kept_from, text = earlier.get(finding, (start, b""))
                if kept_from != start:
                    text = b""
                offset = max(start - position, 0)
                self._texts[finding] = start, text + block[offset : offset + _KEPT - len(text)]
                self._before[finding] = before.get(finding) or self._up_to(block, offset)
        self._last_block = block

    def _up_to(self, block: bytes, offset: int) -> bytes:
        lead = self._last_block[-_KEPT_BEFORE:] + block[max(offset - _KEPT_BEFORE, 0) : offset]
        return lead[-_KEPT_BEFORE:] or b"\n"

    def judge(self, last_block: bytes) -> None:
        for finding, (_, text) in self._texts.items():
            line, _, after = text.partition(b"\n")
            before = finding.text_before = self._before[finding]
            finding.last_time = moment_in(line[:_LONGEST_LINE].decode(errors="replace"))
            if finding.was_recovered or not after:
                continue
            steps = finding.steps_after = len(progress.steps_in(after, progress.MORE_THAN_A_BUFFER))
            # With progress before it, the word of resuming is not a late flush of the same start.
            if steps and progress.starts_again(after) and progress.steps_in(before, 1):
                finding.was_recovered = True
                continue
            if finding.failure.standing is Standing.FATAL or not steps:
                continue
            if finding.failure.cause in (Cause.hardware, Cause.stopped):
                continue
            next_line = after[:_LONGEST_LINE].partition(b"\n")[0].decode(errors="replace")
            if finding.first.footing < Footing.UNCAUGHT and wording_of(next_line).says_it_goes_on:
                finding.was_recovered = True
            elif finding.first.footing > Footing.CAUGHT or finding.failure.signal:
                finding.was_recovered = steps >= progress.MORE_THAN_A_BUFFER
            else:
                ending = after if len(text) < _KEPT else last_block[-_KEPT:]
                is_finished = progress.says_it_finished(ending)
                finding.was_recovered = steps >= progress.MANY_STEPS or is_finished
