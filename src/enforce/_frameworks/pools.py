"""Process pools and loaders, which raise in the parent what went wrong in a worker."""

import re

from enforce._base.chains import walk
from enforce._base.text import text_of

# concurrent.futures, multiprocessing and joblib give the worker's traceback as a cause.
_TRACEBACKS = ("_RemoteTraceback", "RemoteTraceback")
# Ray's and torch.multiprocessing's.
_REMOTE_CLASSES = frozenset({*_TRACEBACKS, "RayTaskError", "ProcessRaisedException"})
_FROM_A_DATALOADER = r"Caught \w+ in DataLoader worker process \d"
_DASKS_CLIENT = "distributed.client"


def is_remote_traceback(exception: BaseException) -> bool:
    return type(exception).__name__ in _TRACEBACKS


def came_from_another_process(exception: BaseException) -> bool:
    return any(
        not _REMOTE_CLASSES.isdisjoint(cls.__name__ for cls in type(link).__mro__)
        or re.match(_FROM_A_DATALOADER, text_of(link))
        or _was_raised_again_by_dask(link)
        for link in walk(exception, stop_at=lambda each: isinstance(each, BaseExceptionGroup))
    )


def _was_raised_again_by_dask(exception: BaseException) -> bool:
    traceback = exception.__traceback__
    while traceback and traceback.tb_frame.f_globals.get("__name__") != _DASKS_CLIENT:
        traceback = traceback.tb_next
    return traceback is not None
