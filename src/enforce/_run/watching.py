"""The wrapper's part in watching GPU calls. A job that is not watched imports nothing more."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from enforce._base.files import write_whole
from enforce._base.secrets import Masker
from enforce._run.attempt import WATCH
from enforce._run.folder import Folder
from enforce._run.private_files import FOLDER_MODE
from enforce._run.startup._enforce_recorder import rank_in

if TYPE_CHECKING:
    from enforce._watch.plan import Injection

_HEADER = {"format": 1, "record": "enforce watch"}
_CALLS = "calls"  # in the working folder

UNREAD = {"unseen": ["What the watcher recorded could not be read."]}


def prepare(folder: Folder, injections: "Sequence[Injection]") -> None:
    from enforce._watch.plan import write_plan

    (folder.working / _CALLS).mkdir(FOLDER_MODE)
    write_plan(folder.working / _CALLS, injections)


def environment(folder: Folder, before: Mapping[str, str]) -> dict[str, str]:
    from enforce._watch.environment import watched_environment

    return watched_environment(folder.working / _CALLS, before)


def record(
    folder: Folder, injections: "Sequence[Injection]", has_succeeded: bool, masker: Masker
) -> dict[str, Any]:
    from enforce._watch.records import read_recording
    from enforce._watch.summary import summarize

    recording = read_recording(folder.working / _CALLS)
    return summarize(recording, injections, has_succeeded, rank_in, masker.in_text)


def store(folder: Folder, watched: dict[str, Any]) -> None:
    write_whole(folder.own / WATCH, json.dumps(_HEADER | watched).encode() + b"\n")
