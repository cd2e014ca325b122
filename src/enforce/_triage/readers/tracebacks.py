"""Python's tracebacks: chained, behind any prefix, interleaved, or drawn by rich or IPython."""

import re
from collections.abc import Callable
from enum import IntEnum, auto
from functools import lru_cache

from attrs import define, evolve

from enforce._classify.causes import Cause, Standing
from enforce._errors import Location
from enforce._triage import failures
from enforce._triage.events import Event, Footing, Line, Writer
from enforce._triage.readers.wording import wording_of

WATCH = (
    r"Traceback \(most recent call last\)|File \".*\", line \d"
    r"|exception was the direct cause|During handling of the above"
)

_HEADER = "Traceback (most recent call last)"
_FRAME = re.compile(r'File "([^"]{1,1000})", line (\d{1,9})(?:, in (\S{1,200}))?\s*$')
_DRAWN_FRAME = re.compile(
    r"(?:│ |File )(\S{1,1000}):(\d{1,9}),? in (\S{1,200})|(Cell In ?\[\d+\]), line (\d{1,9})"
)
_DRAWN_SOURCE = re.compile(r"^.{0,200}?│ .*│\s*$|^\s*(?:-+> ?| )\d{1,6} ")
_ANY_CLASS = re.compile(r"((?:\w{1,60}\.){1,12}\w{1,80}|[A-Z]\w{1,80})(?:: (.*)|\s*)$")
_ENTRY_FUNCTIONS = frozenset({"<module>", "_run_module_as_main", "_bootstrap"})
# Python prints what these raise, and goes on.
_CLEAN_UP_FUNCTIONS = frozenset({"__del__", "_run_finalizers", "_exitfunc", "emit"})
_INSTALLED = re.compile(r"-packages[/\\]|/lib/python\d|^<frozen ")
_COLLECTIVES_FILE = "distributed_c10d.py"
_IS_IGNORED = re.compile(
    r"Exception ignored|--- Logging error|Error in atexit|Error processing line"
)
_TELLS_OF_A_FAILURE = re.compile(r"fail|error|exception|retry|unable|could not", re.IGNORECASE)
_DIGITS = re.compile(r" *\d+")
_LONGEST_PREFIX = 300
# How many of its writer's lines may part a traceback's frames, or go on with its message.
_PATIENCE = 8
_MESSAGE_LINES = 6
_MOST_OPEN = 2**15
_OPEN_FOR_BYTES = 2**13
_BYTES_OF_A_LINE = 1000


@lru_cache(maxsize=256)
def _pattern_for(prefix: str) -> re.Pattern[str]:
    return re.compile(r" *\d+".join(map(re.escape, prefix.split("0"))))


@define
class _Traceback:
    footing: Footing
    has_header: bool
    is_announced_as_handled: bool = False
    prefix: str = ""
    location: Location | None = None
    collective: str | None = None
    source_may_follow: bool = False
    patience: int = _PATIENCE
    expires: int = 0  # the position past which no line goes on with its message
    stand_in: Event | None = None  # counts until the exception itself is read
    raised: Event | None = None  # the best of the chain so far
    has_ended: bool = False
    chains_on: bool = False
    is_directly_caused: bool = False


