"""`--check-with` puts in a check that stops, and only where the code can bear that."""

import textwrap
from pathlib import Path

import pytest

from support.processes import run_python

OURS = ("--check-with", "ENFORCE_GPU_SUCCESS")
THEIRS = ("--check-with", "CUDA_CHECK")
CALL = "cudaMemset(p, 0, 8)"
THROWS = "#define CUDA_CHECK(x) { cudaError_t code = (x); if (code) throw code; }\n"
EXITS = "#define CUDA_CHECK(x) do { if (x) stop(); } while (0)\nvoid stop() { exit(1); }\n"
BINDING = "from cuda.bindings import runtime\n"


@pytest.mark.parametrize(
    "text",
    [
        "void run() { @; }",
        "void freeze() { @; }",
        "struct Op { void operator()(In a, Out b) { @; } };",
        "void f() { @; } void g() { if (n) throw 1; f(); } void h() { pool.add([] { g(); }); }",
        "void run() { std::lock_guard<std::mutex> lock(m); @; v.push_back(*v.begin()); }",
        "void helper() { @; } void run() { helper(); } int main() { run(); }",
        "void helper() { @; } struct A { void helper(int); ~A() { helper(1); } };",
    ],
)
def test_our_check_goes_where_a_throw_is_safe(fixed, text):
    after = "#include <enforce/gpu.hpp>\n" + text.replace("@", f"ENFORCE_GPU_SUCCESS({CALL})")
    assert fixed(text.replace("@", CALL), "a.cu", *OURS) == after


@pytest.mark.parametrize(
    "text",
    [
        'extern "C" void step() { @; }',
        'extern "C" { void step(); } void step() { @; }',
        "A::~A() { @; }",
        "void run() noexcept { @; }",
        "void freeBuffers() { @; }",
        "void CUDART_CB done(void*) { @; }",
        "void run() { try {} catch (...) { @; } }",
        "void run() {\n#pragma omp parallel\n{ @; } }",
        "cudaError_t run() { @; return cudaSuccess; }",
        "void run() { m.lock(); @; m.unlock(); }",
        "void run() { @; m.unlock(); }",
        "void run() { @; done.set_value(); }",
        "void run() { @; pthread_barrier_wait(b); }",
        "void run() { @; MPI_Allreduce(a, b); }",
        "void run() { busy = true; @; busy = false; }",
        "void helper() { @; } void run() { helper(); latch.count_down(); }",
        "void run() { CHECK(cudaSetDevice(n)); @; CHECK(cudaSetDevice(old)); }",
        "void report(cudaError_t first) { @; print(first); }",
        "void run() { auto* a = new int; @; }",
        "void run() { CHECK(ncclGroupStart()); @; CHECK(ncclGroupEnd()); }",
        "void helper() { @; } void run() { m.lock(); helper(); m.unlock(); }",
        "void helper() { @; } void middle() { helper(); } A::~A() { middle(); }",
        "void helper() { @; } std::unique_ptr<int, decltype(&helper)> owner;",
        "struct Drop { void operator()(int* p) { @; } };",
        "void helper() { @; } void run() { std::thread(helper).detach(); }",
        "void helper() { @; } void run() { pool.add([&] { helper(); }); }",
        "void run() { std::thread([&] { @; }).detach(); }",
        "void helper() { @; } void run() { helper(); if (cudaGetLastError()) fall_back(); }",
        "void run() { @; step(); (void)cudaGetLastError(); }",
        "void run() { cudaMallocHost(&p, n); if (!p) p = slow(n); }",
        "void run(void** p) { cudaMallocHost(p, n); use(*p ? *p : spare); }",
        "void* pinned() { void* p = nullptr; cudaMallocHost(&p, n); return p; }",
        "void run() { cudaGetDevice(&device); }",
        "void run() { for (auto& p : all) cudaMalloc(&p, 8); }",
        "void run() { cudaFree(p); }",
        "void run() { int e = @; }",
        "void run() { k<<<1, 1, 0, current_stream()>>>(); }",
    ],
)
def test_where_a_throw_may_do_harm_the_finding_is_left(fixed, command, text):
    text = text.replace("@", CALL)
    assert fixed(text, "a.cu", *OURS) == text
    assert command.out.startswith("a.cu:")
    assert "nothing was fixed with ENFORCE_GPU_SUCCESS" in command.err


def test_of_two_allocations_only_the_first_may_throw(fixed):
    text = "void run() { cudaMalloc(&a, 8); cudaMalloc(&b, 8); cudaFree(a); cudaFree(b); }"
    after = text.replace("cudaMalloc(&a, 8)", "ENFORCE_GPU_SUCCESS(cudaMalloc(&a, 8))")
    assert fixed(text, "a.cu", *OURS).endswith(after)


