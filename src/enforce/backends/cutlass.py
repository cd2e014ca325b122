"""Statuses of CUTLASS."""

from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CutlassError


class MisalignedOperandError(
    CutlassError, _kinds.InvalidCallError, status_name="kErrorMisalignedOperand", code=1
):
    """An operand is not aligned as this kernel needs."""

    hint = (
        "Pad the sizes and leading dimensions to the kernel's alignment, often 16 bytes, or choose "
        "a kernel that needs less."
    )


class InvalidDataTypeError(
    CutlassError, _kinds.InvalidCallError, status_name="kErrorInvalidDataType", code=2
):
    """This kernel does not take the data type."""


class InvalidLayoutError(
    CutlassError, _kinds.InvalidCallError, status_name="kErrorInvalidLayout", code=3
):
    """This kernel does not take the layout."""


class InvalidProblemError(
    CutlassError, _kinds.InvalidCallError, status_name="kErrorInvalidProblem", code=4
):
    """This kernel cannot handle a problem of this shape."""


class NotSupportedError(
    CutlassError, _kinds.UnsupportedError, status_name="kErrorNotSupported", code=5
):
    """The operation is not available on this GPU, or with these options."""


class WorkspaceNullError(
    CutlassError, _kinds.InvalidCallError, status_name="kErrorWorkspaceNull", code=6
):
    """The kernel needs a workspace, and was given none."""

    hint = "Allocate what get_workspace_size asks for."


class InternalError(CutlassError, _kinds.InternalError, status_name="kErrorInternal", code=7):
    """The kernel could not be set up or launched."""

    hint = (
        "Check that it was built for this GPU, and that its tile fits in the GPU's shared memory."
    )


class ArchMismatchError(
    CutlassError, _kinds.ArchMismatchError, status_name="kErrorArchMismatch", code=8
):
    """The kernel was not built for this GPU."""


class InsufficientDriverError(
    CutlassError, _kinds.DriverError, status_name="kErrorInsufficientDriver", code=9
):
    """The driver is too old for this kernel."""


class MemoryAllocationError(
    CutlassError, _kinds.OutOfMemoryError, status_name="kErrorMemoryAllocation", code=10
):
    """CUDA out of memory. The kernel could not be launched for lack of it."""


class InvalidError(CutlassError, _kinds.InternalError, status_name="kInvalid", code=11):
    """The operation gave no definite status."""
