"""A launch with no look at the last error. A wait does not report a launch that was refused."""

import re
from collections.abc import Iterator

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
    for at, launch in unit.launches.items():
        if not unit.is_new(at) or not (launch.is_discarded or launch.is_returned):
            continue
        if flow.is_cleared_unseen(launch):
            limit = "the last error is cleared"
        elif not flow.is_seen_later(launch):
            limit = "the function ends"
        else:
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
