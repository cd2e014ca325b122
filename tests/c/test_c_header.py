"""<enforce/enforce.h>: what its macros print and leave alone, in C and in old C++."""

import json
import re
import signal

import pytest

from enforce._base.message import ASYNCHRONOUS_HINT, SHARED_MEMORY_DETAIL
from enforce._base.taxonomy import FATAL, Kind
from enforce._catalog.lookup import error_for_code
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import Location, amend
from support.compilers import (
    C_TESTS,
    INCLUDE,
    NVIDIA_HEADERS,
    cc,
    hipcc,
    in_full,
    link_nvidia,
    nvcc,
)
from support.gpu import simulated
from support.processes import run
from support.simulator import ENFORCE
from support.vendors import amd_header, nvidia_header

C, CPP = "gcc -std=c99", "g++ -xc++ -std=c++11"
LIBC = "#include <errno.h>\n#include <stdio.h>\n"
# What MSVC gets. The C library's own headers must see the true compiler.
STANDARD_C = "".join(f"#include <{x}.h>\n" for x in ("errno", "stdio", "stdlib", "string"))
STANDARD_C += '#undef __GNUC__\n#pragma GCC diagnostic ignored "-Woverlength-strings"\n'
in_both = pytest.mark.parametrize("compiler", [C, CPP])


@pytest.fixture
def program(tmp_path):
    """Builds a program from the body of its main, and runs it."""

    def build_and_run(body, *flags, before="", compiler=C, libc=LIBC, **options):
        main = f'int main(void) {{\n#line 7 "place.c"\n{body}\nreturn 0;\n}}'
        (tmp_path / "main.c").write_text(f"{libc}{before}\n#include <enforce/enforce.h>\n{main}\n")
        cc("main.c", "-xnone", *flags, "-o", "main", compiler=compiler, cwd=tmp_path)
        return run(tmp_path / "main", **options)

    return build_and_run


@pytest.mark.parametrize(
    "compiler",
    [
        "gcc -std=c99 -Wdeclaration-after-statement -Wc++-compat -Wstrict-prototypes",
        in_full("gcc -std=c2x -O2 -D_FORTIFY_SOURCE=2"),
        in_full("clang -std=c99 -O2"),
        "g++ -xc++ -std=c++11 -Wold-style-cast -Wzero-as-null-pointer-constant",
        in_full("clang++ -xc++ -std=c++11"),
        # From C++17, HIP's status is [[nodiscard]].
        in_full("g++ -xc++ -std=c++17 -D__HIP_PLATFORM_AMD__ -include enforce/enforce.hpp"),
        in_full("clang++ -xc++ -std=c++20 -D__HIP_PLATFORM_AMD__"),
    ],
)
def test_every_macro_compiles_without_a_warning(compiler, tmp_path):
    nvidia_header("driver_types.h")
    headers = [f"-idirafter{amd_header('hip').parent}", *NVIDIA_HEADERS]
    cc(*headers, "-c", C_TESTS / "every_macro.c", "-o", tmp_path / "out.o", compiler=compiler)


@pytest.mark.full
@pytest.mark.parametrize("compiler", [nvcc, hipcc])
def test_every_macro_compiles_in_kernels_and_beside_them(compiler, tmp_path):
    language = ["-x", "cu" if compiler is nvcc else "hip"]
    compiler(*language, "-c", C_TESTS / "every_macro.c", "-o", tmp_path / "out.o")


def pythons_error(library, code):
    error = error_for_code(library, code, call="code", location=Location("place.c", 7, "check"))
    if error.kind is Kind.kernel_fault and error.recovery in FATAL:
        switch = f"{LIBRARIES[library].facts.platform}_LAUNCH_BLOCKING"
        hints = [error.hint, ASYNCHRONOUS_HINT.replace("ENFORCE_SYNC", switch)]
        amend(error, hint=" ".join(filter(None, hints)))
    return error


def test_c_and_python_agree_on_every_status(program):
    statuses = [
        (name, code)
        for name, library in LIBRARIES.items()
        for code in [*library.successes.values(), *table(name).by_code, 31337, -31337]
    ]
    # ENFORCE_OR_ABORT is the one macro that prints every failure.
    cases = "".join(
        f'\n#line 7 "place.c"\nif (library == {index}) {{ ENFORCE_OR_ABORT({name}, code);'
        f" status = ENFORCE_DESCRIBE({name}, code); }}"
        for index, name in enumerate(LIBRARIES)
    )
    check = f"""#include <enforce/enforce.h>
        #define enforce_detail_abort() fputs("failed\\n", stderr)
        static void check(int library, int code) {{
          enforce_status status = ENFORCE_DESCRIBE(cuda, 0); {cases}
          fprintf(stderr, "%s|%s|%s|%s|%s\\f",
                  status.name, status.summary, status.hint, status.kind, status.recovery);
        }}"""
    calls = "".join(f"check({[*LIBRARIES].index(name)}, {code});" for name, code in statuses)
    shown = program(calls, before=check).stderr.split("\f")[:-1]

    for (name, code), text in zip(statuses, shown, strict=True):
        if LIBRARIES[name].succeeded(code):
            assert text.removesuffix("||||") in [*LIBRARIES[name].successes, "unknown status"]
            continue
        error = pythons_error(name, code)
        fields = [error.status_name or "unknown status", error.summary, error.hint or ""]
        fields += [error.kind, error.recovery]
        assert text == f"enforce error: {error}\nfailed\n{'|'.join(fields)}"


