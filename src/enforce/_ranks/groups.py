"""PyTorch's process groups, and what this process keeps for each while it lasts."""

import sys
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from enforce._base.log import best_effort
from enforce._base.modules import imported
from enforce._ranks.channels import Backend, Channel, Gloo
from enforce._ranks.exchange import Exchange
from enforce._ranks.member import Member
from enforce._ranks.nccl import Nccl


class _Known(NamedTuple):
    member: Member
    channels: dict[str, Channel]


_known: WeakKeyDictionary[Any, _Known] = WeakKeyDictionary()


def member_of(group: Any) -> Member | None:
    """This process's part in a group, or in the world. None if there is no job."""
    torch = imported("torch.distributed")
    if torch is None or not torch.is_available() or not torch.is_initialized():
        if group is not None:
            raise ValueError("a group was given, but torch.distributed is not initialised")
        return None
    group = torch.group.WORLD if group is None else group
    if group == torch.GroupMember.NON_GROUP_MEMBER:
        raise ValueError(f"rank {torch.get_rank()} is not a member of this group")
    if not isinstance(group, torch.ProcessGroup):
        raise TypeError(f"group must be a ProcessGroup, not {type(group).__name__}")
    return _get_to_know(group).member


def _all_channels() -> dict[str, Channel]:
    channels: dict[str, Channel] = {}
    world = sys.modules["torch.distributed"].distributed_c10d._world
    for group in list(world.pg_map):
        if group in world.pg_group_ranks:  # or another thread is still making it
            channels |= _get_to_know(group).channels
    return channels


def _get_to_know(group: Any) -> _Known:
    if (known := _known.get(group)) is not None:
        return known
    torch = sys.modules["torch.distributed"]
    ranks = sorted(torch.get_process_group_ranks(group))
    store = torch.distributed_c10d._get_process_group_store(group)
    member = Member(Exchange(store, torch.get_rank(), ranks), _all_channels)
    # The parts of one split may have the same name.
    prefix = f"{group.group_name}@{ranks[0]}"
    channels = _backends_of(group) | {"guard": member.rounds}
    named = {f"{prefix}/{name}": channel for name, channel in channels.items()}
    return _known.setdefault(group, _Known(member, named))


def _backends_of(group: Any) -> dict[str, Channel]:
    """By name, those of a process group's backends that keep a count. MPI's does not."""
    found: dict[str, Channel] = {}
    for device in group._device_types:
        with best_effort("counting a backend's collectives"):
            backend = group._get_backend(device)
            known = {"gloo": Gloo, "nccl": Nccl}.get(backend.name())
            channel = known(backend, group.group_name) if known else Backend(backend)
            channel.launched()
            found[backend.name()] = channel
    return found
