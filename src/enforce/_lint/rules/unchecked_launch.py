"""A launch with no look at the last error. A wait does not report a launch that was refused."""

import re
from collections.abc import Iterator
from itertools import pairwise

from enforce._lint.cpp.fixes import check_launch
from enforce._lint.cpp.flow import flow_of
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Hit
from enforce._lint.rules.rule import Example, Rule

_KERNEL = re.compile(
    r"(?:hipLaunchKernelGGL\W*(?:HIP_KERNEL_NAME)?)?\W*((?:\w|::|\.|->)*)", re.ASCII
)


def _kernel_of(launch: Site) -> str:
    name = _KERNEL.match(launch.tree.code, launch.start, launch.end)
    return (name and name[1]) or "kernel"


def _find(unit: Unit) -> Iterator[Hit]:
    # What follows a macro's use cannot be seen from its body.
    if unit.macro or not unit.launches:
        return
    flow = flow_of(unit)
    for at, next_at in pairwise([*unit.launches, -1]):
        launch, following = unit.launches[at], unit.launches.get(next_at)
        if not unit.is_new(at) or not launch.is_discarded:
            continue
        # CUDA keeps a failure until it is read. Before ROCm 7, HIP's next success erases it.
        is_erased = unit.file.runtime == "hip"
        if flow.is_cleared_unseen(launch):
            limit = "the last error is cleared"
        elif is_erased and following and flow.is_overwritten(launch, following, flow.looks):
            limit = "the next launch"
        elif flow.can_be_read(launch, flow.looks, launch.functions[-1].node):
            continue
        else:
            limit = "the function ends"
            if flow.is_seen_by_a_caller(launch):
                continue
        kernel = _kernel_of(launch)
        message = f"the launch of {kernel} is not checked before {limit}"
        yield unit.hit(launch, message, check_launch(unit, launch, kernel))


RULE = Rule(
    "unchecked-launch",
    "Nothing looks at the last error after a launch, in its function or in any caller.",
    "A launch that is refused, for its shape or for having no code for the card, shows only in the "
    "last error. A synchronize after it succeeds, and the kernel has not run.",
    (
        Example(
            ".cu",
            "void run() { scale<<<8, 256>>>(); }",
            "void run() { scale<<<8, 256>>>(); CHECK(cudaGetLastError()); }",
        ),
    ),
    _find,
)