def test_it_prints_what_the_cpp_macro_in_the_same_file_does(program):
    nvidia_header("cufile.h")
    before = """#include <enforce/enforce.hpp>
        #include <cufile.h>
        #include <driver_types.h>
        #define BOTH(library, call) ENFORCE_OR_LOG(library, call); ENFORCE_GPU_WARN(call)"""
    body = """BOTH(cuda, cudaErrorInvalidValue);
        BOTH(cufile, (CUfileError_t{CU_FILE_CUDA_DRIVER_ERROR, CUDA_ERROR_INVALID_CONTEXT}));
        BOTH(cufile, (CUfileError_t{CU_FILE_DRIVER_NOT_INITIALIZED, CUDA_SUCCESS}));"""
    done = program(body, *NVIDIA_HEADERS, before=before, compiler="g++ -xc++ -std=c++17")
    messages = done.stderr.split("enforce warning: ")[1:]
    assert len(messages) == 6
    assert messages[::2] == messages[1::2]


def test_cufiles_struct_and_its_enum_work_in_c(program):
    nvidia_header("cufile.h")
    body = """CUfileError_t status = {CU_FILE_CUDA_DRIVER_ERROR, CUDA_ERROR_INVALID_CONTEXT};
        printf("%d", (int)ENFORCE_OR_LOG(cufile, status).cu_err);
        ENFORCE_OR_LOG(cufile, status.err);
        status.err = CU_FILE_SUCCESS;
        ENFORCE_OR_ABORT(cufile, status);"""
    flags, before = ["-D_GNU_SOURCE", *NVIDIA_HEADERS], "#include <cufile.h>"
    done = program(body, *flags, before=before, compiler="gcc -std=gnu99")
    assert done.stdout == "201"
    assert re.findall(r"(?:warning:|reported as) (\w+)", done.stderr) == [
        "CUDA_ERROR_INVALID_CONTEXT",
        *["CU_FILE_CUDA_DRIVER_ERROR"] * 2,
    ]


@in_both
def test_logging_a_failure_changes_nothing_else(compiler, program, tmp_path):
    body = """void* data; int calls = 0; cudaError_t status;
        status = ENFORCE_OR_LOG(cuda, (++calls, cudaMalloc(&data, (size_t)1 << 50)));
        printf("%d %d %d ", calls, (int)status, (int)cudaGetLastError());
        close(2); /* so that printing fails, and sets errno */
        ENFORCE_OR_LOG(cuda, (errno = EDOM, status));
        printf("%d", errno == EDOM);"""
    done = program(
        body,
        *NVIDIA_HEADERS,
        *link_nvidia("cudart"),
        before="#include <cuda_runtime_api.h>\n#include <unistd.h>",
        compiler=compiler,
        env=simulated(tmp_path),
    )
    assert done.stdout == "1 2 2 1"
    assert done.stderr.startswith("enforce warning: cudaErrorMemoryAllocation (cuda 2)")


@pytest.mark.parametrize(
    ("compiler", "dialect"), [(C, ""), (C, STANDARD_C), (CPP, "")], ids=["c", "standard c", "c++"]
)
def test_each_macro_leaves_in_its_own_way(compiler, dialect, program):
    before = """#include <enforce/enforce.h>
        static int returns(int code) { ENFORCE_OR_RETURN(cuda, code, -1); return 0; }
        static int jumps(int code) { ENFORCE_OR_GOTO(cuda, code, out); return 0; out: return -2; }
        """
    body = """printf("%d %d %d %d", returns(0), returns(1), jumps(0), jumps(1));
        fflush(stdout);
        ENFORCE_OR_ABORT(cuda, 0);
        ENFORCE_OR_ABORT(cuda, ENFORCE_OR_LOG(cuda, 2));"""
    done = program(body, before=dialect + before, compiler=compiler, returncode=-signal.SIGABRT)
    assert done.stdout == "0 -1 0 -2"
    assert re.findall(r"^enforce (\w+)", done.stderr, re.MULTILINE) == [*["warning"] * 3, "error"]


def test_routine_answers_are_not_logged(program):
    body = """ENFORCE_OR_LOG(cuda, 600); ENFORCE_OR_LOG(nccl, 7); ENFORCE_OR_LOG(hip, 4);
        ENFORCE_OR_LOG(rocblas, 9); ENFORCE_OR_ABORT(npp, 6);
        ENFORCE_OR_GOTO(cuda, 4, unloading);
        return 1;
        unloading: ENFORCE_OR_RETURN(cuda, 600, 42);"""
    done = program(body, returncode=42)
    assert re.findall(r"warning: (\w+)", done.stderr) == ["cudaErrorNotReady"]


