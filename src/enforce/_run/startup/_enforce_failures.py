"""What a process of the job writes once something is wrong. It is loaded only when needed."""
# ruff: noqa: PTH105, PTH118, PTH120, PTH123 (pathlib is slow to import)

import _thread
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType, TracebackType
    from typing import Any

    from enforce._run.startup._enforce_recorder import (
        Recorder,
        calls_ray_task,
        is_ray_worker,
        rank_in_torch,
        sealed,
    )

    Place = tuple[str, int, str]  # a file, a line and a function
else:
    from _enforce_recorder import Recorder, calls_ray_task, is_ray_worker, rank_in_torch, sealed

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
    frames = _places(list(traceback.walk_tb(trace))[::-1])
    write_exception(recorder, module + cls.__qualname__, message, text, frames, now)


def write_exception(
    recorder: Recorder, name: str, message: str, text: str, frames: "list[Place]", now: float
) -> None:
    facts = {
        "type": name,
        "message": _without_middle(message, _LONGEST_MESSAGE),
        "traceback": _without_middle(text, _LONGEST_TRACEBACK),
    }
    # Only the wrapper can tell which of these words the job has printed, and may be kept.
    secret = sealed(ascii(facts).encode(), recorder.seal, now)
    _write_record(recorder, ".exception", now, frames, sealed=secret.hex())
    if rank_in_torch() is not None and any(word in message.lower() for word in _TIMEOUT_WORDS):
        # Some other rank is stuck. Every wrapper of the job watches this file.
        root, name = os.path.split(os.path.dirname(recorder.folder))
        _write(os.path.join(root, ".enforce-mark-timed-out"), os.fsencode(f"{now!r} {name}"))
        _write_flight_records(recorder)


def record_rank(recorder: Recorder, rank: "int | None", source: str) -> None:
    if rank is not None:
        _write(recorder.stem + ".rank", ascii({"rank": rank, "source": source}).encode())


def answer_requests(recorder: Recorder) -> None:
    """A thread's life. It needs the GIL, but no signal, so it also serves a wrapper elsewhere."""
    answered = _read_request(recorder)
    while True:
        time.sleep(recorder.period)
        request = _read_request(recorder)
        if request != answered:
            answered = request
            frames = _frames_at_work(recorder)
            try:
                _write_flight_records(recorder)
            finally:
                _write_record(recorder, ".answer", time.time(), _places(frames), request=request)


def _frames_at_work(recorder: Recorder) -> "list[tuple[FrameType, int]]":
    # With no GIL, a thread's frames are freed as we read them. The wrapper then sends a signal.
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        return []
    frames = _frames_from(sys._current_frames().get(recorder.main_thread))
    if is_ray_worker():
        return next(filter(_is_a_task, _threads_and_coroutines()), frames)
    return frames


def _frames_from(frame: "FrameType | None") -> "list[tuple[FrameType, int]]":
    frames = []
    while frame:
        frames.append((frame, frame.f_lineno))
        frame = frame.f_back
    return frames


def _threads_and_coroutines() -> "Iterator[list[tuple[FrameType, int]]]":
    """Threads first, since one that blocks its loop holds up all the coroutines."""
    threads = [_frames_from(each) for each in sys._current_frames().values()]
    yield from threads
    if any(frame.f_code.co_name == "run_forever" for each in threads for frame, _ in each):
        import gc
        from types import CoroutineType

        # asyncio's tasks lead only to Ray's compiled coroutines, which hide what they await.
        yield from [_awaited_by(each) for each in gc.get_objects() if type(each) is CoroutineType]


def _awaited_by(coroutine: "Any") -> "list[tuple[FrameType, int]]":
    frames = []
    while coroutine is not None:
        frame = getattr(coroutine, "cr_frame", None)
        if frame:
            frames.append((frame, frame.f_lineno))
        coroutine = getattr(coroutine, "cr_await", None)
    return frames[::-1]


def _is_a_task(frames: "list[tuple[FrameType, int]]") -> bool:
    return any(calls_ray_task(each.f_code.co_filename, each.f_code.co_name) for each, _ in frames)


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


def _places(frames: "list[tuple[FrameType, int]]") -> "list[Place]":
    return [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]


def _write_record(
    recorder: Recorder,
    suffix: str,
    now: float,
    frames: "list[Place]",
    **facts: object,
) -> None:
    stack = [
        {"file": file, "line": line, "function": function}
        for file, line, function in frames[:_MOST_FRAMES]
    ]
    rank = None if recorder.is_copy_of_rank else rank_in_torch()
    _write(recorder.stem + suffix, ascii(dict(facts, time=now, rank=rank, stack=stack)).encode())


def _write(path: str, data: bytes) -> None:
    # Not enforce's own writer, since this Python may not have enforce.
    # Two threads may write one record at once, so each has its own draft.
    draft = f"{path}.{os.getpid()}.{_thread.get_ident()}.draft"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    os.replace(draft, path)


def _without_middle(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit // 2] + "\n...\n" + text[-limit // 2 :]
