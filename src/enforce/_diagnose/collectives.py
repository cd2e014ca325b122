"""Which collective a rank was in, from the lines of PyTorch's watchdog and its debug checks."""

import re

from enforce._diagnose.sightings import Sighting
from enforce._diagnose.waits import Collective, Waits, note
from enforce._logs.ranks import as_rank, bits_of
from enforce._logs.records import Record
from enforce._match.causes import Cause

FILE = "distributed_c10d.py"  # PyTorch's, where a rank waits in a collective
WATCH = r"WorkNCCL\(SeqNum=|ast enqueued (?:NCCL )?work: | is running collective: "

_WORK = re.compile(
    r"Rank (\d{1,9})\] Watchdog caught collective operation timeout: "
    r"WorkNCCL\(SeqNum=(\d{1,18}), OpType=(\w{1,40})(?:, NumelIn=(\d{1,20}))?"
)
_ENQUEUED = re.compile(r"ast enqueued (?:NCCL )?work: (\d{1,18})")
# Older releases number the groups within each process, so there only the first is one group.
_GROUP = re.compile(r"\[PG (?:ID \d+ PG GUID (\w{1,64})|0\b)")
_FINGERPRINT = re.compile(
    r"Rank (\d{1,9}) is running collective: CollectiveFingerPrint\((?:SequenceNumber=\d+(?:, )?)?"
    r"OpType=(\w{1,40})(?:, TensorShape=\[([\d, ]{0,200})\])?"
)
_SAME_SIZE_ON_EVERY_RANK = ("ALLREDUCE", "BROADCAST")
_FINGERPRINTS = "as compared"  # the line names no group
_BETWEEN_TWO_RANKS = ("SEND", "RECV", "COALESCED")


def read(record: Record, waits: Waits) -> None:
    for told, operation, shape in _FINGERPRINT.findall(record.text):
        if (rank := as_rank(told)) is not None:
            note(waits.last_in, Collective(operation.lower(), _FINGERPRINTS, size=shape), 1 << rank)
    rank = record.writer.rank
    if rank is None:
        return
    if work := _WORK.search(record.text):
        rank_in_group, number, operation, size = work.groups()
        if operation in _BETWEEN_TWO_RANKS:
            waits.in_message |= 1 << rank
        # The line names no group. Where the rank's number in it is its own, take it for the world.
        elif int(rank_in_group) == rank:
            size = (size or "") if operation in _SAME_SIZE_ON_EVERY_RANK else ""
            waits.note_waiting(Collective(operation, "", int(number), size), 1 << rank)
    elif (enqueued := _ENQUEUED.search(record.text)) and (group := _GROUP.search(record.text)):
        note(waits.enqueued, (group[1] or "0", int(enqueued[1])), 1 << rank)


def note_waiting(sighting: Sighting, waits: Waits) -> None:
    if sighting.meaning.cause not in (Cause.hang, Cause.network):
        return
    named = re.findall(r"\d+", sighting.match.groups.get("suspects", "")) if sighting.match else []
    late = [*map(as_rank, named), sighting.rank if sighting.is_agreed else None]
    if sighting.meaning.cause is Cause.hang:
        waits.named_as_late |= bits_of(rank for rank in late if rank is not None)
    rank = sighting.any_rank
    calls = [frame.function for frame in sighting.record.frames if frame.file.endswith(FILE)]
    if calls and rank is not None and not sighting.is_agreed:
        waits.note_waiting(Collective(calls[0]), 1 << rank)
