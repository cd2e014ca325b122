import re

import pytest

import enforce
from enforce._catalog.lookup import error_for_code
from enforce._catalog.registry import LIBRARIES, table
from enforce._errors import Location
from support.compilers import CPP_TESTS, INCLUDE, SHARED, cxx, hipcc, nvcc, python_headers
from support.processes import run

HEADERS = sorted(INCLUDE.rglob("*.hpp"))
STATUS = "enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation = 2 };\ncudaError_t call();\n"


def compile_source(source, *arguments, **options):
    return cxx(
        "-xc++",
        "-",
        "-xnone",
        *arguments,
        input=f"#include <enforce/enforce.hpp>\n{source}",
        **options,
    )


def test_each_header_compiles_alone():
    for header in HEADERS:
        more = python_headers() if "pybind11" in header.read_text() else []
        cxx("-fsyntax-only", *more, "-xc++", "-", input=f'#include "{header}"')


@pytest.mark.parametrize("compiler", [nvcc, hipcc])
def test_host_checks_compile_without_warnings_in_device_compilers(compiler, tmp_path):
    language = ["-x", "cu" if compiler is nvcc else "hip"]
    compiler(*language, "-c", CPP_TESTS / "preconditions.cpp", "-o", tmp_path / "checks.o")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("ENFORCE_GPU_SUCCESS(0)", "takes the status that a GPU library returns"),
        ("ENFORCE_GPU_WARN(true)", "specialise enforce::StatusTraits"),
        ("ENFORCE(call())", "check it with ENFORCE_GPU_SUCCESS"),
        ("ENFORCE_GPU_ALLOW(call(), 2)", "of the type that the call returns"),
    ],
)
def test_misuse_fails_to_compile_with_one_clear_error(statement, words):
    done = compile_source(f"{STATUS}void f() {{ {statement}; }}", "-fsyntax-only", returncode=1)
    (error,) = re.findall(r"error: .*", done.stderr)
    assert words in error


@pytest.mark.parametrize("success", ["cudaSuccess", "rocblas_status_success"])
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_success_is_a_test_and_a_branch(compiler, success):
    def success_path(sites):
        checks = "ENFORCE_GPU_SUCCESS(call());\n" * sites
        source = f"""enum Status : int {{ {success} }};
            Status call();
            int after();
            int f() {{ {checks} return after() + 1; }}"""
        assembly = compile_source(source, "-O2", "-S", "-o-", compiler=compiler).stdout
        body = re.split(r"\tretq?\b", assembly.partition("_Z1fv:")[2])[0]
        return re.findall(r"^\t([a-z]\S*)", body, re.MULTILINE)

    # Each further site is the user's own call, a test and a branch.
    assert len(success_path(10)) - len(success_path(5)) == 5 * 3


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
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


def enumerators(library):
    named = {cls.status_name: cls.code for cls in table(library.name).classes}
    return ", ".join(f"{name} = {code}" for name, code in {**library.successes, **named}.items())


def test_cpp_and_python_agree_on_every_status(tmp_path):
    """The enums are declared here, since several of AMD's libraries cannot be installed."""
    source, wanted = [], []
    # RCCL has NCCL's type, and is known by a macro, so it comes last.
    for library in sorted(LIBRARIES.values(), key=lambda each: each.name == "rccl"):
        codes = [*table(library.name).by_code, 31337, -31337]
        source.append(
            f"""{"#define RCCL_BFLOAT16 1" if library.name == "rccl" else ""}
            namespace {library.name} {{
            enum Status : int {{ {enumerators(library)} }};
            void check(Status status) {{
            #line 7 "place.cpp"
              ENFORCE_GPU_SUCCESS(status);
            }}
            }}"""
        )
        wanted += [(library.name, code) for code in [*library.successes.values(), *codes]]
    calls = "\n".join(
        f"show([] {{ {name}::check({name}::Status({code})); }});" for name, code in wanted
    )
    source.append(
        f"""#include <sys/wait.h>
        #include <cstdio>
        void show(void (*check)()) {{
          // A process for each, so that none follows a fatal one.
          if (fork() != 0) return static_cast<void>(wait(nullptr));
          try {{ check(); }} catch (const enforce::GpuError& error) {{
            std::printf("%d %d %s", int(error.kind()), int(error.recovery()), error.what());
          }}
          std::printf("\\f");
          std::exit(0);
        }}
        int main() {{ {calls} }}"""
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
        numbers = list(enforce.Kind).index(error.kind), list(enforce.Recovery).index(error.recovery)
        assert text == "{} {} {}".format(*numbers, error)
