"""What `--fix` writes, and what it leaves alone."""

import os
import textwrap

import pytest

from support.processes import run_python

INCLUDE = "#include <enforce/gpu.hpp>\n"
BINDING = "from cuda.bindings import runtime\n"


@pytest.mark.parametrize(
    ("function", "macro"),
    [
        ("void run() { @ }", "SUCCESS"),
        ("void freeze() { @ }", "SUCCESS"),
        ("A::~A() noexcept(false) { @ }", "SUCCESS"),
        ("A::~A() { @ }", "WARN"),
        ("void run() noexcept { each([] { @ }); }", "WARN"),
        ("void run() noexcept(kQuiet) { @ }", "WARN"),
        ("void freeBuffers() { @ }", "WARN"),
        ("void run() { try {} catch (...) { @ } }", "WARN"),
        ('extern "C" void run() { @ }', "WARN"),
        ("void CUDART_CB done(void*) { @ }", "WARN"),
        ("void run() {\n#pragma omp parallel\n{ @ } }", "WARN"),
        ("cudaError_t run() { @ }", "RETURN_IF_ERROR"),
        ("cudaError_t* run() { @ }", "SUCCESS"),
        ("cudaError_t run() { each([] { @ }); }", "SUCCESS"),
        ("CUresult run() { @ }", "SUCCESS"),
        ("void run() { CHECK(cudaLaunchHostFunc(s, [](void*) { @ }, p)); }", "WARN"),
    ],
)
def test_the_form_suits_the_function(fixed, function, macro):
    after = function.replace("@", f"ENFORCE_GPU_{macro}(cudaSetDevice(0));")
    assert fixed(function.replace("@", "cudaSetDevice(0);")) == INCLUDE + after


@pytest.mark.parametrize(
    ("first", "checked"),
    [
        ("k<<<1, 1>>>();", 'k<<<1, 1>>>(); ENFORCE_LAUNCH_SUCCESS("k");'),
        ("if (n) k<<<1, 1>>>();", 'if (n) { k<<<1, 1>>>(); ENFORCE_LAUNCH_SUCCESS("k"); }'),
        ("auto e = cudaFree(p);", "auto e = cudaFree(p); ENFORCE_GPU_WARN(e);"),
    ],
)
def test_the_fixes_of_statements_that_touch_do_not_mix(fixed, first, checked):
    after = f"void f() {{ {checked}ENFORCE_GPU_SUCCESS(cuInit(0)); }}"
    assert fixed(f"void f() {{ {first}cuInit(0); }}") == INCLUDE + after


def test_only_checks_are_added(fixed):
    before = """\
        // A heading
        #pragma once
        #include <vector>  // for sizes
        #ifdef DEBUG
        #include <cstdio>
        #endif

        void run() {
          cudaMemset( p,  /* all */
                      0, 8 ) ;
          cudaFuncSetAttribute<A, B>(f);
          auto e = cuInit(0);
          cudaFree(p);
          one<T><<<g, b, 0, streams[i]>>>(p);  // first
          two<<<g, b, 0, next_stream()>>>(p); step();
          hipLaunchKernelGGL(three, g, b, 0, s, p);
          if (n) four<<<g, b>>>(p); else stop();
        }
        A::~A() { ENFORCE_GPU_SUCCESS(cudaFree(p), "pool"); }
    """
    after = """\
        // A heading
        #pragma once
        #include <vector>  // for sizes
        #include <enforce/gpu.hpp>
        #ifdef DEBUG
        #include <cstdio>
        #endif

        void run() {
          ENFORCE_GPU_SUCCESS(cudaMemset( p,  /* all */
                      0, 8 )) ;
          ENFORCE_GPU_SUCCESS((cudaFuncSetAttribute<A, B>(f)));
          auto e = cuInit(0);
          ENFORCE_GPU_SUCCESS(e);
          ENFORCE_GPU_WARN(cudaFree(p));
          one<T><<<g, b, 0, streams[i]>>>(p);  // first
          ENFORCE_LAUNCH_SUCCESS("one", streams[i]);
          two<<<g, b, 0, next_stream()>>>(p); ENFORCE_LAUNCH_SUCCESS("two"); step();
          hipLaunchKernelGGL(three, g, b, 0, s, p);
          ENFORCE_LAUNCH_SUCCESS("three", s);
          if (n) { four<<<g, b>>>(p); ENFORCE_LAUNCH_SUCCESS("four"); } else stop();
        }
        A::~A() { ENFORCE_GPU_WARN(cudaFree(p), "pool"); }
    """
    assert fixed(before) == textwrap.dedent(after)


def test_a_launch_where_nothing_may_throw_asks_its_own_runtime(fixed):
    assert "ENFORCE_GPU_WARN(hipGetLastError());" in fixed("A::~A() { k<<<1, 1>>>(); }", "a.hip")


