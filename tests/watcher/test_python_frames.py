"""The watcher reads Python's frames by offsets, which each release's headers must bear out."""

import sys
from pathlib import Path

import pytest

from support.compilers import find_tool, in_full
from support.jobs import Jobs
from support.processes import ROOT, run
from support.vendors import nvidia_library
from support.watching import Watched

PRINTS_A_ROW = r"""
#define Py_BUILD_CORE
#include <Python.h>
#include <frameobject.h>
#include <stddef.h>
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe_structs.h>
#elif PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
#endif

#define AT(type, field) printf(", %d", (int)offsetof(type, field))
#define FRAME(field) AT(_PyInterpreterFrame, field)

int main(void) {
  printf("{\"3.%d.\"", PY_MINOR_VERSION);
#if PY_MINOR_VERSION >= 13
  printf(", -1"), AT(PyThreadState, current_frame);
  FRAME(previous), FRAME(f_executable), FRAME(instr_ptr), AT(PyCodeObject, co_code_adaptive);
#elif PY_MINOR_VERSION >= 11
  AT(PyThreadState, cframe), AT(_PyCFrame, current_frame);
  FRAME(previous), FRAME(f_code), FRAME(prev_instr), AT(PyCodeObject, co_code_adaptive);
#else
  printf(", -1"), AT(PyThreadState, frame);
  AT(PyFrameObject, f_back), AT(PyFrameObject, f_code), AT(PyFrameObject, f_lasti);
  printf(PY_MINOR_VERSION == 10 ? ", -2" : ", -1");
#endif
  AT(PyCodeObject, co_filename), AT(PyCodeObject, co_name), AT(PyCodeObject, co_firstlineno);
  printf("}");
}
"""


@pytest.fixture(params=["ours", in_full("3.7"), in_full("3.14")])
def interpreter(request):
    if request.param == "ours":
        return sys.executable
    python = Path(sys.prefix) / f"python-{request.param}/bin/python"
    if not python.exists():
        pytest.skip(f"Python {request.param} from conda-forge is missing: .ci/run installs it")
    return python


def test_the_offsets_are_those_of_the_headers(interpreter, tmp_path):
    headers = run(
        interpreter, "-c", "import sysconfig; print(sysconfig.get_path('include'))"
    ).stdout
    run(
        find_tool("cc"),
        f"-I{headers.strip()}",
        "-xc",
        "-",
        "-o",
        tmp_path / "row",
        input=PRINTS_A_ROW,
    )
    row = run(tmp_path / "row").stdout
    assert row in (ROOT / "cpp/src/watcher/python.cpp").read_text(), f"add {row} to kLayouts"


def test_a_threads_lines_are_read_while_it_is_without_the_gil(interpreter, tmp_path):
    source = """
        import ctypes, sys, threading
        runtime = ctypes.CDLL(sys.argv[1])

        def größe():
            yield 0
            yield runtime.cudaRuntimeGetVersion(None)

        def work():
            sum(größe())
            sum(größe())

        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
    """
    script = Jobs(tmp_path).script("模型.py", source)
    job = Watched(tmp_path, interpreter, script, nvidia_library("cudart"))

    assert [each["stack"] for each in job.failed] == [
        [f"{script}:6 in größe", f"{script}:{line} in work"] for line in (9, 10)
    ]
