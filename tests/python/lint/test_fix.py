"""What `--fix` writes by default, and what it leaves alone."""

import os
import struct
import textwrap
from pathlib import Path

import pytest

from support.processes import run

INCLUDE = "#include <enforce/enforce.h>\n"
PEEK = "ENFORCE_OR_LOG(cuda, cudaPeekAtLastError());"
BINDING = "from cuda.bindings import runtime\n"
WRONG = "void f() { cuInit(0); }"
ACL = "system.posix_acl_access"


@pytest.mark.parametrize(
    ("first", "checked"),
    [
        ("k<<<1, 1>>>();", f"k<<<1, 1>>>(); {PEEK}"),
        ("if (n) k<<<1, 1>>>();", f"if (n) {{ k<<<1, 1>>>(); {PEEK} }}"),
        ("int e = cudaFree(p);", "int e = ENFORCE_OR_LOG(cuda, cudaFree(p));"),
    ],
)
def test_the_fixes_of_statements_that_touch_do_not_mix(fixed, first, checked):
    after = f"void f() {{ {checked}ENFORCE_OR_LOG(cuda_driver, cuInit(0)); }}"
    assert fixed(f"void f() {{ {first}cuInit(0); }}") == INCLUDE + after


def test_only_checks_are_added(fixed, command):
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
          auto e = cublasCreate(&h);
          cub::DeviceReduce::Sum(p, n);
          one<T><<<g, b, 0, next_stream()>>>(p);  // first
          if (n) two<<<g, b>>>(p); else stop();
        }
    """
    after = f"""\
        // A heading
        #pragma once
        #include <vector>  // for sizes
        #include <enforce/enforce.h>
        #ifdef DEBUG
        #include <cstdio>
        #endif

        void run() {{
          ENFORCE_OR_LOG(cuda, cudaMemset( p,  /* all */
                      0, 8 )) ;
          ENFORCE_OR_LOG(cuda, cudaFuncSetAttribute<A, B>(f));
          auto e = ENFORCE_OR_LOG(cublas, cublasCreate(&h));
          ENFORCE_OR_LOG(cuda, cub::DeviceReduce::Sum(p, n));
          one<T><<<g, b, 0, next_stream()>>>(p);  // first
          {PEEK}
          if (n) {{ two<<<g, b>>>(p); {PEEK} }} else stop();
        }}
    """
    assert fixed(before) == textwrap.dedent(after)


def test_a_launch_asks_its_own_runtime(fixed):
    assert "(hip, hipPeekAtLastError());" in fixed("A::~A() { k<<<1, 1>>>(); }", "a.hip")


def test_a_launch_is_left_if_a_porting_layer_has_no_peek(fixed, write):
    text = '#include "amd.h"\nvoid f() { k<<<1, 1>>>(); cudaFree(p); }'
    write({"amd.h": "#define cudaFree hipFree\n"})
    assert fixed(text).endswith("k<<<1, 1>>>(); ENFORCE_OR_LOG(cuda, cudaFree(p)); }")
    write({"amd.h": "#define cudaFree hipFree\n#define cudaPeekAtLastError hipPeekAtLastError\n"})
    assert PEEK in fixed(text)


@pytest.mark.parametrize(
    "text",
    [
        "#ifndef A\n#define A\n+namespace a { void f() { @ } }\n#endif\n",
        "#define _GNU_SOURCE\n+void f() { @ }",
        "int n;\n#ifdef GPU\n#include <a>\n+void f() { @ }\n#endif\n"
        "#ifdef GPU\nvoid g() { @ }\n#endif",
        "#include <a>\n[#ifdef GPU\n+#endif\n]"
        "NAMESPACE_BEGIN int n;\n#ifdef GPU\nvoid f() { @ }\n#endif",
        "[#if A\n#else\n#ifdef B\n+#endif\n#endif\n]"
        "void f() {\n#if A\n#else\n#ifdef B\n@\n#endif\n#endif\n}",
        "+void f() {\n#ifdef GPU\n@\n#endif\n@ }",
        "+void f() {\n#define ON 1\n#if ON\n@\n#endif\n}",
        "#include <a>\n+namespace a {\n#include <b>\nvoid f() { @ } }",
    ],
)
def test_the_include_has_the_conditions_of_the_code_and_stands_in_no_scope(fixed, text):
    """`+` is the include, and what is in square brackets comes with it."""
    before = "".join(each.partition("[")[0] for each in text.split("]")).replace("+", "")
    after = text.replace("[", "").replace("]", "").replace("+", INCLUDE)
    check = "ENFORCE_OR_LOG(cuda_driver, cuInit(0));"
    assert fixed(before.replace("@", "cuInit(0);"), "a.cpp") == after.replace("@", check)


def test_the_include_is_not_repeated(fixed):
    assert fixed(INCLUDE + WRONG).count(INCLUDE) == 1


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_line_ends_a_byte_order_mark_and_stray_bytes_are_kept(fixed, newline):
    before = b"\xef\xbb\xbf#include <a>\n// \xe9\xff\nvoid f() {\n\tk<<<1, 1>>>();\n}"
    after = before.replace(b"<a>\n", b"<a>\n" + INCLUDE.encode())
    after = after.replace(b"();\n", f"();\n\t{PEEK}\n".encode())
    assert fixed(before.replace(b"\n", newline)) == after.replace(b"\n", newline)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cu", "#define PICK(n) do { cudaSetDevice(n); } while (0)"),
        ("a.cu", "void f() { cudaSetDevice(0); int n = = 1; }"),
        ("a.cu", "void f() { cudaSetDevice(\n#if A\n1\n#else\n0\n#endif\n); }"),
        ("a.cu", "cudaError_t own(); void f() { own(); }"),
        (
            "a.cu",
            "#if A\n#define drop cudaFree\n#else\n#define drop free\n#endif\nvoid f() { drop(p); }",
        ),
        ("a.cu", "void f() { nvvmVersion(&a, &b); }"),
        ("a.cu", "void f() { cudaGetDeviceCount(&n); cudaStreamQuery(s); cudaGetLastError(); }"),
        ("a.cu", "void f() { assert(cudaSetDevice(0) == cudaSuccess); }"),
        ("a.cu", "A::~A() { ENFORCE_GPU_SUCCESS(cudaFree(p)); }"),
        ("a.cu", "void f() { return k<<<1, 1>>>(); }"),
        ("a.cu", "#define B(...) puts(#__VA_ARGS__); __VA_ARGS__\nvoid f() { B({ cuInit(0); }); }"),
        (
            "a.cu",
            "#define A(n, x) puts(#x)\n#define B(x) A(1, x)\n#define C B\n"
            "void f() { C(run([] { k<<<1, 1>>>(); })); }",
        ),
        ("a.cu", "void f() { EXPECT_NO_THROW([] { cuInit(0); }()); }"),
        ("a.c", "inline void f(void) { cuInit(0); }"),
        ("a.c", "#define QUICK __inline\nQUICK void f(void) { cuInit(0); }"),
        ("a.h", WRONG),  # it may be part of a class
        ("a.py", BINDING + 'print(f"{runtime.cudaMalloc(8)[1]=}")'),
        ("a.py", BINDING + "runtime.cudaSetDevice(0)\nfrom rules import *"),
        ("a.py", BINDING + "async def enforce(): runtime.cudaSetDevice(0)"),
        ("a.py", BINDING + "def f(): global enforce; enforce = 1\nruntime.cudaSetDevice(0)"),
        ("a.py", BINDING + "def f(enforce):\n    runtime.cudaSetDevice(0)"),
    ],
)
def test_what_cannot_be_fixed_safely_is_reported_and_left(fixed, command, name, text):
    assert fixed(text, name) == text
    assert command.out.startswith(f"{name}:")
    assert "fix]" not in command.out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cu", "#define A(n, x) puts(#n); x\nvoid f() { A(one, { cuInit(0); }); }"),
        ("a.cu", 'void f() { AT_DISPATCH_ALL_TYPES(t, "f", [&] { cuInit(0); }); }'),
        ("a.cu", "void f() { n && cuInit(0); }"),
        ("a.c", "static inline void f(void) { cuInit(0); }"),
        ("a.cpp", f"inline {WRONG}"),
        ("a.h", f"#include <cuda.h>\n{WRONG}"),
        ("a.py", "from cuda.bindings.driver import *\ncuInit(0)"),
        ("a.py", "from cuda.bindings.driver import cuInit\nrules.enforce(enforce=1); cuInit(0)"),
    ],
)
def test_what_is_only_like_those_is_fixed(fixed, name, text):
    assert "cuInit(0))" in fixed(text, name)


@pytest.mark.parametrize(
    ("includer", "fix"),
    [
        ('#include "a.h"', "safe"),
        ('namespace n {\n#include "a.h"\n}', None),
        ('#include "a.h"\nstruct A {\n#include <lib/outer.h>\n};', None),
        ('BEGIN_NAMESPACE\n#include "a.h"', None),
    ],
)
def test_a_header_is_fixed_only_if_it_is_included_in_no_scope(command, write, includer, fix):
    write({"a.h": WRONG, "lib/outer.h": '#include "../a.h"', "b.cpp": includer})
    assert [each["fix"] for each in command.json("lint", ".", code=1)["findings"]] == [fix]


def test_a_stub_that_gives_no_status_is_not_wrapped(command, write):
    write({"mock.h": "inline void cuInit(int) {}", "a.cpp": f'#include "mock.h"\n{WRONG}'})
    write({"b.cpp": WRONG})
    found = command.json("lint", ".", code=1)["findings"]
    assert [(each["file"], each["fix"]) for each in found] == [("b.cpp", None)]


def test_python_is_left_beside_a_module_with_our_name(fixed, write):
    write({"enforce.py": ""})
    text = BINDING + "runtime.cudaSetDevice(0)"
    assert fixed(text, "a.py") == text


def test_python_keeps_its_assignments_and_gets_the_import(fixed):
    before = '''\
        """Über."""
        from __future__ import annotations
        from cuda.bindings import runtime  # the binding
        +
        def run():
            é = 1; <runtime.cudaSetDevice(0)>
            _, *rest = <runtime.cudaMalloc(8)>
            p = <runtime.cudaMalloc(
                8)>[1]
    '''
    after = before.replace("+", "import enforce").replace("<", "enforce.log_failure(")
    before = before.replace("        +\n", "").replace("<", "").replace(">", "")
    assert fixed(before, "a.py") == textwrap.dedent(after.replace(">", ")"))


def test_python_keeps_its_declared_encoding_and_first_lines(fixed):
    head = b"#!/usr/bin/python\r\n# coding: latin-1\r\n"
    body = b"@a\r\ndef f():\r\n    from hip import hip\r\n    '\xe9'; %s\r\n"
    after = head + b"import enforce\r\n" + body % b"enforce.log_failure(hip.hipInit(0))"
    assert fixed(head + body % b"hip.hipInit(0)", "a.py") == after


def test_a_fix_says_what_the_project_now_needs(command, write):
    write({"a.c": WRONG, "a.py": BINDING + "runtime.cudaSetDevice(0)"})
    command("lint", "--fix", ".", code=0)
    assert command.err.startswith("0 findings in 2 files, 2 safe fixes applied.\n")
    assert "add -I/" in command.err
    assert "add gpu-enforce to the project's dependencies" in command.err


@pytest.mark.parametrize("options", [[], ["--check-with", "ENFORCE_GPU_SUCCESS"]])
def test_a_diff_changes_nothing_and_is_the_patch_that_a_fix_makes(command, options):
    files = [Path("my src/a.cu"), Path("b.cu")]
    texts = [b"void f() {\r\n  cudaSetDevice(0);\r\n}\r\n", b"void g() { cudaSetDevice(0); }"]
    files[0].parent.mkdir()
    list(map(Path.write_bytes, files, texts))
    patch = command("lint", "--diff", ".", *options, code=1)
    assert f"2 {'un' * bool(options)}safe fixes would be applied" in command.err
    assert list(map(Path.read_bytes, files)) == texts

    command("lint", "--fix", ".", *options, code=0)
    Path("patch").write_bytes(patch.encode())
    run("git", "apply", "--reverse", "patch")
    assert list(map(Path.read_bytes, files)) == texts
    command("lint", "--diff", "--json", ".", code=2)


def test_a_fixed_file_keeps_its_mode_and_a_link_stays_a_link(command, tmp_path):
    real, link = tmp_path / "real.cu", tmp_path / "link.cu"
    real.write_text(WRONG)
    real.chmod(0o751)
    link.symlink_to(real)
    command("lint", "--fix", link, real, code=0)
    assert command.err.startswith("0 findings in 1 file, 1 safe fix applied.\n")
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o751
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_hard_link_stays_the_same_file(command, write):
    write({"a.cu": WRONG})
    os.link("a.cu", "other")
    command("lint", "--fix", "a.cu", code=0)
    assert Path("other").samefile("a.cu")
    assert Path("other").read_text().startswith(INCLUDE)


def acl_for(user):
    """As Linux stores one: the owner may write, this user may read, and nobody else anything."""
    entries = [(1, 6, -1), (2, 4, user), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)


def refuse(*arguments):
    raise PermissionError(1, "Operation not permitted")


@pytest.mark.parametrize("may_give_files_away", [True, False])
def test_a_fixed_file_has_the_same_readers(command, write, monkeypatch, may_give_files_away):
    write({"listed.cu": WRONG, "plain.cu": WRONG})
    group = 4321 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    os.chown("listed.cu", -1, group)
    try:
        os.setxattr("listed.cu", ACL, acl_for(1234))
        os.setxattr(".", "system.posix_acl_default", acl_for(5678))
    except OSError as error:
        pytest.skip(f"this file system has no access control lists: {error}")
    if not may_give_files_away:
        monkeypatch.setattr(os, "fchown", refuse)
    command("lint", "--fix", ".", code=0)
    assert Path("listed.cu").stat().st_gid == group
    assert os.getxattr("listed.cu", ACL) == acl_for(1234)
    assert ACL not in os.listxattr("plain.cu")


@pytest.mark.parametrize("names", [["a.cu"], ["a.cu", "hard link"]])
def test_a_write_that_fails_leaves_the_file_whole(command, write, monkeypatch, names):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    write({"a.cu": WRONG})
    for name in names[1:]:
        os.link("a.cu", name)
    assert "unchecked-call" in command("lint", "--fix", "a.cu", code=2)
    assert "cannot fix a.cu: no space left on device" in command.err
    assert Path("a.cu").read_text() == WRONG
    assert sorted(each.name for each in Path().iterdir()) == names


def test_a_read_only_file_is_not_replaced(command, write):
    write({"a.cu": WRONG})
    Path("a.cu").chmod(0o444)
    command("lint", "--fix", "a.cu", code=2)
    assert "cannot fix a.cu: it is read-only" in command.err