def test_a_caller_in_another_file_counts(command, write):
    write({"a.cu": f"void sync() {{ {CALL}; }}", "b.cu": "A::~A() { sync(); }"})
    assert command.json("lint", ".", *OURS, code=1)["findings"][0]["fix"] is None
    assert command.json("lint", "a.cu", *OURS, code=1)["findings"][0]["fix"] == "unsafe"
    assert command.json("lint", ".", code=1)["findings"][0]["fix"] == "safe"


def test_our_checks_take_streams_stored_statuses_and_destructors(fixed):
    before = """\
        #include <enforce/enforce.hpp>
        void run() {
          cudaFuncSetAttribute<A, B>(f);
          auto e = cublasSgemm(h);
          one<T><<<g, b, 0, streams[i]>>>(p);  // first
          if (n) two<<<g, b>>>(p); else stop();
        }
        A::~A() { ENFORCE_GPU_SUCCESS(cudaFree(p), "pool"); }
    """
    after = """\
        #include <enforce/enforce.hpp>
        void run() {
          ENFORCE_GPU_SUCCESS((cudaFuncSetAttribute<A, B>(f)));
          auto e = cublasSgemm(h);
          ENFORCE_GPU_SUCCESS(e);
          one<T><<<g, b, 0, streams[i]>>>(p);  // first
          ENFORCE_LAUNCH_SUCCESS("one", streams[i]);
          if (n) { two<<<g, b>>>(p); ENFORCE_LAUNCH_SUCCESS("two"); } else stop();
        }
        A::~A() { ENFORCE_GPU_WARN(cudaFree(p), "pool"); }
    """
    assert fixed(before, "a.cu", *OURS) == textwrap.dedent(after)


def test_c_takes_the_check_that_aborts_and_not_the_one_that_throws(fixed, command):
    text = f"void run() {{ {CALL}; }}"
    assert fixed(text, "a.c", *OURS) == text
    assert "it is for C++, so in C use ENFORCE_OR_ABORT" in command.err
    after = f"#include <enforce/enforce.h>\nvoid run() {{ ENFORCE_OR_ABORT(cuda, {CALL}); }}"
    assert fixed(text, "a.c", "--check-with", "ENFORCE_OR_ABORT") == after


def test_the_projects_macro_goes_where_it_is_known_and_brings_no_include(command, write):
    body = "void run() { if (n) @; else k<<<1, 1>>>(); cublasSgemm(h); }".replace("@", CALL)
    write({"include/lib/check.h": THROWS, "all.h": "#include <lib/check.h>\n"})
    write({"a.cu": f'#include "all.h"\n{body}', "apart.cu": body})
    command("lint", ".", "--fix", *THEIRS, code=1)
    assert Path("apart.cu").read_text() == body
    assert Path("a.cu").read_text() == (
        f'#include "all.h"\nvoid run() {{ if (n) {{ CUDA_CHECK({CALL}); }} '
        "else { k<<<1, 1>>>(); CUDA_CHECK(cudaGetLastError()); } cublasSgemm(h); }"
    )


def test_each_library_gets_the_check_that_it_has_or_is_given(fixed):
    text = "void run() { dh::blas(cublasSscal(h)); MUST(0); cublasSgemm(h); cudnnAddTensor(h); }"
    options = ("--check-with", "dh::blas", "--check-with", "cuDNN=MUST")
    assert fixed(text, "a.cu", *options).endswith(
        "dh::blas(cublasSgemm(h)); MUST(cudnnAddTensor(h)); }"
    )


def test_a_macro_that_exits_may_go_where_a_throw_may_not(fixed):
    text = f'extern "C" void run() {{ m.lock(); {CALL}; m.unlock(); }}'
    assert f"CUDA_CHECK({CALL})" in fixed(EXITS + text, "a.cu", *THEIRS)
    assert f"CUDA_CHECK({CALL})" not in fixed(THROWS + text, "a.cu", *THEIRS)


def test_a_macro_that_returns_goes_only_in_a_function_that_has_it(fixed):
    text = "#define CUDA_CHECK(x) if (x) return -1\nint f() { CUDA_CHECK(e); @; } void g() { %s; }"
    after = text.replace("@", f"CUDA_CHECK({CALL})") % CALL
    assert fixed(text.replace("@", CALL) % CALL, "a.cu", *THEIRS) == after


