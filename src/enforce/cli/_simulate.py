"""`enforce simulate`."""

import os
import signal
import sys
from argparse import Namespace
from contextlib import suppress

from enforce._base import caller
from enforce._base.printable import show_size
from enforce._simulator.environment import Simulation, environment_for
from enforce._simulator.folders import choose_folder
from enforce._simulator.values import (
    MOST_DEVICES,
    Fault,
    check_memory,
    read_arch,
    read_fault,
    read_size,
)
from enforce.cli._output import UsageError, complain, reading


def run(arguments: Namespace) -> int:
    simulation = _read_simulation(arguments)
    command = arguments.job[1:] if arguments.job[:1] == ["--"] else arguments.job
    if not command or not command[0]:
        raise UsageError("give a command to run: enforce simulate -- COMMAND...")
    given = caller.environment_of(os.getpid()) or os.environ
    try:
        environment = environment_for(simulation, choose_folder(), given)
    except OSError as failure:
        raise UsageError(f"cannot set up the simulation: {failure}") from None
    _announce(simulation)
    caller.restore_write_signals()
    try:
        os.execvpe(command[0], command, environment)
    except OSError as failure:
        message, code = caller.cannot_run(command, failure)
        complain(message)
        return code


def _read_simulation(arguments: Namespace) -> Simulation:
    with reading("--memory"):
        memory = check_memory(read_size(arguments.memory), arguments.memory)
    with reading("--occupied"):
        occupied = read_size(arguments.occupied)
        if occupied > memory:
            raise ValueError(f"{arguments.occupied} is more than the memory, {arguments.memory}")
    with reading("--arch"):
        arch = read_arch(arguments.arch)
    with reading("--devices"):
        devices = int(arguments.devices) if arguments.devices.strip().isdecimal() else 0
        if not 1 <= devices <= MOST_DEVICES:
            raise ValueError(f"{arguments.devices!r} is not a number from 1 to {MOST_DEVICES}")
    with reading("--fault"):
        faults = [_read_fault(each, arch.platform) for each in arguments.fault]
    return Simulation(memory, occupied, arch, devices, faults)


def _read_fault(text: str, platform: str) -> Fault:
    kernel, _, status = text.rpartition("=")
    if not (kernel and status):
        raise ValueError(f"{text!r} is not KERNEL=STATUS, such as gather=cudaErrorIllegalAddress")
    return read_fault(kernel, status, platform)


def _announce(simulation: Simulation) -> None:
    cards = f"{simulation.devices} simulated GPUs" if simulation.devices > 1 else "a simulated GPU"
    size = show_size(simulation.memory)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    # The command runs even if no one can be told.
    with suppress(OSError):
        if sys.stderr is not None:
            complain(
                f"running on {cards} ({simulation.arch.name}, {size}): kernels do not run, and "
                "computed values mean nothing."
            )
