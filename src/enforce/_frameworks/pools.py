"""Process pools and loaders, which raise in the parent what went wrong in a worker."""

import re

from enforce._base.chains import walk
from enforce._base.text import text_of

# concurrent.futures, multiprocessing and joblib give the worker's traceback as a cause.
_TRACEBACKS = ("_RemoteTraceback", "RemoteTraceback")
# Ray's and torch.multiprocessing's.
_REMOTE_CLASSES = frozenset({*_TRACEBACKS, "RayTaskError", "ProcessRaisedException"})
_FROM_A_DATALOADER = r"Caught \w+ in DataLoader worker process \d"
# The others are threads and interpreters of this process.
_FROM_PYTORCH = (
    r"Caught \w+ in (?:DataLoader worker process|replica|pin memory thread for device) \d"
    r"|\s*The following operation failed in the TorchScript interpreter"
)
_DASKS_CLIENT = "distributed.client"


def is_remote_traceback(exception: BaseException) -> bool:
    return type(exception).__name__ in _TRACEBACKS


def holds_a_traceback(exception: BaseException) -> bool:
    """Whether its text is another exception's traceback, as a pool or PyTorch passes one on."""
    return _is_of_a_remote_class(exception) or bool(re.match(_FROM_PYTORCH, text_of(exception)))


def _is_of_a_remote_class(exception: BaseException) -> bool:
    return not _REMOTE_CLASSES.isdisjoint(cls.__name__ for cls in type(exception).__mro__)


def came_from_another_process(exception: BaseException) -> bool:
    return any(
        _is_of_a_remote_class(link)
        or re.match(_FROM_A_DATALOADER, text_of(link))
        or _was_raised_again_by_dask(link)
        for link in walk(exception, stop_at=lambda each: isinstance(each, BaseExceptionGroup))
    )


def _was_raised_again_by_dask(exception: BaseException) -> bool:
    traceback = exception.__traceback__
    while traceback and traceback.tb_frame.f_globals.get("__name__") != _DASKS_CLIENT:
        traceback = traceback.tb_next
    return traceback is not None
