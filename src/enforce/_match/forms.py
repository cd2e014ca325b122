"""Telling an exception that reports a GPU failure from one whose text only mentions it.

A message can hold a file's name, a prompt or another server's reply. So it counts only if it opens
as the programs that emit GPU failures open theirs, or if its class is one for such failures.
"""

import builtins
import re
from functools import cache

from enforce._base.text import text_of
from enforce._catalog.registry import LIBRARIES
from enforce._errors import Error
from enforce._frameworks.pools import holds_a_traceback
from enforce._frameworks.registry import is_for_gpu_failures
from enforce._match.text import matches_a_users_rule

_LIBRARY = "|".join(name for name, library in LIBRARIES.items() if library.is_built_in)
_PART = "runtime|driver|api|call|kernel|launch|unknown|frontend|backend|initialization"
_COMPLAINT = r"(?:error|failure|failed|exception)\b"
_OPENINGS = (
    # Our own headline, as an extension with no bridge raises it.
    r"(?:\w+|unknown status) \([\w-]+(?: -?\d+)?\): ",
    # A library or one of its functions, and then the complaint.
    rf"(?i:(?:{_LIBRARY}|rocm|cublaslt|hipblaslt|gpu)[ _]?"
    rf"(?:(?:{_PART}) ){{0,3}}{_COMPLAINT})",
    rf"(?:Call to )?(?!\w*(?:Error|Status))(?:cu[A-Z]|(?:{_LIBRARY})[A-Z_])\w*(?:\([^()]*\))?:? "
    r"(?:failed|returned|results in)\b",
    r"(?:CUDA|HIP|GPU) out of memory\b",
    # A status's name, with nothing else or with the description that a hand-written check adds.
    r"\w+$",
    r"\w+: (?:out of memory|an illegal |invalid |device-side assert|unspecified launch)",
    # The loader, and the bindings that call it.
    r"(?:\[Errno \d+\] )?lib[\w-]+\.so[\d.]*: cannot open shared object",
    r"(?i:failed to dlopen) ",
    # PyTorch
    r"No (?:CUDA|HIP) GPUs are available|Found no NVIDIA driver|The NVIDIA driver on your system",
    r"Unexpected error from (?:cuda|hip)GetDeviceCount|Cannot re-initialize CUDA",
    r"Attempting to deserialize object on (?:a )?CUDA|ProcessGroupNCCL is only supported with GPUs",
    r"(?:GET|FIND) was unable to find an engine|Unable to find a valid cuDNN algorithm",
    r"Allocation on device|CUDA graphs must be captured|NCCL communicator was aborted",
    r"(?:Cannot|Attempt to) [\w: ]{1,100} during (?:a )?(?:CUDA|HIP) graph capture",
    r"(?:\[[\w ()]+\] )*Watchdog caught collective operation timeout",
    r"device >= 0 && device < num_gpus",
    # Kernel libraries
    r"Triton Error \[(?:CUDA|HIP)\]|GPUassert:|Flash(?:Attention|Infer) (?:only supports|requires)",
    r"[\w: ]{1,40} failed(?: to synchronize| on \w+ step)?: (?:cuda|hip)Error\w+: [a-z]",  # Thrust
    # Allocators: CuPy's, RMM's, XLA's and Warp's
    r"Out of memory allocating [\d,]+ bytes|std::bad_alloc: (?:out_of_memory|CUDA error|RMM)",
    r"RESOURCE_EXHAUSTED: (?:Out of memory|Failed to allocate)",
    r"Failed to allocate \d+ bytes on device 'cuda",
    # Faiss and ONNX Runtime
    r"Error in [^\n]{0,200}faiss::gpu::",
    r"Error in execution: Non-zero status code returned while running",
    r"/onnxruntime_src/onnxruntime/core/(?:providers/(?:cuda|rocm)|framework/bfc_arena)",
)
_PRINTED_EXCEPTION = r"(?ms)^([\w.]+): (.*)"
_AFTER_A_CAUSE = "\nThe above exception was the direct cause of the following exception:\n"
_AFTER_AN_UNRELATED_ONE = "\nDuring handling of the above exception, another exception occurred:\n"
_LONGEST_OPENING = 1000


def reporting_text(exception: BaseException) -> str:
    """The part of an exception's text that may report a GPU failure, which is often none."""
    text = text_of(exception)
    if holds_a_traceback(exception):
        return _reported_in_traceback(text)
    if _reports(exception, text):
        return text
    # As after `except RuntimeError as error: raise RuntimeError(f"step 3: {error}")`.
    if (handled := exception.__context__) is None:
        return ""
    quoted = text_of(handled)
    return quoted if quoted in text and _reports(handled, quoted) else ""


def _reports(exception: BaseException, text: str) -> bool:
    classes = type(exception).__mro__
    return (
        isinstance(exception, Error)
        or any(is_for_gpu_failures(str(cls.__module__), cls.__name__) for cls in classes)
        or _is_in_an_emitters_form(type(exception), text)
    )


def _is_in_an_emitters_form(cls: type, text: str) -> bool:
    line = text[:_LONGEST_OPENING].lstrip().partition("\n")[0].rstrip()
    # Under torch.ops a failed precondition of ours arrives as a ValueError or the like.
    if not issubclass(cls, RuntimeError | OSError | MemoryError) and " (enforce): " not in line:
        return False
    return _openings().match(line) is not None or matches_a_users_rule(line)


@cache
def _openings() -> re.Pattern[str]:
    return re.compile("|".join(_OPENINGS), re.ASCII)


def _reported_in_traceback(text: str) -> str:
    """The messages that report a failure, of the exception that ends it and of its causes."""
    sections = text.rpartition(_AFTER_AN_UNRELATED_ONE)[2].split(_AFTER_A_CAUSE)
    printed = filter(None, (re.search(_PRINTED_EXCEPTION, section) for section in sections))
    return "\n".join(each[0] for each in printed if _printed_one_reports(*each.groups()))


def _printed_one_reports(path: str, message: str) -> bool:
    module, _, name = path.rpartition(".")
    cls = getattr(builtins, path, RuntimeError)  # the bases of any other class are not known
    return is_for_gpu_failures(module, name) or (
        isinstance(cls, type) and _is_in_an_emitters_form(cls, message)
    )
