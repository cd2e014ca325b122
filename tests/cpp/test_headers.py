import re

import pytest

from enforce._catalog.lookup import error_for_code
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import Location, amend
from support.compilers import (
    CPP_TESTS,
    INCLUDE,
    NVIDIA_HEADERS,
    SHARED,
    STATUS,
    compile_source,
    cxx,
    find_tool,
    hipcc,
    in_full,
    nvcc,
    on_both_compilers,
    python_headers,
)
from support.processes import run

RUNTIME = "#include <cuda_runtime_api.h>\n"
TRAITS = """enum class Own { ok };
template <> struct enforce::StatusTraits<Own> {
  static constexpr const char* library = "cuBLAS";
  static constexpr bool succeeded(Own) { return false; }
  static enforce::StatusInfo describe(Own) { return {}; }
};
enum Unknown { unknown_ok };
"""


@pytest.fixture(scope="module")
def precompiled(tmp_path_factory):
    """Flags that save g++ from reading enforce.hpp again, where no flag changes how it compiles."""
    header = tmp_path_factory.mktemp("precompiled") / "all.hpp"
    header.write_text("#include <enforce/enforce.hpp>\n")
    cxx("-xc++-header", header)
    return ["-Winvalid-pch", "-include", header]


@pytest.mark.full
def test_each_header_compiles_alone():
    # The tables are all alike, and the bridges and Windows have tests of their own.
    skipped = {
        *INCLUDE.glob("enforce/backends/*"),
        *INCLUDE.glob("enforce/detail/device/report.hpp"),
        *INCLUDE.glob("enforce/detail/platform/windows/*"),
    }
    for header in sorted(INCLUDE.rglob("*.hpp")):
        text = header.read_text()
        if (header in skipped and header.stem != "hip") or re.search("<(c10|nanobind)/", text):
            continue
        flags = ["-DENFORCE_TESTING"] * (header.stem == "testing")
        flags += python_headers() if re.search("python|pybind11|memory_record", header.stem) else []
        cxx("-fsyntax-only", *flags, "-xc++", "-", input=f'#include "{header}"')


@pytest.mark.parametrize("language", [["-xc"], ["-xc++", "-std=c++14"]])
def test_c_and_older_cpp_get_one_clear_line(language):
    for header in sorted(INCLUDE.glob("enforce/*.hpp")):
        if header.stem != "version":
            command = [find_tool("gcc"), "-fsyntax-only", *language, "-"]
            done = run(*command, input=f'#include "{header}"\nint main();', returncode=1)
            (error,) = re.findall(r"error: .*", done.stderr)
            assert "enforce needs C++17" in error


@pytest.mark.full
@pytest.mark.parametrize("compiler", [nvcc, hipcc])
def test_host_checks_compile_without_warnings_in_device_compilers(compiler, tmp_path):
    language = ["-x", "cu" if compiler is nvcc else "hip"]
    compiler(*language, "-c", CPP_TESTS / "preconditions.cpp", "-o", tmp_path / "checks.o")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("ENFORCE_GPU_SUCCESS(0)", "takes the status that a GPU library returns"),
        ("ENFORCE_GPU_WARN(unknown_ok)", "specialise enforce::StatusTraits"),
        ("ENFORCE(cudaFree(nullptr))", "check it with ENFORCE_GPU_SUCCESS"),
        ("ENFORCE(Own::ok)", "check it with ENFORCE_GPU_SUCCESS"),
        ('ENFORCE((void(), "message"))', "a string is always true"),
        ('ENFORCE("message", false)', "a string is always true"),
        ('ENFORCE_SOFT((void(), "message"))', "a string is always true"),
        ("ENFORCE_GPU_ALLOW(cudaFree(nullptr), 2)", "of the type that the call returns"),
        ("ENFORCE_GPU_SUCCESS(Own::ok)", "none of the catalog's"),
        ("ENFORCE_LAUNCH_SUCCESS(cudaStream_t{})", "the kernel's name first"),
        ("ENFORCE_LAUNCH_SUCCESS(0)", "the kernel's name first"),
    ],
)
def test_misuse_fails_to_compile_with_one_clear_error(statement, words, precompiled):
    source = f"{RUNTIME}{TRAITS}void f() {{ {statement}; }}"
    flags = ["-fsyntax-only", *precompiled, *NVIDIA_HEADERS]
    (error,) = re.findall(r"error: .*", compile_source(source, *flags, returncode=1).stderr)
    assert words in error


