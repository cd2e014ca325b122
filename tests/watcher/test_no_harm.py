"""A program does under the watcher what it does without."""

import os
import re
import textwrap

import pytest

from enforce._watch.environment import LIBRARY, watched_environment
from enforce._watch.functions import LIST
from enforce._watch.plan import read_injections, write_plan
from enforce._watch.records import read_recording
from generators.watcher import function_list
from support.compilers import SHARED, cxx, find_tool
from support.jobs import Jobs, python, shell
from support.processes import ROOT, run
from support.simulator import wheels_of_cuda_12
from support.vendors import nvidia_library
from support.watching import Watched


def preloaded(folder, *command, **options):
    """With no wrapper. Gives what it printed, and what it recorded."""
    write_plan(folder, [])
    done = run(*command, env=watched_environment(folder, {}), **options)
    return done.stdout, read_recording(folder)


def library(path, source, *flags):
    cxx(
        *SHARED,
        "-fvisibility=default",
        "-w",
        "-xc++",
        "-",
        "-xnone",
        *flags,
        "-o",
        path,
        input=source,
    )
    return path


@pytest.mark.full
def test_the_list_of_functions_agrees_with_the_installed_headers():
    wheels_of_cuda_12()
    assert LIST.read_text() == function_list(), "run tools/generate_watcher.py"


def test_it_exports_the_vendors_names_and_needs_only_the_c_library():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", LIBRARY).stdout)
    assert [name for name in needed if not re.match(r"lib(c|dl|pthread)\.|ld-", name)] == []
    listing = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY).stdout
    assert set(listing.split()) - set(LIST.read_text().split()) == {
        "dlsym",
        "dladdr",
        "__gmon_start__",
    }
    assert "ExportTable" not in listing


def test_it_asks_for_nothing_that_an_older_c_library_lacks():
    assert "GLIBC" not in run("readelf", "--version-info", LIBRARY).stdout
    assert "PATH" not in run("readelf", "--dynamic", LIBRARY).stdout
    libc = cxx("-print-file-name=libc.so.6").stdout.strip()
    versions = re.findall(r" (\w+)@+GLIBC_2\.(\d+)", run("nm", "--dynamic", libc).stdout)
    old = {name for name, minor in versions if int(minor) <= 17}
    needed = set(re.findall(r" U (\w+)", run("nm", "--dynamic", LIBRARY).stdout))
    assert needed - old == set()
    assert needed & {"dlvsym", "__register_atfork"} == set(), "musl has neither"


ASKS_WEAKLY = """
    #include <cstdio>
    extern "C" int cudaRuntimeGetVersion(int*) __attribute__((weak));
    static auto* volatile kept = cudaRuntimeGetVersion;
    __attribute__((constructor)) static void ask() {
      int version = 0;
      if (cudaRuntimeGetVersion) cudaRuntimeGetVersion(&version);
      std::printf("%d %d %d\\n", cudaRuntimeGetVersion != nullptr, kept != nullptr, version);
    }
    int main() {}
"""


@pytest.mark.parametrize("hashes", [None, "gnu", "sysv"])
def test_a_weak_reference_is_null_unless_a_library_has_the_function(hashes, tmp_path):
    flags = ["-w", "-Wl,--no-as-needed,-z,relro"]
    if hashes:
        source = 'extern "C" int cudaRuntimeGetVersion(int* v) { *v = 7; return 0; }'
        flags.append(library(tmp_path / "vendor.so", source, f"-Wl,--hash-style={hashes}"))
    asker = library(tmp_path / "asker.so", ASKS_WEAKLY, *flags)
    cxx("-xc++", "-", "-xnone", *flags, asker, "-o", tmp_path / "app", input=ASKS_WEAKLY)
    opener = python("import ctypes, sys; ctypes.CDLL(sys.argv[1])", asker)

    answer = "1 1 7\n" if hashes else "0 0 0\n"
    assert preloaded(tmp_path, tmp_path / "app")[0] == run(tmp_path / "app").stdout == answer * 2
    assert preloaded(tmp_path, *opener)[0] == answer


def test_a_profiled_program_keeps_its_profile_and_its_null_reference(tmp_path):
    cxx("-w", "-pg", "-xc++", "-", "-o", tmp_path / "app", input=ASKS_WEAKLY)
    assert preloaded(tmp_path, tmp_path / "app", cwd=tmp_path)[0] == "0 0 0\n"
    assert (tmp_path / "gmon.out").exists()


def test_a_process_that_uses_no_gpu_finds_no_function_and_leaves_no_file(tmp_path):
    source = """
        import ctypes
        libc = ctypes.CDLL(None)
        libc.dlerror.restype = ctypes.c_char_p
        dlsym, dlerror = libc.dlsym, libc.dlerror
        print(hasattr(libc, "cudaMalloc"), dlsym(None, b"cuInit"), b"cuInit" in dlerror())
    """
    printed, _ = preloaded(tmp_path, *python(source))

    assert printed == "False 0 True\n"
    assert [path.name for path in tmp_path.iterdir()] == ["plan"]


