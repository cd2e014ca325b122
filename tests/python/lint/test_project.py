"""What one file's findings owe to the others. A comment `!rule` marks each finding."""

from pathlib import Path

import pytest

from enforce._lint import files
from support.processes import run

LOOK = "CHECK(cudaGetLastError());"


def test_a_headers_aliases_and_macros_are_followed(expect_of_project):
    expect_of_project(
        {
            "include/gpu.h": """
                #if AMD
                #define gpuMalloc hipMalloc
                #define cudaSetDevice hipSetDevice
                #else
                #define gpuMalloc cudaMalloc
                #endif
                #define cudaMemset(...) MUST(cudaMemset(__VA_ARGS__))
                #define ONLY_ASSERTS(x) assert((x) == cudaSuccess)
                #define READS_STATUS() report(status)
                #define GPU_CHECK(x) { cudaError_t e = (x); if (e) die(e); }
            """,
            "src/a.cu": """
                void run() {
                  gpuMalloc(&p, 8);  // !unchecked-call
                  cudaSetDevice(0);  // !unchecked-call
                  cudaMemset(p, 0, 8);
                  ONLY_ASSERTS(cuInit(0));  // !call-in-assert
                  auto status = cuInit(0);
                  READS_STATUS();
                  auto e = cuInit(0);  // !unchecked-call
                  GPU_CHECK(other);
                }
            """,
        }
    )


@pytest.mark.parametrize(
    ("member", "mark"),
    [
        ("CUresult (*cuInit)(unsigned);", "!unchecked-call"),
        ("decltype(&::cuInit) cuInit;", "!unchecked-call"),
        ("CUresult cuInit(unsigned n) const { return loaded_(n); }", "!unchecked-call"),
        ("void cuInit(unsigned n) { MUST(loaded_(n)); }", ""),
        ("", ""),
    ],
)
def test_a_call_through_a_loader_counts_if_it_gives_the_status(expect_of_project, member, mark):
    calls = ("driver.cuInit(0);", "loader()->cuInit(0);", "Driver::cuInit(0);")
    body = "".join(f"{each}  // {mark}\n" for each in calls)
    expect_of_project(
        {"api.h": f"struct Driver {{ {member} }};", "a.cpp": f"void f() {{\n{body}}}"}
    )


def test_a_function_that_reports_its_failure_in_another_file_needs_no_check(expect_of_project):
    expect_of_project(
        {
            "include/lib/pool.h": "cudaError_t grow(); cudaError_t shrink();",
            "pool.cu": """
                cudaError_t grow() { return cudaMalloc(&p, 8); }
                cudaError_t shrink() { auto e = cudaFree(p); if (e) exit(1); return e; }
            """,
            "a.cu": """
                #include <lib/pool.h>
                void run() { shrink(); grow(); }  // !unchecked-call
            """,
        }
    )


def test_a_check_that_throws_is_known_by_its_definition(expect_of_project):
    expect_of_project(
        {
            "checks.h": """
                #define OURS(x) ENFORCE_GPU_SUCCESS(x)
                #define FAIL(e) throw Error(e)
                #define THROWS(x) do { if (auto e = (x)) FAIL(e); } while (0)
                #define BY_FUNCTION(x) check((x), __LINE__)
                #define QUIET(x) try { THROWS(x); } catch (...) {}
                #define WARNS(x) weigh((x), false)
            """,
            "checks.cpp": """
                void check(cudaError_t e, int line) { if (e) FAIL(e); }
                void weigh(cudaError_t e, bool is_fatal) { if (e && is_fatal) FAIL(e); }
            """,
            "a.cpp": """
                A::~A() {
                  OURS(status);  // !throws-in-destructor
                  THROWS(cudaFree(p));  // !throws-in-destructor
                  BY_FUNCTION(cudaFree(p));  // !throws-in-destructor
                  QUIET(cudaFree(p)); WARNS(cudaFree(p)); UNKNOWN(cudaFree(p));
                }
                void run() { THROWS(cudaFree(p)); }
            """,
        }
    )


def test_a_macro_is_judged_by_what_it_hands_its_argument_to_and_is_given(expect_of_project):
    expect_of_project(
        {
            "log.h": "#define DIE(what) die(#what)\n#define SAY(what) die(what)",
            "checks.h": """
                #define QUOTES(x) if ((x) != cudaSuccess) DIE(x)
                #define REPEATS(x) if ((x) != cudaSuccess) SAY(x)  // !evaluated-twice
                #define OF_A_VARIABLE(x) if ((x) != cudaSuccess) SAY(x)
            """,
            "a.cu": "void f() { QUOTES(cudaFree(p)); REPEATS(cudaFree(p)); OF_A_VARIABLE(e); }",
        }
    )