def test_errno_explains_nccls_system_error(program):
    body = "errno = ENOSPC; ENFORCE_OR_LOG(nccl, 2); errno = 0; ENFORCE_OR_LOG(nccl, 2);"
    assert program(body).stderr.count(f"\n  detail:   {SHARED_MEMORY_DETAIL}\n") == 1


def test_a_calls_text_is_no_format(program):
    assert (
        '  call:     (int)sizeof "%s%n"\n'
        in program('ENFORCE_OR_LOG(cuda, (int)sizeof "%s%n");').stderr
    )


def test_a_porting_layer_gets_amds_names(program):
    before = """#define cudaSuccess hipSuccess
        #define CUBLAS_STATUS_SUCCESS HIPBLAS_STATUS_SUCCESS
        #define CUDA_SUCCESS 0
        #define cuda "a macro of the user's"
        """
    body = "ENFORCE_OR_LOG(cuda, 2); ENFORCE_OR_LOG(cublas, 3); ENFORCE_OR_LOG(cuda_driver, 2);"
    assert re.findall(r"warning: (\w+)", program(body, before=before).stderr) == [
        "hipErrorOutOfMemory",
        "HIPBLAS_STATUS_INVALID_VALUE",
        "CUDA_ERROR_OUT_OF_MEMORY",
    ]


@pytest.mark.parametrize("compiler", [C, f"{C} -O2", in_full("clang -std=c99"), CPP])
def test_a_file_holds_only_the_libraries_that_it_names(compiler, program, tmp_path):
    program("ENFORCE_OR_LOG(cublas, getchar());", compiler=compiler, input="")
    held = (tmp_path / "main").read_bytes()
    successes = {next(iter(library.successes)) for library in LIBRARIES.values()}
    assert {name for name in successes if f"\0{name}\0".encode() in held} == {
        "CUBLAS_STATUS_SUCCESS"
    }


@in_both
def test_a_library_that_is_not_in_the_catalog_does_not_compile(compiler):
    source = "#include <enforce/enforce.h>\nvoid f(void) { ENFORCE_OR_LOG(cdua, 0); }"
    done = cc(
        "-fsyntax-only",
        *["-xc"] * (compiler == C),
        "-",
        compiler=compiler,
        input=source,
        returncode=1,
    )
    assert "ENFORCE_DETAIL_LIBRARY_cdua" in done.stderr


def test_triage_reads_the_message(program, tmp_path):
    done = program("ENFORCE_OR_ABORT(cuda, 700);", returncode=-signal.SIGABRT)
    (tmp_path / "job.log").write_text(done.stderr)
    verdict = run(ENFORCE, "triage", "--json", tmp_path / "job.log", returncode=1).stdout
    assert json.loads(verdict)["root_cause"]["kind"] == "kernel_fault"


@pytest.mark.parametrize("compiler", [C, in_full("clang -std=c99 -O2"), f"{CPP} -O2"])
def test_it_takes_no_name_of_the_c_library(compiler, program):
    before = "static int remove(int EOF) { return EOF; }\nstatic int errno, dprintf;"
    body = "ENFORCE_OR_LOG(cuda, remove(2 + errno++ + dprintf++));"
    done = program(body, before=before, compiler=compiler, libc="")
    assert done.stderr.startswith("enforce warning: cudaErrorMemoryAllocation")


def test_a_feature_macro_still_works_after_it(program):
    before = "#include <enforce/enforce.h>\n#define _POSIX_C_SOURCE 200809L\n#include <string.h>"
    program('if (*strdup("a") != 97) return 1;', before=before, libc="")


@in_both
def test_the_users_macros_may_have_any_of_its_names(compiler, program):
    files = [INCLUDE / "enforce/enforce.h", *(INCLUDE / "enforce/detail/c").iterdir()]
    text = "".join(each.read_text() for each in files)
    code = re.sub(r"""//.*|"(\\.|[^"\\])*"|'\\?.'|#(include|pragma).*|#\w+""", " ", text)
    keywords = """asm auto char class const decltype defined do else extern for goto if inline int
        namespace return sizeof static static_cast struct template typedef void volatile while"""
    names = set(re.findall(r"\b(?!enforce_|ENFORCE_)[A-Za-z]\w*", code)) - set(keywords.split())
    assert {"name", "kind", "status"} < names
    before = "".join(f"#define {each} 2\n" for each in names)
    body = "ENFORCE_OR_LOG(cuda, name); ENFORCE_OR_RETURN(cuda, kind, status);"
    done = program(body, before=before, compiler=compiler, libc="", returncode=2)
    assert done.stderr.count("cudaErrorMemoryAllocation") == 2


def test_a_last_error_is_said_to_be_perhaps_an_earlier_calls(program):
    before = "static int cudaPeekAtLastError(void) { return 2; }"
    body = "ENFORCE_OR_LOG(cuda, cudaPeekAtLastError()); ENFORCE_OR_LOG(cuda, 2);"
    _, peeked, plain = program(body, before=before).stderr.split("enforce warning")
    assert "\n  detail:   This may come from an earlier call" in peeked
    assert "detail:" not in plain
