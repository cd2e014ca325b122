"""A launch with no look at the last error. A wait does not report a launch that was refused."""

import re
from collections.abc import Iterator
from itertools import pairwise

from enforce._lint.cpp.fixes import check_launch
from enforce._lint.cpp.flow import flow_of
from enforce._lint.cpp.site import Site
from enforce._lint.cpp.unit import Unit
from enforce._lint.findings import Example, Hit, Rule

_KERNEL = re.compile(
    r"(?:hipLaunchKernelGGL\W*(?:HIP_KERNEL_NAME)?)?\W*((?:\w|::|\.|->)*)", re.ASCII
)


def _kernel_of(launch: Site) -> str:
    name = _KERNEL.match(launch.unit.code, launch.start, launch.end)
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
        if following and flow.is_overwritten(launch, following, flow.looks):
            limit = "the next launch"
        elif not flow.can_be_read(launch, flow.looks, launch.functions[-1].node):
            limit = "the function ends"
        else:
            continue
        kernel = _kernel_of(launch)
        message = f"the launch of {kernel} is not checked before {limit}"
        yield unit.hit(launch, message, check_launch(launch, kernel))


RULE = Rule(
    "unchecked-launch",
    "Nothing looks at the last error between a launch and the next, or the function's end.",
    (
        Example(
            ".cu",
            "void run() { scale<<<8, 256>>>(); }",
            'void run() { scale<<<8, 256>>>(); ENFORCE_LAUNCH_SUCCESS("scale"); }',
        ),
    ),
    _find,
)