@pytest.mark.parametrize(
    "text",
    [
        "#define CUDA_CHECK(x) assert((x) == cudaSuccess)\nvoid run() { @; }",
        "#define CUDA_CHECK(x) if (x) die(x)\nvoid run() { @; }",
        "#define CUDA_CHECK(x, text) if (x) die(text)\nvoid run() { @; }",
        THROWS + "void run() { cudaSetDevice(code); }",
        THROWS + "void run() { cudaError_t code = @; }",
        "void run() { @; }\n" + THROWS,
        f"#ifdef DEBUG\n{EXITS}#else\n#define CUDA_CHECK(x)\n#endif\nvoid run() {{ @; }}",
        f"#if A\n{EXITS}#else\n#define CUDA_CHECK(x) assert(!(x))\n#endif\nvoid run() {{ @; }}",
        "#define CUDA_CHECK(x) (void)sizeof(x)\nvoid run() { @; }",
        "#define CUDA_CHECK(x) if (debug) must(x)\nvoid run() { @; }",
        "#define CUDA_CHECK(x) if (debug && (x)) exit(1)\nvoid run() { @; }",
        "#define IN(x) if (x) die(x)\n#define CUDA_CHECK(x) IN(x)\nvoid run() { @; }",
        "#define IN(x)\n#define CUDA_CHECK IN\nvoid run() { @; }",
        EXITS + "void a() { CUDA_CHECK(e); }\n#undef CUDA_CHECK\nvoid run() { @; }",
    ],
)
def test_a_macro_is_not_put_where_it_would_not_work(fixed, text):
    text = text.replace("@", CALL)
    assert fixed(text, "a.cu", *THEIRS) == text


@pytest.mark.parametrize(
    "macros",
    [
        f"#ifdef DEBUG\n{EXITS}#else\n#define CUDA_CHECK(x) (x)\n#endif\n",
        "#define IN(s, x) { auto e = (x); if (e != s) die(#x); }\n#define CUDA_CHECK(x) IN(0, x)\n",
        "#undef CUDA_CHECK\n" + EXITS,
    ],
)
def test_a_macro_that_always_evaluates_once_is_put_in(fixed, macros):
    assert f"CUDA_CHECK({CALL})" in fixed(f"{macros}void run() {{ {CALL}; }}", "a.cu", *THEIRS)


def test_a_macro_that_its_header_takes_back_is_not_put_in(fixed, write):
    write({"a.h": EXITS + "#undef CUDA_CHECK\n"})
    text = f'#include "a.h"\nvoid run() {{ {CALL}; }}'
    assert fixed(text, "a.cu", *THEIRS) == text


def test_python_gets_a_check_that_raises(fixed):
    before = """\
        from cuda.bindings import runtime

        def run():
            runtime.cudaSetDevice(0)
            (err, free, self.total) = runtime.cudaMemGetInfo()
            err, = runtime.cudaMemset(
                p, 0, 8)
            _, p = runtime.cudaMalloc(8)
    """
    after = """\
        from cuda.bindings import runtime
        import enforce

        def run():
            enforce.check(runtime.cudaSetDevice(0))
            free, self.total = enforce.check(runtime.cudaMemGetInfo())
            enforce.check(runtime.cudaMemset(
                p, 0, 8))
            p = enforce.check(runtime.cudaMalloc(8))
    """
    assert fixed(before, "a.py", "--check-with", "enforce.check") == textwrap.dedent(after)


def test_pythons_own_check_goes_only_around_a_call_whose_values_are_unused(fixed):
    text = BINDING + "from a import must\ndef run():\n    %s\n    _, n = runtime.cudaMemGetInfo()"
    call = "runtime.cudaSetDevice(0)"
    assert fixed(text % call, "a.py", "--check-with", "must") == text % f"must({call})"


@pytest.mark.parametrize(
    "text",
    [
        "STATUS, FREE, TOTAL = runtime.cudaMemGetInfo()",
        "def run():\n    _, device = runtime.cudaGetDevice()",
        "def run():\n    _, p = runtime.cudaMallocHost(8)\n    return p or slow()",
        "def run():\n    lock.acquire()\n    @\n    lock.release()",
        "def run():\n    @\n    ready.set()",
        "def run():\n    self.busy = True\n    @\n    self.busy = False",
        "def run():\n    try: step()\n    finally: @",
        "def helper(): @\nclass A:\n    def __del__(self): helper()",
        "def helper(): @\ndef body(): helper()\nThread(target=body)",
        "def run():\n    _, *rest = runtime.cudaMemGetInfo()",
    ],
)
def test_where_raising_may_do_harm_python_is_left(fixed, command, text):
    text = BINDING + text.replace("@", "runtime.cudaSetDevice(0)")
    assert fixed(text, "a.py", "--check-with", "enforce.check") == text
    assert command.out.startswith("a.py:")


def test_fixed_python_keeps_its_values_and_raises_on_the_real_binding(fixed):
    pytest.importorskip("cuda.bindings.nvrtc")
    text = """
        from cuda.bindings import nvrtc
        def count():
            err, number = nvrtc.nvrtcGetNumSupportedArchs()
            print(type(number).__name__)
            nvrtc.nvrtcAddNameExpression(0, b"of_no_program")
        count()
    """
    run_python(text)
    done = run_python(fixed(text, "a.py", "--check-with", "enforce.check"), returncode=1)
    assert done.stdout == "int\n"
    assert "NVRTC_ERROR_INVALID_PROGRAM" in done.stderr
