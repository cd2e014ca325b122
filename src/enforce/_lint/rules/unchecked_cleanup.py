"""The same as `unchecked-call`, for a free or a destroy, where it matters less."""

from functools import partial

from enforce._lint.rules.rule import Example, Rule
from enforce._lint.rules.unchecked_call import find_in_cpp, find_in_python

RULE = Rule(
    "unchecked-cleanup",
    "The status of a free or a destroy, or of `cudaGetLastError`, is dropped.",
    "A free is often the first call after a kernel's fault, and the only one to hear of it. It "
    "should print a failure, and need not stop.",
    (
        Example(
            ".cpp",
            "void run() { cudaFree(data); }",
            "void run() { ENFORCE_OR_LOG(cuda, cudaFree(data)); }",
        ),
        Example(
            ".py",
            "from cuda.bindings import driver\ndef run(): driver.cuMemFree(data)",
            "from cuda.bindings import driver\ndef run(): enforce.warn(driver.cuMemFree(data))",
        ),
    ),
    partial(find_in_cpp, cleanup=True),
    partial(find_in_python, cleanup=True),
    fails_the_run=False,
)
