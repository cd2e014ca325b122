"""Where the installed package keeps the C++ headers and its compiled libraries."""

import os.path

from enforce import _native


def get_include() -> str:
    """Return the folder to put on the include path for enforce's headers. It never raises."""
    return beside_native_module("include")


def get_cmake_dir() -> str:
    """Return the folder to give CMake as `enforce_DIR`. It never raises."""
    return beside_native_module("share/cmake/enforce")


def beside_native_module(name: str) -> str:
    # In an editable install, only the native module is beside the installed headers.
    return f"{os.path.dirname(_native.__file__)}/{name}"  # noqa: PTH120 (pathlib is slow to import)