def test_a_job_with_no_call_is_not_said_to_have_had_no_failure(tmp_path):
    job = Watched(tmp_path, "true")
    assert "No GPU call was seen." in job.said
    assert "No GPU call failed" not in job.said


@pytest.mark.usefixtures("real_command")
def test_where_there_is_no_watcher_the_job_runs_and_is_told_so(tmp_path):
    patch = """
        from pathlib import Path
        from enforce._watch import environment
        environment.LIBRARY = Path("missing.so")
    """
    job = Watched(tmp_path, *shell('echo "[$LD_PRELOAD]"'), patch=patch)
    assert (job.out, "built only for x86-64" in job.said) == ("[]\n", True)


# rocBLAS and MIOpen cannot be installed here. This has their names, and the most arguments of any.
ECHOES = """
    #include <cstdio>
    struct Id { long words[16]; };
    #define TEN(x) long x##0, long x##1, long x##2, long x##3, long x##4, long x##5, long x##6, \\
                   long x##7, long x##8, long x##9
    extern "C" int miopenFusedAdam(TEN(a), float f, TEN(b), double d, TEN(c), TEN(e));
    extern "C" int ncclCommInitRank(void*, int ranks, Id id, int rank);
    extern "C" int rocblas_create_handle(int status);
    #ifdef LIBRARY
    int miopenFusedAdam(TEN(a), float f, TEN(b), double d, TEN(c), TEN(e)) {
      return std::printf("%ld %ld %ld %g %g %ld %ld\\n", a0, a5, a6, f, d, c0, e9) < 0;
    }
    int ncclCommInitRank(void*, int ranks, Id id, int rank) {
      return std::printf("%d %ld %ld %d\\n", ranks, id.words[0], id.words[15], rank) < 0;
    }
    int rocblas_create_handle(int status) { return status; }
    #else
    #include <dlfcn.h>
    #define FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9
    #define FOUND(name) ((decltype(&name))dlsym(RTLD_DEFAULT, #name))
    int main() {
      for (int round = 0; round < 3; ++round) {
        for (auto call : {miopenFusedAdam, FOUND(miopenFusedAdam)}) {
          call(FROM(0), 0.5F, FROM(10), 0.25, FROM(20), FROM(30));
        }
        for (auto call : {ncclCommInitRank, FOUND(ncclCommInitRank)}) {
          call(nullptr, 8, Id{{FROM(1), 11, 12, 13, 14, 15, 16}}, 3);
        }
        std::printf("%d %d\\n", rocblas_create_handle(5), rocblas_create_handle(9));
      }
    }
    #endif
"""


def test_arguments_and_results_pass_untouched(tmp_path):
    source = f"#include <initializer_list>\n{textwrap.dedent(ECHOES)}"
    echoes = library(tmp_path / "echoes.so", source, "-DLIBRARY")
    cxx("-w", "-xc++", "-", "-xnone", echoes, "-o", tmp_path / "app", input=source)
    job = Watched(tmp_path, tmp_path / "app")

    assert job.out == ("0 5 6 0.5 0.25 20 39\n" * 2 + "8 1 16 3\n" * 2 + "5 9\n") * 3
    assert job.details["libraries"] == ["miopen", "nccl", "rocblas"]
    # The other status is one of rocBLAS's successes.
    assert job.failures == [("rocblas_create_handle", "rocblas_status_memory_error", 3)]


def test_a_call_at_the_very_top_of_a_coroutines_stack(tmp_path):
    vendor = """
        extern "C" int rocblas_sscal(int, int, int, int, int, int, int last) { return last; }
        extern "C" int cudaSetDevice(int status) { return status; }
    """
    source = """
        #include <sys/mman.h>
        #include <ucontext.h>
        #include <cstdio>
        extern "C" int rocblas_sscal(int, int, int, int, int, int, int), cudaSetDevice(int);
        void work() {
          std::printf("%d %d\\n", rocblas_sscal(0, 0, 0, 0, 0, 0, 5), cudaSetDevice(1));
        }
        int main() {
          auto* stack = (char*)mmap(0, 17 << 12, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          mprotect(stack, 16 << 12, PROT_READ | PROT_WRITE);
          for (int spare = 0; spare < 640; spare += 16) {
            ucontext_t outer, inner;
            getcontext(&inner);
            inner.uc_stack = {stack, 0, (16U << 12) - spare};
            inner.uc_link = &outer;
            makecontext(&inner, work, 0);
            swapcontext(&outer, &inner);
          }
        }
    """
    vendor = library(tmp_path / "vendor.so", vendor)
    cxx("-w", "-xc++", "-", "-xnone", vendor, "-o", tmp_path / "app", input=source)
    assert preloaded(tmp_path, tmp_path / "app")[0] == "5 1\n" * 40


