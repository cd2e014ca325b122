"""What the distributed guard and triage assume of PyTorch's NCCL backend, with one rank."""

import os
import pickle
import time

import pytest

import enforce
from enforce._diagnose.flight_records import read_flight_record
from enforce._ranks.groups import member_of
from enforce._ranks.nccl import does_device_drain
from enforce._ranks.verdict import Verdict
from support.gpu import with_pytorch
from support.processes import own_process

pytestmark = with_pytorch


def start():
    """Gives PyTorch, and the channel that enforce makes of the backend."""
    import torch

    os.environ["NCCL_SOCKET_IFNAME"] = "lo"
    dist = torch.distributed
    dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)
    (channel,) = member_of(None)._nccl_channels().values()
    return torch, channel


def send_to_itself(dist, message):
    both = [dist.P2POp(dist.isend, message, 0), dist.P2POp(dist.irecv, message.clone(), 0)]
    for work in dist.batch_isend_irecv(both):
        work.wait()


@own_process
def test_collectives_are_counted_and_messages_are_seen_in_the_flight_record():
    torch, channel = start()
    dist, total, began = torch.distributed, torch.tensor([5]).cuda(), time.time_ns()
    assert (channel.launched(), channel.has_communicator()) == (0, False)
    dist.all_reduce(total)
    assert (channel.launched(), channel.has_communicator()) == (1, True)
    assert not channel.has_messages_since(0, began)

    send_to_itself(dist, total)
    assert does_device_drain(60)
    assert (channel.launched(), total.item()) == (1, 5)
    assert channel.has_messages_since(0, began)
    assert not channel.has_messages_since(1, time.time_ns())
    assert not channel.awaits(only_messages_since=None)

    record = pickle.loads(torch._C._distributed_c10d._dump_nccl_trace(True, False, False))
    assert [each["is_p2p"] for each in record["entries"]] == [False, True, True, False]
    evidence = read_flight_record(record, "trace_0", 0)
    assert (evidence.waits.reached, list(evidence.tally)) == ({("0", 1): 1}, [])
    dist.destroy_process_group()


@pytest.mark.full
@own_process
def test_a_communicator_can_be_made_and_aborted_and_then_refuses_work():
    torch, channel = start()
    channel.join_creation(torch.device("cuda", 0))
    assert channel.has_communicator()
    channel.abort(Verdict())
    with pytest.raises(enforce.CommunicationError, match="aborted"), enforce.distributed.guard():
        torch.distributed.all_reduce(torch.tensor([5]).cuda())
