"""What an exception reports: by its type and code, by its text, or by its causes."""

from collections.abc import Callable

from enforce._base.chains import walk
from enforce._base.companions import companion_of
from enforce._base.state import Basis
from enforce._base.taxonomy import Kind
from enforce._base.text import text_of
from enforce._catalog.lookup import error_for_code, error_of_kind
from enforce._catalog.status_types import on_amd
from enforce._errors import Error, GpuError, amend, compose, set_basis
from enforce._frameworks import pytorch
from enforce._frameworks.interface import Status
from enforce._frameworks.registry import read_exception, was_raised_by_a_gpu_package
from enforce._match.causes import standing
from enforce._match.equivalents import equivalent
from enforce._match.forms import reporting_text
from enforce._match.text import classify_text


def classify_exception(exception: BaseException) -> Error | None:
    """What it reports or, failing that, what its text mentions."""
    return reported_by(exception) or _likeliest(exception, _mentioned_by)


def reported_by(exception: BaseException) -> Error | None:
    """By type, code or an emitter's own form, and never by a mention."""
    return _likeliest(exception, _reported_by_itself)


def _likeliest(
    exception: BaseException, read_link: Callable[[BaseException], Error | None]
) -> Error | None:
    if isinstance(exception, Error):
        return exception
    carried, read = {}, {}
    for place, link in enumerate(walk(exception, stop_at=lambda each: bool(companion_of(each)))):
        if (own := link if isinstance(link, Error) else companion_of(link)) is not None:
            carried[place] = own
        elif (error := read_link(link)) is not None:
            read[place] = error
    # An error of ours tells more than a wrapper's quotation of it.
    kinds = {error.kind for error in carried.values()}
    errors = carried | {place: each for place, each in read.items() if each.kind not in kinds}
    # The likeliest cause and, of equals, the nearest.
    return max((errors[place] for place in sorted(errors)), key=standing, default=None)


def _reported_by_itself(exception: BaseException) -> Error | None:
    reading = read_exception(exception)
    if isinstance(reading, Status):
        return error_for_code(*reading)
    text = reporting_text(exception)
    error = classify_text(text) if text else None
    if reading is not None and (error is None or error.kind is not reading):
        error = error_of_kind(reading)
    if error is None:
        return None
    if pytorch.speaks_of_hip(exception):
        error = _as_amds(error)
    is_a_packages = was_raised_by_a_gpu_package(exception)
    set_basis(error, Basis.GPU_PACKAGES_TEXT if is_a_packages else Basis.TEXT)
    return error


def _mentioned_by(exception: BaseException) -> Error | None:
    names_a_file = isinstance(exception, OSError) and exception.filename is not None
    error = None if names_a_file else classify_text(text_of(exception))
    return _as_amds(error) if error and pytorch.speaks_of_hip(exception) else error


def _as_amds(error: Error) -> Error:
    library = on_amd(error.library or "")
    if library is None or not isinstance(error, GpuError):
        if error.kind is Kind.out_of_memory:
            amend(error, summary=error.summary.replace("CUDA out of", "HIP out of"))
        return error
    twin = equivalent(type(error), library.name) if error.status_name else None
    found = compose(twin) if twin else error_of_kind(error.kind, library.name)
    amend(found, device=error.device, kernel=error.kernel)
    return found