@pytest.mark.parametrize("place", [in_full("same file"), "program", "shared library"])
def test_a_loaders_pointer_named_like_the_runtimes_function_is_not_called(
    place, precompiled, tmp_path
):
    """hipew, cuew and Orochi define such pointers."""
    names = ("hipGetLastError", "hipPeekAtLastError", "hipGetDevice")
    pointers = tmp_path / "pointers.cpp"
    pointers.write_text("".join(f"int (*{name})();\n" for name in names))
    source = """enum hipError_t { hipSuccess, hipErrorInvalidValue };
        int main() { return ENFORCE_GPU_ERROR(hipErrorInvalidValue)->code() + 40; }"""
    if place == "same file":
        source, more = pointers.read_text() + source, ["-O2"]
    elif place == "program":
        more = [*precompiled, "-no-pie", tmp_path / "pointers.o"]
        cxx("-c", pointers, "-o", more[-1])
    else:
        more = [*precompiled, "-Wl,--no-as-needed", tmp_path / "loader.so"]
        cxx("-shared", "-fPIC", pointers, "-o", more[-1])
    # GCC refuses to compile a check in the very file that defines them.
    compiler = "clang++" if place == "same file" else "g++"
    compile_source(source, *more, "-o", tmp_path / "program", compiler=compiler)
    run(tmp_path / "program", returncode=41)


@on_both_compilers
@pytest.mark.parametrize(
    "flags", [in_full([]), [f"-isystem{INCLUDE}"], in_full([f"-isystem{INCLUDE}", "-O2"])]
)
def test_an_enum_as_a_condition_draws_a_warning(compiler, flags):
    source = "enum Unknown { ok }; Unknown call(); void f() { ENFORCE(call()); }"
    done = compile_source(source, "-Wno-error", *flags, "-S", "-o-", compiler=compiler)
    assert "an enum is false when it is 0" in done.stderr


def test_a_template_kernels_bare_name_is_to_be_quoted(precompiled):
    source = f"{RUNTIME}template <class> void k();\nvoid f() {{ ENFORCE_LAUNCH_SUCCESS(k); }}"
    done = compile_source(source, "-fsyntax-only", *precompiled, *NVIDIA_HEADERS, returncode=1)
    assert "put_the_name_of_a_template_or_overloaded_kernel_in_quotes" in done.stderr


def test_the_macros_of_x11_do_no_harm():
    """OpenGL's headers bring them in."""
    macros = ["Status=int", "Bool=int", "Success=0", "None=0L", "True=1", "False=0", "Always=2"]
    flags = [f"-D{each}" for each in [*macros, "check(condition)=", "ENFORCE_TESTING"]]
    compile_source("#include <enforce/testing.hpp>", "-fsyntax-only", *flags)


def test_the_users_global_operators_are_not_hidden_by_ours(tmp_path):
    source = """#include <ostream>
        std::ostream& operator<<(std::ostream& stream, std::pair<int, int>) {
          return stream << "own";
        }
        #include <enforce/enforce.hpp>
        int main() { ENFORCE_WARN_NOT_NULL(nullptr, std::pair(1, 2)); }"""
    cxx("-xc++", "-", "-o", tmp_path / "program", input=source)
    assert "not to be null: own" in run(tmp_path / "program").stderr


@pytest.mark.parametrize("success", ["cudaSuccess", in_full("rocblas_status_success")])
@on_both_compilers
def test_success_is_a_test_and_a_branch(compiler, success):
    source = f"enum Status : int {{ {success} }}; Status call(); int after();"
    for sites in (5, 10):
        checks = "ENFORCE_GPU_SUCCESS(call());\n" * sites
        source += f'extern "C" int with_{sites}() {{ {checks} return after() + 1; }}'
    assembly = compile_source(source, "-O2", "-S", "-o-", compiler=compiler).stdout

    def success_path(sites):
        body = re.split(r"\tretq?\b", assembly.partition(f"with_{sites}:")[2])[0]
        return re.findall(r"^\t([a-z]\S*)", body, re.MULTILINE)

    # Each further site is the user's own call, a test and a branch.
    assert len(success_path(10)) - len(success_path(5)) == 5 * 3


