"""Process pools and loaders, which raise in the parent what went wrong in a worker."""

import re

from enforce._base.chains import walk
from enforce._base.text import text_of

# concurrent.futures, multiprocessing and joblib give the worker's traceback as a cause. Ray and
# torch.multiprocessing have classes of their own.
_REMOTE_CLASSES = frozenset(
    {"_RemoteTraceback", "RemoteTraceback", "RayTaskError", "ProcessRaisedException"}
)
_FROM_A_DATALOADER = r"Caught \w+ in DataLoader worker process \d"


def came_from_another_process(exception: BaseException) -> bool:
    return any(
        not _REMOTE_CLASSES.isdisjoint(cls.__name__ for cls in type(link).__mro__)
        or re.match(_FROM_A_DATALOADER, text_of(link))
        for link in walk(exception, stop_at=lambda each: isinstance(each, BaseExceptionGroup))
    )
