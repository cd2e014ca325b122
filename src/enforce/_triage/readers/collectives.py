"""Which collective a rank was in, from the lines of PyTorch's watchdog and its debug checks."""

import re

from enforce._triage.events import Line
from enforce._triage.evidence import Collective, Evidence
from enforce._triage.ranks import as_rank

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


def read(line: Line, evidence: Evidence) -> None:
    for told, operation, shape in _FINGERPRINT.findall(line.text):
        if (rank := as_rank(told)) is not None:
            evidence.note_last_in(
                Collective(operation.lower(), _FINGERPRINTS, size=shape), 1 << rank
            )
    rank = line.writer.rank
    if rank is None:
        return
    if work := _WORK.search(line.text):
        rank_in_group, number, operation, size = work.groups()
        if operation in _BETWEEN_TWO_RANKS:
            evidence.in_message |= 1 << rank
        # The line names no group. Where the rank's number in it is its own, take it for the world.
        elif int(rank_in_group) == rank:
            size = (size or "") if operation in _SAME_SIZE_ON_EVERY_RANK else ""
            evidence.note_waiting(Collective(operation, "", int(number), size), 1 << rank)
    elif (enqueued := _ENQUEUED.search(line.text)) and (group := _GROUP.search(line.text)):
        evidence.note_enqueued(group[1] or "0", int(enqueued[1]), 1 << rank)
