import importlib
import re

import pytest

import enforce
import generate
from enforce._catalog.records import from_record
from enforce._catalog.registry import LIBRARIES, names_of, table
from support.processes import run_python
from support.statuses import EVERY_CLASS, error_of
from support.vendors import amd_header, nvidia_header

HEADERS = {
    "cuda": (nvidia_header, "driver_types.h"),
    "cuda_driver": (nvidia_header, "cuda.h"),
    "nvrtc": (nvidia_header, "nvrtc.h"),
    "cublas": (nvidia_header, "cublas_api.h"),
    "cudnn": (nvidia_header, "cudnn_graph.h"),
    "curand": (nvidia_header, "curand.h"),
    "cusparse": (nvidia_header, "cusparse.h"),
    "cusolver": (nvidia_header, "cusolver_common.h"),
    "cufft": (nvidia_header, "cufft.h"),
    "nccl": (nvidia_header, "nccl.h"),
    "nvml": (nvidia_header, "nvml.h"),
    "cutensor": (nvidia_header, "cutensor/types.h"),
    "cufile": (nvidia_header, "cufile.h"),
    "nvjitlink": (nvidia_header, "nvJitLink.h"),
    "nvjpeg": (nvidia_header, "nvjpeg.h"),
    "cudss": (nvidia_header, "cudss_data_types.h"),
    "cupti": (nvidia_header, "cupti_result.h"),
    "npp": (nvidia_header, "nppdefs.h"),
    "cutlass": (nvidia_header, "cutlass/cutlass.h"),
    "hip": (amd_header, "hip/hip_runtime_api.h"),
    "hiprtc": (amd_header, "hip/hiprtc.h"),
    "hiprand": (amd_header, "hiprand/hiprand.h"),
    "rocrand": (amd_header, "rocrand/rocrand.h"),
    "rocsparse": (amd_header, "rocsparse/rocsparse-types.h"),
    "hsa": (amd_header, "hsa/hsa.h"),
}
BINDINGS = {
    "cuda": "cuda.bindings.runtime",
    "cuda_driver": "cuda.bindings.driver",
    "nvrtc": "cuda.bindings.nvrtc",
    **{
        name: f"rocm.bindings.{name}"
        for name in LIBRARIES
        if name.startswith("hip") or name == "rccl"
    },
}
END_MARKERS = {"ncclNumResults", "hipErrorTbd", "CUPTI_ERROR_FORCE_INT", "CU_FILE_IO_MAX_ERROR"}


def enumerators_in(header, member):
    """The names and values of the enum that has this member."""
    text = header.read_text()
    # cuFile lists its statuses in a macro.
    if listed := re.findall(r"CUFILE_OP\((0|CUFILEOP_BASE_ERR \+ \d+), +(\w+)", text):
        base = int(re.search(r"#define CUFILEOP_BASE_ERR (\d+)", text)[1])
        return {name: 0 if code == "0" else base + int(code.split()[-1]) for code, name in listed}
    source = re.sub(r"/\*.*?\*/|//[^\n]*|^\s*#[^\n]*", "", text, flags=re.S | re.M)
    body = re.search(rf"enum\b[^;{{]*{{([^{{}}]*\b{member}\b[^}}]*)}}", source)[1]
    found, value = {}, -1
    for entry in filter(str.strip, body.split(",")):
        name, given = re.match(r"\s*(\w+)[^=]*(?:=\s*(-?\w+))?", entry).groups()
        value = value + 1 if given is None else found[given] if given in found else int(given, 0)
        found[name] = value
    return found


def assert_catalogued(library, enumerators):
    assert len(enumerators) >= 5
    for name, code in enumerators.items():
        if name in LIBRARIES[library].successes:
            assert LIBRARIES[library].successes[name] == code
        elif library == "npp" and name.endswith("_WARNING"):
            assert enforce.check(code, library=library) is None
        elif name not in END_MARKERS:
            assert issubclass(enforce.lookup(code, library), enforce.lookup(name, library)), name


@pytest.mark.parametrize("library", HEADERS)
def test_every_enumerator_of_the_installed_header_is_catalogued(library):
    find, name = HEADERS[library]
    success = next(iter(LIBRARIES[library].successes))
    assert_catalogued(library, enumerators_in(find(name), success))


def test_amds_additions_to_hsa_are_catalogued():
    header = amd_header("hsa/hsa_ext_amd.h")
    assert_catalogued("hsa", enumerators_in(header, "HSA_STATUS_ERROR_MEMORY_FAULT"))


def test_a_number_that_npp_has_reused_says_what_it_was():
    assert "Before NPP 13.2, -14 was NPP_STEP_ERROR" in str(error_of(-14, "npp"))
    assert error_of(-9999, "npp").status_name == "NPP_NOT_SUPPORTED_MODE_ERROR"


def test_a_record_from_an_older_npp_goes_by_its_name():
    step_error = enforce.lookup("NPP_STEP_ERROR")
    record = error_of(step_error.code, "npp").to_dict() | {"code": -14, "message": None}
    error = from_record(record)
    assert (type(error), error.code) == (step_error, -14)


@pytest.mark.parametrize(("library", "code"), [("hsa", 1), ("rocsparse", 14), ("npp", 12345)])
def test_a_status_that_only_informs_is_no_failure(library, code):
    assert enforce.check(code, library=library) is None


def test_importing_enforce_loads_no_table():
    source = "import sys, enforce; print(*(m for m in sys.modules if 'enforce.backends.' in m))"
    assert run_python(source).stdout.split() == []


