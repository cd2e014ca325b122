"""The evidence that an error looks up on the spot, which only some kinds have."""

from enforce._base.log import best_effort
from enforce._base.taxonomy import Kind
from enforce._errors import Error, amend, is_injected
from enforce._raising.memory_evidence import measure


def gather(error: Error, adopted: BaseException | None = None) -> None:
    """`adopted` is the framework's exception, if the error stands for one."""
    if error.kind is Kind.out_of_memory and not is_injected(error):
        with best_effort("asking who holds the memory"):
            amend(error, **measure(error, adopted))