def test_the_include_stays_inside_a_guard_and_is_not_repeated(fixed):
    guard, body = "#ifndef A\n#define A\n", "namespace a { void f() { cuInit(0); } }\n#endif\n"
    assert fixed(guard + body, "a.h").startswith(guard + INCLUDE)
    assert INCLUDE not in fixed("#include <enforce/enforce.hpp>\nvoid f() { cuInit(0); }")


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_line_ends_a_byte_order_mark_and_stray_bytes_are_kept(fixed, newline):
    before = b"\xef\xbb\xbf#include <a>\n// \xe9\xff\nvoid f() {\n\tk<<<1, 1>>>();\n}"
    after = before.replace(b"<a>\n", b"<a>\n" + INCLUDE.encode())
    after = after.replace(b"();\n", b'();\n\tENFORCE_LAUNCH_SUCCESS("k");\n')
    assert fixed(before.replace(b"\n", newline)) == after.replace(b"\n", newline)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", "void f() { cudaSetDevice(0); }"),
        ("maybe_c.h", "static void f() { cudaSetDevice(0); }"),
        ("a.cu", "#define PICK(n) do { cudaSetDevice(n); } while (0)"),
        ("a.cu", "void f() { cudaSetDevice(0); int n = = 1; }"),
        ("a.cu", "void f() { cudaSetDevice(\n#if A\n1\n#else\n0\n#endif\n); }"),
        ("a.cu", "cudaError_t own(); void f() { own(); }"),
        ("a.cu", "void f() { int e = cudaSetDevice(0); }"),
        ("a.cu", "void f() { int e; e = cudaSetDevice(0); }"),
        ("a.cu", "void f() { auto e = 0; e = cudaSetDevice(0); }"),
        ("a.cu", "void f() { nvvmVersion(&a, &b); }"),
        ("a.cu", "void f() { cudaGetDeviceCount(&n); cudaStreamQuery(s); cudaGetLastError(); }"),
        ("a.cu", "void f() { assert(cudaSetDevice(0) == cudaSuccess); }"),
        ("a.py", BINDING + "p = runtime.cudaMalloc(8)[1]"),
        ("a.py", BINDING + "_, *rest = runtime.cudaMalloc(8)"),
        ("a.py", BINDING + "def f(enforce):\n    runtime.cudaSetDevice(0)"),
    ],
)
def test_what_cannot_be_fixed_safely_is_reported_and_left(fixed, command, name, text):
    assert fixed(text, name) == text
    assert command.out.startswith(f"{name}:")


def test_python_gets_check_or_warn_and_the_import(fixed):
    before = '''\
        """Über."""
        from __future__ import annotations
        from cuda.bindings import runtime  # the binding

        def run():
            é = 1; runtime.cudaSetDevice(0)
            _, p = runtime.cudaMalloc(8)
            (err, free, self.total) = runtime.cudaMemGetInfo()
            try:
                err, = runtime.cudaMemset(
                    p, 0, 8)
            finally:
                runtime.cudaDeviceSynchronize()
            runtime.cudaFree(p)
    '''
    after = '''\
        """Über."""
        from __future__ import annotations
        from cuda.bindings import runtime  # the binding
        import enforce

        def run():
            é = 1; enforce.check(runtime.cudaSetDevice(0))
            p = enforce.check(runtime.cudaMalloc(8))
            free, self.total = enforce.check(runtime.cudaMemGetInfo())
            try:
                enforce.check(runtime.cudaMemset(
                    p, 0, 8))
            finally:
                enforce.warn(runtime.cudaDeviceSynchronize())
            enforce.warn(runtime.cudaFree(p))
    '''
    assert fixed(before, "a.py") == textwrap.dedent(after)


def test_python_keeps_its_declared_encoding_and_first_lines(fixed):
    head = b"#!/usr/bin/python\r\n# coding: latin-1\r\n"
    body = b"@a\r\ndef f():\r\n    from hip import hip\r\n    '\xe9'; %s\r\n"
    after = head + b"import enforce\r\n" + body % b"enforce.check(hip.hipInit(0))"
    assert fixed(head + body % b"hip.hipInit(0)", "a.py") == after


def test_fixed_python_keeps_its_values_and_raises_on_the_real_binding(fixed):
    pytest.importorskip("cuda.bindings.nvrtc")
    text = """
        from cuda.bindings import nvrtc
        err, major, minor = nvrtc.nvrtcVersion()
        print(major > 10)
        err, program = nvrtc.nvrtcCreateProgram(b"", b"empty.cu", 0, [], [])
        nvrtc.nvrtcAddNameExpression(0, b"of_no_program")
    """
    run_python(text)
    done = run_python(fixed(text, "a.py"), returncode=1)
    assert done.stdout == "True\n"
    assert "NVRTC_ERROR_INVALID_PROGRAM" in done.stderr


def test_a_fixed_file_keeps_its_mode_and_a_link_stays_a_link(command, tmp_path):
    real, link = tmp_path / "real.cu", tmp_path / "link.cu"
    real.write_text("void f() { cuInit(0); }")
    real.chmod(0o751)
    link.symlink_to(real)
    command("lint", "--fix", link, real, code=0)
    assert command.err == "0 findings in 1 file, 1 fixed.\n"
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o751
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_write_that_fails_leaves_the_file_whole(command, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    path = tmp_path / "a.cu"
    path.write_text("void f() { cuInit(0); }")
    assert "unchecked-call" in command("lint", "--fix", "a.cu", code=2)
    assert "cannot fix a.cu: no space left on device" in command.err
    assert path.read_text() == "void f() { cuInit(0); }"
    assert list(tmp_path.iterdir()) == [path]


def test_a_read_only_file_is_not_replaced(command, tmp_path):
    (tmp_path / "a.cu").write_text("void f() { cuInit(0); }")
    (tmp_path / "a.cu").chmod(0o444)
    command("lint", "--fix", "a.cu", code=2)
    assert "cannot fix a.cu: it is read-only" in command.err
