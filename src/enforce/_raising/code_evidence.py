"""Adding to an error for missing code which card this is, and which loaded file lacks the code."""

import re

from enforce._base.message import join_present
from enforce._binaries.explanation import explain
from enforce._binaries.fit import Fit
from enforce._errors import Error, Fields

_PLATFORMS = {"cuda": "cuda", "cuda_driver": "cuda", "hip": "hip"}
_UNSUPPORTED_PTX_VERSION = 222
# These are handed their code, as the driver's calls are, so no loaded file is at fault.
_LOADS_CODE = re.compile(r"\b(?:cuda|hip)(?:Module|Library|Link)")
_OPENING = "This card is "


def look_for_code(error: Error) -> Fields:
    platform = _PLATFORMS.get(error.library or "")
    if platform is None:
        return {}
    lacking: tuple[Fit, ...] = (Fit.no_code, Fit.for_others, Fit.unknown)
    if error.library == "cuda_driver" or _LOADS_CODE.search(error.call or ""):
        lacking = ()
    elif error.code == _UNSUPPORTED_PTX_VERSION:
        lacking = (Fit.new_ptx,)
    found = explain(platform, error.device, lacking)
    # C++ has named the card already, in a line that stays unless more is known.
    lines = (error.detail or "").splitlines()
    if found is None or any(line.startswith(found) for line in lines):
        return {}
    kept = [line for line in lines if not line.startswith(_OPENING)]
    return {"detail": join_present("\n", *kept, found)}