class Tracebacks:
    def __init__(
        self,
        add: Callable[[Event], object],
        withdraw: Callable[[Event], None],
        on_waiting: Callable[[Line, str], None],
    ) -> None:
        self._add, self._withdraw, self._on_waiting = add, withdraw, on_waiting
        self._open: dict[Writer, _Traceback] = {}
        self._unfinished: set[Writer] = set()
        # An exception of the user's own class has no word for the filter to find.
        self.needs_every_line_until = 0

    def read_structure(self, line: Line, line_before: Callable[[], str]) -> bool:
        """Whether the line is a part of a traceback that reports nothing itself."""
        text, traceback = line.text, self._open.get(line.writer)
        if _HEADER in text:
            self._begin(line, traceback, line_before())
        elif frame := _FRAME.search(text):
            if traceback is None or traceback.has_ended:
                traceback = self._resume(line, traceback)
            traceback.prefix = text[: frame.start()].removesuffix("  ")[:_LONGEST_PREFIX]
            self._enter(traceback, line, frame[1], frame[2], frame[3])
            traceback.source_may_follow = True
        elif traceback and ("direct cause of the" in text or "During handling of the" in text):
            traceback.chains_on, traceback.is_directly_caused = True, "direct" in text
        elif traceback is None or traceback.has_ended:
            return False
        elif frame := _DRAWN_FRAME.search(text):
            self._enter(traceback, line, frame[1] or frame[4], frame[2] or frame[5], frame[3])
        else:
            return self._is_source(traceback, line)
        return True

    def _begin(self, line: Line, earlier: _Traceback | None, before: str) -> None:
        traceback = _Traceback(Footing.RAISED, has_header=True)
        if earlier and (earlier.chains_on or not earlier.has_ended):
            self._drop_stand_in(earlier)
        if earlier and earlier.chains_on:
            traceback.raised = earlier.raised
            traceback.is_directly_caused = earlier.is_directly_caused
            traceback.is_announced_as_handled = earlier.is_announced_as_handled
            if earlier.footing is Footing.HANDLED:
                traceback.footing = Footing.HANDLED
        elif _IS_IGNORED.search(before) or wording_of(line.text).is_warning:
            traceback.footing = Footing.HANDLED
        elif _TELLS_OF_A_FAILURE.search(before):
            wording = wording_of(before)
            traceback.is_announced_as_handled = wording.is_warning or wording.says_it_goes_on
        if "╭" not in line.text and not line.text.partition(_HEADER)[0].endswith("  "):
            traceback.prefix = line.text.partition(_HEADER)[0][:_LONGEST_PREFIX]
        if traceback.raised is None and traceback.footing is not Footing.HANDLED:
            traceback.stand_in = Event.of_writer(_CUT_SHORT, line, Footing.PRINTED)
            self._add(traceback.stand_in)
        self._keep(line, traceback)

    def _resume(self, line: Line, ended: _Traceback | None) -> _Traceback:
        """Frames with no header: the log starts here, or they are another process's, quoted."""
        traceback = _Traceback(Footing.RAISED, has_header=False)
        if ended and ended.patience > 0 and line.position < ended.expires:
            traceback.raised, traceback.footing = ended.raised, ended.footing
        self._keep(line, traceback)
        return traceback

    def _keep(self, line: Line, traceback: _Traceback) -> None:
        if len(self._open) >= _MOST_OPEN:
            self._open.clear()
            self._unfinished.clear()
        self._open[line.writer] = traceback
        self._unfinished.add(line.writer)
        self._prolong(traceback, line)

    def _prolong(self, traceback: _Traceback, line: Line) -> None:
        # Thousands of ranks may take turns, a line each.
        reach = _OPEN_FOR_BYTES + _BYTES_OF_A_LINE * len(self._unfinished)
        traceback.patience, self.needs_every_line_until = _PATIENCE, line.position + reach

    def _end(self, traceback: _Traceback, line: Line) -> None:
        traceback.has_ended = True
        self._unfinished.discard(line.writer)
        if not self._unfinished:
            self.needs_every_line_until = 0

    def _enter(
        self, traceback: _Traceback, line: Line, file: str, number: str, function: str | None
    ) -> None:
        function = function or "<module>"
        is_outermost = traceback.has_header and traceback.location is None
        if is_outermost and traceback.footing is Footing.RAISED:
            if function in _ENTRY_FUNCTIONS:
                traceback.footing = Footing.UNCAUGHT
            elif function in _CLEAN_UP_FUNCTIONS:
                traceback.footing = Footing.HANDLED
            else:
                traceback.footing = Footing.CAUGHT
        if file.endswith(_COLLECTIVES_FILE):
            traceback.collective = traceback.collective or function
        # The innermost frame of the user's own, where there is one.
        outer = traceback.location
        if outer is None or _INSTALLED.search(outer.file) or not _INSTALLED.search(file):
            traceback.location = Location(file, int(number), function)
        self._prolong(traceback, line)

    def _body(self, traceback: _Traceback, text: str) -> str | None:
        if not traceback.prefix:
            return text
        prefix = _pattern_for(_DIGITS.sub("0", traceback.prefix)).match(text)
        return text[prefix.end() :] if prefix else None

    def _is_source(self, traceback: _Traceback, line: Line) -> bool:
        body = self._body(traceback, line.text)
        if body is None:
            return False
        if _DRAWN_SOURCE.match(body) and traceback.has_header:
            self._prolong(traceback, line)
            return True
        is_source = traceback.source_may_follow and body.startswith("    ")
        traceback.source_may_follow &= not is_source
        return is_source

    def read(self, line: Line, event: Event | None, exception: str | None) -> Event | None:
        """Takes the line's event if it ends or belongs to a traceback, and else hands it back."""
        traceback = self._open.get(line.writer)
        if traceback is None:
            return event
        is_stale = traceback.has_ended and line.position > traceback.expires
        traceback.patience = -1 if is_stale else traceback.patience - 1
        if traceback.patience < 0:
            self._end(traceback, line)
            return event
        if traceback.has_ended:
            return self._read_message(traceback, event, exception)
        body = self._body(traceback, line.text)
        if exception is None and body is not None and traceback.location:
            named = _ANY_CLASS.match(body)
            if named and event is None and traceback.has_header:
                self._guess(traceback, line, named[1], named[2] or "")
            if named and event:
                exception = named[1]
        if exception is None or event is None:
            return event
        self._drop_stand_in(traceback)
        self._place(traceback, event)
        self._end(traceback, line)
        traceback.patience, traceback.expires = _MESSAGE_LINES, line.position + _OPEN_FOR_BYTES
        if event.failure.cause in (Cause.hang, Cause.network) and traceback.collective:
            self._on_waiting(line, traceback.collective)
        self._chain(traceback, event)
        return None

    def is_reading(self, writer: Writer) -> bool:
        traceback = self._open.get(writer)
        return traceback is not None and traceback.patience >= 0

    def expects_an_exception(self, line: Line, exception: str) -> bool:
        traceback = self._open.get(line.writer)
        if traceback is None or traceback.has_ended:
            return False
        return (self._body(traceback, line.text) or "").startswith(exception)

    def _place(self, traceback: _Traceback, event: Event) -> None:
        event.footing, event.location = traceback.footing, traceback.location
        if traceback.is_announced_as_handled and event.footing is Footing.CAUGHT:
            event.footing = Footing.HANDLED
        if event.failure.standing is Standing.FATAL:
            event.footing = max(event.footing, Footing.PRINTED)

    def _guess(self, traceback: _Traceback, line: Line, name: str, message: str) -> None:
        """A name that does not end in "Error" may be another process's line, so read on."""
        if traceback.stand_in is None or traceback.stand_in.failure is _CUT_SHORT:
            self._drop_stand_in(traceback)
            event = Event.of_writer(failures.of_exception(name, message), line, Footing.RAISED)
            self._place(traceback, event)
            if name == "SystemExit" and message in ("", "0", "None"):
                return
            if traceback.raised is None:
                traceback.stand_in = event
                self._add(event)

    def _drop_stand_in(self, traceback: _Traceback) -> None:
        if traceback.stand_in:
            self._withdraw(traceback.stand_in)
            traceback.stand_in = None

    def _chain(self, traceback: _Traceback, event: Event) -> None:
        """A chain is one failure, told by its most telling link."""
        earlier = traceback.raised
        if earlier:
            before, now = _tells(earlier), _tells(event)
            if before > now or (before == now and traceback.is_directly_caused):
                if earlier.footing is event.footing:
                    return
                event = evolve(earlier, footing=event.footing)
            self._withdraw(earlier)
        traceback.raised = event
        self._add(event)

    def _read_message(
        self, traceback: _Traceback, event: Event | None, exception: str | None
    ) -> Event | None:
        """The later lines of a message may say what its first does not."""
        raised = traceback.raised
        if raised is None or event is None or exception or event.footing is Footing.HANDLED:
            return event
        if event.failure.standing is Standing.WRAPPER or event.failure.signal:
            return event
        if event.failure.standing is Standing.FATAL and event.failure.kind is None:
            return event  # the scheduler's or the kernel's word
        if raised.failure.cause is Cause.exception and raised.failure.standing is Standing.CAUSE:
            if event.failure.standing < Standing.CAUSE:
                return event
        elif _tells(event) < _tells(raised):
            return event
        event.footing, event.location = raised.footing, raised.location
        if raised.report is None or raised.failure.only_says_that_it_failed:
            self._withdraw(raised)
        traceback.raised = event
        return event


_CUT_SHORT = failures.JOB_FAILED._replace(
    identity="traceback", summary="A traceback begins, and its exception is not in the log."
)


class _Tells(IntEnum):
    """How much an exception says about the cause, beside the others of its chain."""

    THAT_SOMETHING_FAILED = auto()
    LITTLE = auto()
    THAT_IT_WAITED = auto()
    OF_A_BUG = auto()
    A_KNOWN_CAUSE = auto()
    A_FATAL_CAUSE = auto()


def _tells(event: Event) -> _Tells:
    failure = event.failure
    is_cause = failure.standing >= Standing.CAUSE
    if failure.only_says_that_it_failed:
        return _Tells.THAT_SOMETHING_FAILED
    if failure.cause is Cause.exception:
        return _Tells.OF_A_BUG if is_cause else _Tells.LITTLE
    if failure.cause in (Cause.hang, Cause.network) and not is_cause:
        return _Tells.THAT_IT_WAITED
    return _Tells.A_FATAL_CAUSE if failure.standing is Standing.FATAL else _Tells.A_KNOWN_CAUSE
