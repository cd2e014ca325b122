"""The same as `unchecked-call`, for a free or a destroy, where it matters less."""

from functools import partial

from enforce._lint.findings import Example, Rule
from enforce._lint.rules.unchecked_call import find_in_cpp, find_in_python

RULE = Rule(
    "unchecked-cleanup",
    "The status of a free or a destroy is dropped, or stored and never read.",
    (
        Example(
            ".hip",
            "Buffer::~Buffer() { hipFree(data); }",
            "Buffer::~Buffer() { ENFORCE_GPU_WARN(hipFree(data)); }",
        ),
        Example(
            ".py",
            "from hip import hip\nhip.hipFree(data)",
            "from hip import hip\nenforce.warn(hip.hipFree(data))",
        ),
    ),
    partial(find_in_cpp, cleanup=True),
    partial(find_in_python, cleanup=True),
    fails_the_run=False,
)
