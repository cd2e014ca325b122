"""What a process of the job writes once something is wrong. It is loaded only when needed."""
# ruff: noqa: PTH105, PTH118, PTH120, PTH123 (pathlib is slow to import)

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType

    from enforce._run.startup._enforce_recorder import Recorder, rank_in_torch, sealed
else:
    from _enforce_recorder import Recorder, rank_in_torch, sealed

_LONGEST_MESSAGE = 4000
_LONGEST_TRACEBACK = 32000
_MOST_FRAMES = 100
_TIMEOUT_WORDS = ("timed out", "timeout")
_FLIGHT_RECORDS = {".flight": "_dump_fr_trace", ".nccl": "_dump_nccl_trace"}


def record_exception(
    recorder: Recorder, exception: BaseException, trace: "TracebackType | None", now: float
) -> None:
    import traceback

    cls = type(exception)
    module = "" if cls.__module__ in ("builtins", "__main__") else cls.__module__ + "."
    try:
        message = str.__str__(str(exception))  # a subclass has a repr of its own
    except Exception:
        message = "<unprintable>"
    text = "".join(traceback.format_exception(cls, exception, trace))
    facts = {
        "type": module + cls.__qualname__,
        "message": _without_middle(message, _LONGEST_MESSAGE),
        "traceback": _without_middle(text, _LONGEST_TRACEBACK),
    }
    frames = list(traceback.walk_tb(trace))[::-1]
    # Only the wrapper can tell which of these words the job has printed, and may be kept.
    secret = sealed(ascii(facts).encode(), recorder.seal, now)
    _write_record(recorder, ".exception", now, frames, sealed=secret.hex())
    if rank_in_torch() is not None and any(word in message.lower() for word in _TIMEOUT_WORDS):
        # Some other rank is stuck. Every wrapper of the job watches this file.
        root, name = os.path.split(os.path.dirname(recorder.folder))
        _write(os.path.join(root, ".enforce-mark-timed-out"), os.fsencode(f"{now!r} {name}"))
        _write_flight_records(recorder)


def answer_requests(recorder: Recorder) -> None:
    """A thread's life. It needs the GIL, but no signal, so it also serves a wrapper elsewhere."""
    answered = _read_request(recorder)
    while True:
        time.sleep(recorder.period)
        request = _read_request(recorder)
        if request != answered:
            answered = request
            frames = []
            frame = sys._current_frames().get(recorder.main_thread)
            while frame:
                frames.append((frame, frame.f_lineno))
                frame = frame.f_back
            try:
                _write_flight_records(recorder)
            finally:
                _write_record(recorder, ".answer", time.time(), frames, request=request)


def _read_request(recorder: Recorder) -> str:
    try:
        with open(os.path.join(recorder.folder, "request"), encoding="ascii") as file:
            return file.read()
    except OSError:
        return ""


def _write_flight_records(recorder: Recorder) -> None:
    if rank_in_torch() is None or recorder.is_copy_of_rank:
        return
    for suffix, name in _FLIGHT_RECORDS.items():
        dump = getattr(sys.modules["torch._C._distributed_c10d"], name, None)
        if dump:
            # Every collective, but no stacks: resolving those takes many seconds.
            _write(recorder.stem + suffix, dump(True, False, False))


def _write_record(
    recorder: Recorder,
    suffix: str,
    now: float,
    frames: "list[tuple[FrameType, int]]",
    **facts: object,
) -> None:
    stack = [
        {"file": frame.f_code.co_filename, "line": line, "function": frame.f_code.co_name}
        for frame, line in frames[:_MOST_FRAMES]
    ]
    rank = None if recorder.is_copy_of_rank else rank_in_torch()
    _write(recorder.stem + suffix, ascii(dict(facts, time=now, rank=rank, stack=stack)).encode())


def _write(path: str, data: bytes) -> None:
    draft = f"{path}.{os.getpid()}.draft"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def _without_middle(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit // 2] + "\n...\n" + text[-limit // 2 :]