@pytest.mark.parametrize(
    ("launcher", "caller"),
    [
        ("void scale(int n) { @ }", f"void run() {{ scale(1); {LOOK} }}"),
        ("void scale(int n) { @ }", f"void op() {{ scale(1); }} void run() {{ op(); {LOOK} }}"),
        ("void scale(int n) { @ }", "void run() { scale(1); C10_CUDA_KERNEL_LAUNCH_CHECK(); }"),
        ("void scale(int n) { @ }", f"#define GO scale(1)\nvoid run() {{ GO; {LOOK} }}"),
        ("void scale(int n) { @ }", f"void run() {{ auto f = scale; f(1); {LOOK} }}"),
        (
            "void scale(int n, int m) { @ }",
            f"void scale(int, int = 0); void f() {{ scale(1); {LOOK} }}",
        ),
        (
            "template <class T> void scale(A<T, T> a) { @ }",
            f"void f() {{ scale<int>({{1, 2}}); {LOOK} }}",
        ),
        (
            "void B::go() { @ }",
            f"struct A {{ virtual void go() {{}} void f() {{ go(); {LOOK} }} }};",
        ),
        ("void Layer::forward() { @ }", f"void run() {{ layer->forward(); {LOOK} }}"),
        ("struct Op { Op() : a{1} {} void operator()() { @ } };", f"void f() {{ Op()(); {LOOK} }}"),
        (
            "void scale() { @ AFTER(); }",
            f"#define AFTER() check_all()\nvoid check_all() {{ {LOOK} }}",
        ),
    ],
)
def test_a_launch_that_the_project_checks_is_handled(expect_of_project, launcher, caller):
    expect_of_project({"a.cu": launcher.replace("@", "k<<<1, 1>>>();"), "b.h": caller})


@pytest.mark.parametrize(
    ("launcher", "caller"),
    [
        ("void scale() { @ }", f"void run() {{ {LOOK} scale(); }}"),
        ("void scale() { @ }", "void run() { scale(); (void)cudaGetLastError(); }"),
        ("void scale() { @ }", "void run() { scale(); again(); } void again() { run(); }"),
        ("void scale() { @ }", f"void run() {{ scale(1, 2); other.scale(); {LOOK} }}"),
        ("void scale() { @ }", f"void run(int scale) {{ use(scale); {LOOK} }}"),
        ("static void scale() { @ }", f"void run() {{ scale(); {LOOK} }}"),
        ("void scale() { @ }", f"void scale() {{}} int main() {{ scale(); {LOOK} }}"),
        ("void A::go() { @ }", f"void B::go() {{}} void B::run() {{ go(); {LOOK} }}"),
        ("void f() { @ cudaCheck(e); }", "void cudaCheck(int e) { if (e) exit(1); }"),
        ("void f() { @ must(e); }", f"void must(int e) {{ if (e != cudaSuccess) {{ {LOOK} }} }}"),
    ],
)
def test_what_only_resembles_a_checking_caller_does_not_count(expect_of_project, launcher, caller):
    launcher = launcher.replace("@", "k<<<1, 1>>>();") + "  // !unchecked-launch"
    expect_of_project({"a.cu": launcher, "b.cu": caller})


def test_a_file_of_a_checkout_is_judged_alike_when_it_is_named_alone(command, write, monkeypatch):
    write({"ops/a.cu": "void op() { k<<<1, 1>>>(); }", "b.cu": f"void run() {{ op(); {LOOK} }}"})
    command("lint", "ops/a.cu", code=1)
    run("git", "init")
    run("git", "add", ".")
    command("lint", "ops/a.cu", code=0)
    command("lint", ".", "--exclude", "b.cu", code=0)
    monkeypatch.setattr(files, "MOST_IN_A_CHECKOUT", 1)
    command("lint", "ops/a.cu", code=1)


def test_a_fix_in_one_file_does_not_hide_a_finding_in_the_next(command, write):
    write({"a.cu": "void run() { op(); k<<<1, 1>>>(); }", "b.cu": "void op() { j<<<1, 1>>>(); }"})
    command("lint", "--fix", ".", code=0)
    assert "PeekAtLastError" in Path("b.cu").read_text()


def test_macros_and_headers_that_lead_in_a_circle_end(expect_of_project):
    expect_of_project(
        {
            "a.h": '#include "b.h"\n#define CHECK_A(x) if ((x) != cudaSuccess) CHECK_B(x)',
            "b.h": '#include "a.h"\n#define CHECK_B(x) CHECK_B2(x)\n#define CHECK_B2(x) CHECK_B(x)',
            "a.cu": '#include "a.h"\nA::~A() { CHECK_A(cudaFree(p)); }',
        }
    )