@pytest.mark.parametrize("mode", ["RTLD_LOCAL", "RTLD_GLOBAL"])
def test_each_library_reaches_the_copy_of_the_runtime_that_it_was_linked_to(mode, tmp_path):
    source = """
        extern "C" int cudaRuntimeGetVersion(int*);
        extern "C" int major() { int v = 0; cudaRuntimeGetVersion(&v); return v / 1000; }
    """
    runtimes = wheels_of_cuda_12() / "cuda_runtime/lib/libcudart.so.12", nvidia_library("cudart")
    users = [
        library(tmp_path / f"{number}.so", source, each, f"-Wl,-rpath,{each.parent}")
        for number, each in enumerate(runtimes)
    ]
    program = f"""
        import ctypes, sys
        users = [ctypes.CDLL(each, ctypes.{mode}) for each in sys.argv[1:]]
        print([each.major() for each in users * 2])
    """
    printed, recording = preloaded(tmp_path, *python(program, *users))

    assert printed == "[12, 13, 12, 13]\n"
    assert [each.libraries for each in recording.processes] == [["cuda"]]


def test_a_function_that_was_looked_up_still_lies_in_its_library(tmp_path):
    source = """
        import ctypes, sys
        info = (ctypes.c_char_p * 4)()
        ctypes.CDLL(None).dladdr(ctypes.CDLL(sys.argv[1]).cudaMalloc, info)
        print(info[0].decode(), info[2].decode())
    """
    runtime = nvidia_library("cudart")
    assert preloaded(tmp_path, *python(source, runtime))[0] == f"{runtime} cudaMalloc\n"


@pytest.mark.usefixtures("on_simulator")
class TestOnTheSimulator:
    def test_threads_lose_no_count(self, cases, tmp_path):
        job = Watched(tmp_path, cases, "uses_threads")

        assert job.failures == [("cudaMalloc", "cudaErrorMemoryAllocation", 2000)]
        assert [(each["bytes"], each["count"]) for each in job.verdict["allocations"]] == [(400, 4)]

    def test_a_forked_child_has_a_record_of_its_own(self, cases, tmp_path):
        write_plan(tmp_path, [])
        run(cases, "forks", env=watched_environment(tmp_path, os.environ), timeout=120)

        processes = read_recording(tmp_path).processes
        failures = sorted([(f.call, f.count) for f in each.failures] for each in processes)
        assert failures == [[("cudaGetDeviceCount", 1)], *[[("cudaRuntimeGetVersion", 1)]] * 20]

    def test_calls_at_exit_are_seen(self, cases, tmp_path):
        job = Watched(tmp_path, cases, "works_at_exit")
        assert ([each["call"] for each in job.failed], job.verdict["allocations"]) == (
            ["cudaMalloc"],
            [],
        )

    def test_errno_and_descriptors_are_left_alone(self, cases, tmp_path):
        assert Watched(tmp_path, cases, "keeps_errno_and_descriptors").out == "1 0\n"

    def test_a_process_that_cannot_record_runs_and_is_owned_up_to(self, cases, tmp_path):
        assert (
            "Some processes left no record." in Watched(tmp_path, cases, "may_write_no_file").said
        )

    def test_another_preloaded_library_still_gets_its_calls(self, cases, tmp_path):
        source = """
            #include <dlfcn.h>
            #include <cstdio>
            extern "C" int cudaMalloc(void** data, size_t bytes) {
              std::printf("%zu\\n", bytes);
              return ((decltype(&cudaMalloc))dlsym(RTLD_NEXT, "cudaMalloc"))(data, bytes);
            }
        """
        env = {"LD_PRELOAD": f"{library(tmp_path / 'other.so', source)}:{os.environ['LD_PRELOAD']}"}
        job = Watched(tmp_path, cases, "works_at_exit", env=env)

        assert job.out == f"64\n{1 << 46}\n"
        assert job.failures == [("cudaMalloc", "cudaErrorMemoryAllocation", 1)]

    def test_an_inner_wrapper_takes_over(self, cases, tmp_path):
        (tmp_path / "inner").mkdir()
        inner = Jobs(tmp_path / "inner")
        Watched(tmp_path, *inner.command(cases, "works_at_exit", options=["--watch"]))
        assert [each["count"] for each in inner.verdict["failed_calls"]] == [1]

    @pytest.mark.parametrize("sanitizer", ["address", "thread"])
    @pytest.mark.full
    def test_it_is_clean_under_a_sanitizer(self, sanitizer, build_cases, tmp_path):
        flag = f"-fsanitize={sanitizer}"
        # In one unit, which builds faster.
        options = [f"-DCMAKE_CXX_FLAGS={flag}", "-DCMAKE_UNITY_BUILD=ON"]
        options += ["-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
        run(find_tool("cmake"), "-S", ROOT / "cpp/src/watcher", "-B", tmp_path / "build", *options)
        run("cmake", "--build", tmp_path / "build")
        program = build_cases(flag)
        env = watched_environment(tmp_path, os.environ)
        env["LD_PRELOAD"] = env["LD_PRELOAD"].replace(
            str(LIBRARY), f"{tmp_path}/build/{LIBRARY.name}"
        )
        write_plan(tmp_path, read_injections(["cudaDeviceSynchronize:7=cudaErrorUnknown"]))

        for case in ("uses_threads", "works_at_exit", "fails_everywhere", "answers_routinely"):
            assert run(program, case, env=env).stderr == ""
        assert [bool(each.failures) for each in read_recording(tmp_path).processes] == [True] * 4
