"""What users are told of a job: its diagnosis, joined with what the watcher saw of its calls."""

from posixpath import dirname
from typing import Any

from attrs import frozen

from enforce._diagnose.diagnosis import Diagnosis
from enforce._logs.paths import UnreadableError
from enforce._verdict.call_hints import correct_the_hint
from enforce._verdict.data import as_data
from enforce._verdict.stale_errors import blame_a_dropped_call
from enforce._watch.stored import Entry, merged, read_watch_record


@frozen
class Verdict:
    diagnosis: Diagnosis
    watched: Entry  # the keys that its JSON gains if the job's calls were watched

    def to_dict(self) -> dict[str, Any]:
        return as_data(self.diagnosis) | self.watched


def verdict_on(diagnosis: Diagnosis) -> Verdict:
    watched = _watched(diagnosis)
    if watched and diagnosis.root:
        correct_the_hint(diagnosis.root, watched)
        diagnosis.reason = blame_a_dropped_call(diagnosis.root, watched) or diagnosis.reason
    return Verdict(diagnosis, watched)


def _watched(diagnosis: Diagnosis) -> Entry:
    kept, aside = (
        {dirname(each.path) for each in inputs if each.path.endswith("/run.json")}
        for inputs in (diagnosis.read, diagnosis.set_aside)
    )
    records = {}  # by their wrappers' folders
    for source, content in diagnosis.watch_files.items():
        try:
            if dirname(source.path) not in aside - kept:
                records[dirname(source.path)] = read_watch_record(content)
        except UnreadableError as problem:
            diagnosis.unread[source] = str(problem)
    gaps = [f"The wrapper in {each} has left no record of calls." for each in kept - records.keys()]
    return merged([*records.values(), {"unseen": sorted(gaps)}]) if records else {}