@pytest.mark.full
@on_both_compilers
def test_errors_are_caught_by_kind_across_hidden_shared_objects(compiler, tmp_path):
    library, program = tmp_path / "libthrower.so", tmp_path / "catcher"
    thrower = """__attribute__((visibility("default")))
        void fail() { ENFORCE_GPU_SUCCESS(cudaErrorMemoryAllocation); }"""
    catcher = """void fail();
        int main() {
          try { fail(); } catch (const enforce::OutOfMemoryError& error) { return error.code(); }
        }"""
    compile_source(STATUS + thrower, *SHARED, "-o", library, compiler=compiler)
    compile_source(catcher, "-fvisibility=hidden", library, "-o", program, compiler=compiler)
    run(program, returncode=2)


@pytest.mark.full
@on_both_compilers
def test_a_wait_finds_the_soft_failure_of_a_linked_library(compiler, tmp_path):
    library, program = tmp_path / "libkernels.so", tmp_path / "waiter"
    kernels = """#include "soft_failure.hpp"
        __attribute__((visibility("default"))) void launch() {
          soft_failure::record(static_cast<int>(enforce::Kind::out_of_range));
        }"""
    waiter = """#include "soft_failure.hpp"
        void launch();
        int main() {
          launch();
          try { soft_failure::wait(); } catch (const enforce::OutOfRangeError&) { return 42; }
        }"""
    compile_source(kernels, *SHARED, "-o", library, compiler=compiler)
    compile_source(waiter, "-fvisibility=hidden", library, "-o", program, compiler=compiler)
    run(program, returncode=42)


def enumerators(library):
    named = {cls.status_name: cls.code for cls in table(library.name).classes}
    return ", ".join(f"{name} = {code}" for name, code in {**library.successes, **named}.items())


def test_cpp_and_python_agree_on_every_status(tmp_path):
    """The enums are declared here, since several of AMD's libraries cannot be installed."""
    source, calls, wanted = [], [], []
    # RCCL has NCCL's type, and is known by a macro, so it comes last.
    for library in sorted(LIBRARIES.values(), key=lambda each: each.name == "rccl"):
        codes = [*library.successes.values(), *table(library.name).by_code, 31337, -31337]
        source.append(
            f"""{"#define RCCL_BFLOAT16 1" if library.name == "rccl" else ""}
            namespace {library.name} {{
            enum Status : int {{ {enumerators(library)} }};
            void check(int code) {{
              const auto status = Status(code);
            #line 7 "place.cpp"
              ENFORCE_GPU_SUCCESS(status);
            }}
            }}"""
        )
        calls.append(f"for (int code : {{{str(codes)[1:-1]}}}) show({library.name}::check, code);")
        wanted += [(library.name, code) for code in codes]
    source.append(
        f"""#include <sys/wait.h>
        #include <cstdio>
        void show(void (*check)(int), int code) {{
          // A process for each, so that none follows a fatal one.
          if (fork() != 0) return static_cast<void>(wait(nullptr));
          try {{ check(code); }} catch (const enforce::GpuError& error) {{
            std::printf("%s %s %s", name(error.kind()), name(error.recovery()), error.what());
          }}
          std::printf("\\f");
          std::exit(0);
        }}
        int main() {{ {"".join(calls)} }}"""
    )
    compile_source("\n".join(source), "-o", tmp_path / "all")
    shown = run(tmp_path / "all", env={"ENFORCE_SYNC": 1}).stdout.split("\f")[:-1]

    for (name, code), text in zip(wanted, shown, strict=True):
        if LIBRARIES[name].succeeded(code):
            assert text == ""
            continue
        error = error_for_code(
            name, code, call="status", location=Location("place.cpp", 7, "check")
        )
        if type(error).code in LIBRARIES[name].facts.renumbered_codes:
            amend(error, hint=None)
        assert text == f"{error.kind} {error.recovery} {error}"
