"""What an exception reports: by its type and code, by its text, or by its causes."""

import sys

from enforce._base.chains import walk
from enforce._base.taxonomy import Kind
from enforce._base.text import text_of
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.registry import LIBRARIES
from enforce._classify.causes import Standing, standing
from enforce._classify.equivalents import ON_AMD
from enforce._classify.text import classify_text
from enforce._errors import Error

_CUPY = ("cupy", "cupy_backends")
_PACKAGES_WITH_CODES = (*_CUPY, "cuda", "nccl", "numba", "numba_cuda", "nvmath", "pynvml")
_CODE_ATTRIBUTES = ("status", "result", "value", "code")
# By class name in lower case, since each package spells the libraries in its own way.
_LIBRARY_OF_CLASS = {f"{name}error": name for name in LIBRARIES if name != "cuda"} | {
    "cudaruntimeerror": "cuda",
    "cudadrivererror": "cuda_driver",
    "cudaapierror": "cuda_driver",
    "cublaslterror": "cublas",
    "cusolverdnerror": "cusolver",
}
_KIND_OF_CLASS = {
    ("torch", "OutOfMemoryError"): Kind.out_of_memory,
    ("cupy", "OutOfMemoryError"): Kind.out_of_memory,
    ("cupy", "CompileException"): Kind.compilation,
    ("cuda", "CUDAOutOfMemoryError"): Kind.out_of_memory,
    ("cuda", "DynamicLibNotFoundError"): Kind.driver,
}


def classify_exception(exception: BaseException) -> Error | None:
    found: Error | None = None
    for current in walk(exception):
        error = _classify_alone(current)
        if error is not None and (found is None or standing(error) > standing(found)):
            found = error
        if error is exception or (found is not None and standing(found) is Standing.FATAL):
            break
    return found


def _classify_alone(exception: BaseException) -> Error | None:
    if isinstance(exception, Error):
        return exception
    text = text_of(exception)
    classes = [
        (str(cls.__module__).partition(".")[0], cls.__name__) for cls in type(exception).__mro__
    ]
    for package, name in classes:
        if (package, name) == ("torch", "AcceleratorError"):
            # Other accelerators use this class too, with codes of their own.
            library = {"CUDA error": "cuda", "HIP error": "hip"}.get(text.partition(":")[0])
            error = _by_code(exception, library, ("error_code",))
        elif package in _PACKAGES_WITH_CODES:
            error = _by_code(exception, _library_of(package, name), _CODE_ATTRIBUTES)
        else:
            error = None
        if error is not None:
            return error
    from_text = classify_text(text)
    kind = next((_KIND_OF_CLASS[each] for each in classes if each in _KIND_OF_CLASS), None)
    if kind is None or (from_text is not None and from_text.kind is kind):
        return from_text
    return error_of_kind(kind)


def _library_of(package: str, name: str) -> str | None:
    library = _LIBRARY_OF_CLASS.get(name.lower())
    runtime = sys.modules.get("cupy_backends.cuda.api.runtime")
    if library and package in _CUPY and getattr(runtime, "is_hip", False):
        return ON_AMD.get(library)
    return library


def _by_code(exception: BaseException, library: str | None, names: tuple[str, ...]) -> Error | None:
    for name in names if library else ():
        code = getattr(exception, name, None)
        if library and isinstance(code, int) and not LIBRARIES[library].succeeded(code):
            return error_for_code(library, int(code))
    return None