@pytest.mark.parametrize("library", BINDINGS)
def test_every_enumerator_of_the_installed_binding_is_catalogued(library):
    module = pytest.importorskip(BINDINGS[library])
    enum = next(
        filter(None, (getattr(module, name, 0) for name in LIBRARIES[library].status_types))
    )
    members = enum.__members__
    assert_catalogued(library, {name: int(member) for name, member in members.items()})
    failure = next(member for member in members.values() if int(member))
    with pytest.raises(LIBRARIES[library].error):
        enforce.check((failure,))


def test_generated_files_are_fresh():
    stale = [path for path, text in generate.generated_files().items() if path.read_text() != text]
    assert not stale, "run python tools/generate.py"


def test_every_status_keeps_the_rules_of_the_tree():
    assert sum(each.is_built_in for each in LIBRARIES.values()) == 32
    for cls in EVERY_CLASS:
        error = cls()
        assert getattr(importlib.import_module(cls.__module__), cls.__name__) is cls
        assert isinstance(error, LIBRARIES[cls.library].error)
        assert not isinstance(error, enforce.CheckError | ValueError | LookupError | TimeoutError)
        assert str(error).startswith(f"{cls.status_name} ({cls.library} {cls.code}): ")
        assert re.fullmatch(r"[^\n]{10,}\.", cls.summary)
        assert not (error.retryable and cls.library in ("nccl", "rccl"))
        assert cls.kind != "not_ready" or cls.recovery == "wait"
        if cls.kind == "out_of_memory":
            assert f"{LIBRARIES[cls.library].facts.platform} out of memory." in cls.summary
            assert isinstance(error, MemoryError)


def test_the_statuses_that_lose_the_context_are_fatal():
    fatal = {code for code, cls in table("cuda").by_code.items() if cls().fatal}
    assert fatal >= {214, 220, 226, 700, 702, 710, *range(714, 720), 721, 810, 911}
    assert all(enforce.lookup(code, "cuda")().retryable for code in (2, 46))


@pytest.mark.parametrize("code", [802, 807, 919])
def test_a_failed_start_of_the_runtime_needs_a_new_process(code):
    assert enforce.lookup(code, "cuda").recovery == "restart_process"
    assert enforce.lookup(code, "cuda_driver")().retryable


def test_an_invalid_kernel_file_is_an_arch_mismatch_that_old_handlers_still_catch():
    error = error_of(218, "hip")
    assert (error.kind, error.recovery) == ("arch_mismatch", "fix_setup")
    assert isinstance(error, enforce.CompilationError)
    assert enforce.classify("CUDA error: invalid kernel file").status_name == error.status_name


def test_of_hips_ambiguous_statuses_only_a_launch_failure_is_fatal_unasked():
    codes = LIBRARIES["hip"].facts.ambiguous_codes
    fatal = {code: enforce.lookup(code, "hip")().fatal for code in codes}
    assert fatal == {1: False, 218: False, 300: False, 719: True, 999: False}
    assert "__launch_bounds__" in enforce.lookup(719, "hip").hint


def test_a_kernel_refused_for_its_printf_gets_a_hint():
    assert "PCIe atomics" in enforce.lookup("hipErrorIllegalState").hint


@pytest.mark.parametrize("code", [8, 11, 14, 15, 16])
def test_a_bad_card_that_nvml_reports_does_not_condemn_this_process(code):
    with pytest.raises(enforce.HardwareError) as caught:
        enforce.check(code, library="nvml")
    assert not caught.value.fatal
    assert enforce.first_fatal() is None
    assert error_of(1).to_dict()["follows"] is None


@pytest.mark.parametrize("library", ["nccl", "rccl"])
def test_only_an_invalid_argument_leaves_a_communicator_usable(library):
    usable = [each for each in table(library).classes if each.recovery != "new_communicator"]
    assert {each.status_name for each in usable} == {"ncclInvalidArgument", "ncclInProgress"}


def test_hints_fit_both_languages_and_their_own_vendor():
    others = {"CUDA": r"\bhip[A-Za-z]|ROCm|amd-smi", "HIP": r"(?i)nvidia|nvrtc|compute-sanitizer"}
    for cls in EVERY_CLASS:
        hint = cls.hint or ""
        assert "ENFORCE_" in hint or not re.search(r"\b[a-z]+=(\W|$)", hint), cls
        assert not re.search(others[LIBRARIES[cls.library].facts.platform], hint), cls


def test_lookup_takes_any_name_in_any_case():
    for cls in EVERY_CLASS:
        for name in names_of(cls):
            assert issubclass(
                enforce.lookup(f" {name.swapcase()}\n", cls.library), enforce.GpuError
            )
        assert enforce.lookup(cls.status_name.lower(), cls.library.upper()) is cls
    assert enforce.lookup("CUBLAS_STATUS_ALLOC_FAILED") is enforce.backends.cublas.AllocFailedError


def test_cudnn_8_and_9_share_a_class():
    assert enforce.lookup(3, "cudnn") is enforce.lookup(2000, "cudnn")


@pytest.mark.parametrize(
    ("arguments", "refusal", "words"),
    [
        (["cudaErrorMemoryAlocation"], LookupError, "did you mean cudaErrorMemoryAllocation"),
        ([2], TypeError, "library="),
        ([2, "cuda9"], ValueError, "choose from cuda, cuda_driver, nvrtc"),
        ([0, "cuda"], LookupError, "is a success"),
        ([123456, "cuda"], LookupError, "cuda has no status 123456"),
        ([True, "cuda"], TypeError, "not bool"),
        (["x" * 10**6], LookupError, "over 200 characters"),
    ],
)
def test_lookup_names_the_cause_of_a_refusal(arguments, refusal, words):
    with pytest.raises(refusal, match=words):
        enforce.lookup(*arguments)
