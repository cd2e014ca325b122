"""The evidence that an error looks up on the spot, which only some kinds have."""

from enforce._base.log import best_effort
from enforce._base.state import Basis
from enforce._base.taxonomy import Kind
from enforce._errors import Error, amend, basis_of, is_a_gpu_packages, is_injected
from enforce._raising.memory_evidence import measure


def gather(error: Error, adopted: BaseException | None = None) -> None:
    """`adopted` is the framework's exception, if the error stands for one."""
    if error.kind is Kind.out_of_memory and _happened_here(error):
        with best_effort("asking who holds the memory"):
            amend(error, **measure(error, adopted))
    elif error.kind is Kind.arch_mismatch and _happened_here(error):
        with best_effort("looking for the code that is missing"):
            from enforce._raising.code_evidence import look_for_code  # pyelftools is slow to import

            amend(error, **look_for_code(error))


def _happened_here(error: Error) -> bool:
    # Text that no GPU package raised may be about another machine's card.
    is_hearsay = basis_of(error) is not Basis.status and not is_a_gpu_packages(error)
    return not is_hearsay and not is_injected(error)
