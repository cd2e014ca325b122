"""What the rules find in C, C++, CUDA and HIP. A comment `!rule` marks each finding."""

import pytest


def test_a_status_is_dropped_in_any_place_that_takes_a_statement(expect):
    expect("""
        void run(int n) {
          cudaMalloc(&p, 8);  // !unchecked-call
          ::cudaMemset(p, 0, 8);  // !unchecked-call
          cudaMalloc<float>(&p, 8);  // !unchecked-call
          if (n) cuInit(0);  // !unchecked-call
          else hipSetDevice(0);  // !unchecked-call
          for (; n; cudaSetDevice(n)) --n;  // !unchecked-call
          n ? cudaSetDevice(1) : cudaSuccess;  // !unchecked-call
          (ncclGroupStart());  // !unchecked-call
          ncclGroupEnd(), ++n;  // !unchecked-call
          switch (n) { case 1: cublasSgemm(h); }  // !unchecked-call
          each([&] { rocblas_sgemm(h); });  // !unchecked-call
          FOR_EACH(device) { cudaSetDevice(device); }  // !unchecked-call
          cudaFree(*p);  // !unchecked-cleanup
          cufftDestroy(plan);  // !unchecked-cleanup
          cudaGetLastError();  // !unchecked-cleanup
        }
        TEST(Pool, Grows) { cudaSetDevice(0); }  // !unchecked-call
        struct A { A() : n(1) { cudaStreamCreate(&s); } };  // !unchecked-call
    """)


def test_a_status_that_goes_anywhere_is_handled(expect):
    expect("""
        cudaError_t first = cudaSetDevice(0);
        cudaError_t run() {
          (void)cudaSetDevice(0);
          static_cast<void>(cudaSetDevice(0));
          std::ignore = cudaSetDevice(0);
          MY_CHECK(cudaSetDevice(0));
          MY_CHECK(cudaSetDevice(0))
          check(cudaSetDevice(0), __FILE__);
          enforce::check(cudaSetDevice(0));
          ENFORCE_GPU_RETURN_IF_ERROR(cudaSetDevice(0));
          if (auto error = ENFORCE_GPU_ERROR(cudaSetDevice(0))) log(error);
          if (cudaSetDevice(0)) abort();
          while (cudaStreamQuery(s) == cudaErrorNotReady) {}
          for (; cudaStreamQuery(s);) {}
          use(({ prepare(); cudaSetDevice(0); }));
          return cudaSetDevice(0);
        }
    """)


def test_what_only_looks_like_a_call_is_left_alone(expect):
    expect(r"""
        cudaError_t cudaSetDevice(int);
        static void cudaMemset(void*) {}
        void run() {
          // cudaMalloc(&p, 8);
          /* cudaMalloc(&p, 8);
             k<<<1, 1>>>(); */
          // so does a comment go on \
          cudaMalloc(&p, 8);
          puts("\"; cudaMalloc(&p, 8);"); put('"'); put(1'000);
          auto source = R"x(" )"; cudaMalloc(&p, 8); )x";
          api.cudaMalloc(&p, 8); api->cudaMalloc(&p, 8); checked::cudaMalloc(&p, 8);
          cudaGetErrorString(e); cudaCreateChannelDesc<float>(); cudaMemset(p);
          cudaSetDevice(0);  // !unchecked-call
        }
        template <class T> Stream& operator<<<T>(Stream&, T);
    """)


def test_a_projects_function_counts_if_it_leaves_its_status_to_the_caller(expect, tmp_path):
    (tmp_path / "pool.h").write_text("CUresult grow(int n);\ncudaError_t logged(int n);")
    expect("""
        #include "pool.h"
        #include "elsewhere.h"
        cudaError_t pick(int n) { return cudaSetDevice(n); }
        cudaError_t pass(cudaError_t e) { return e; }
        cudaError_t must(int n) { auto e = cudaSetDevice(n); if (e) exit(1); return e; }
        cudaError_t sure(int n) { MUST(cudaSetDevice(n)); return cudaSuccess; }
        void run() {
          grow(1);  // !unchecked-call
          pick(1);  // !unchecked-call
          pass(cudaSetDevice(0)); must(0); sure(0); logged(0); other.grow(1);
        }
    """)


def test_the_first_cublas_api_has_no_status(expect):
    expect("#include <cublas.h>\nvoid run() { cublasSgemm('n', 'n'); }")


def test_a_comment_excuses_its_own_call_or_the_next_line(expect):
    expect("""
        void run() {
          cudaSetDevice(0);  // enforce: ignore
          cudaSetDevice(1);  // !unchecked-call
          // Enforce:ignore, since any device will do
          cudaSetDevice(2);
          cudaMemset(p,
                     0, 8); /* enforce: ignore */
          puts("enforce: ignore"); cudaSetDevice(3);  // !unchecked-call
          cudaSetDevice(4); cudaFree(p);  // enforce: ignore[unchecked-cleanup] !unchecked-call
          cudaSetDevice(5); cudaFree(p);  // enforce: ignore [Unchecked_Call, unchecked-cleanup]
        }
    """)


def test_device_code_is_left_alone(expect):
    expect("""
        template <class T> __global__ void __launch_bounds__(32) parent() { child<<<1, 1>>>(); }
        __host__ __device__ void both() { cudaMalloc(&p, 8); }
        MY_HOST_DEVICE void hidden() { cudaMalloc(&p, 8); }
        void host(int DEVICE) {
          each([=] __device__(int i) { cudaMalloc(&p, 8); });
        #ifdef __CUDA_ARCH__
          cudaMalloc(&p, 8);
        #else
          cudaMalloc(&p, 8);  // !unchecked-call
        #endif
        }
    """)


def test_each_branch_of_a_conditional_is_read_as_a_program_of_its_own(expect):
    expect("""
        #ifdef _WIN32
        void run(HANDLE h) {
          cudaSetDevice(0);  // !unchecked-call
        #else
        void run(int h) {
          cudaSetDevice(1);  // !unchecked-call
        #endif
          cudaSetDevice(2);  // !unchecked-call
        #if A
          cudaError_t e = cudaSetDevice(0);
          one<<<1, 1>>>();
        #elif B
          cudaError_t e = cudaSetDevice(1);
          two<<<1, 1>>>();
        #endif
          CHECK(e);
          CHECK(cudaGetLastError());
        #if 0
          it's not even code: cudaSetDevice(0);
        #endif
        }
    """)


def test_a_long_chain_of_branches_is_read_whole(expect):
    branch = "#elif N == {}\ncudaSetDevice(0);  // !unchecked-call\n"
    expect("void run() {\n#if X\n" + "".join(map(branch.format, range(30))) + "#endif\n}")


def test_macros_are_read_and_aliases_followed(expect):
    expect(r"""
        #define gpuMalloc hipMalloc
        #define gpuSet(n) cudaSetDevice(n)
        #define cudaMemset(...) CHECK(cudaMemset(__VA_ARGS__))
        #define WAIT(name) do { /* for all */ \
            cudaDeviceSynchronize(); /* !unchecked-call */ \
            log_##name(#name); } while (0)
        void run() {
          gpuMalloc(&p, 8);  // !unchecked-call
          gpuSet(0);  // !unchecked-call
          CHECK(gpuSet(0));
          cudaMemset(p, 0, 8);
        }
    """)


def test_a_stored_status_must_be_read_before_it_is_lost(expect):
    found = expect("""
        void run() {
          cudaError_t e = cudaSetDevice(0);  // !unchecked-call
          e = cudaSetDevice(1);
          if (e != cudaSuccess) return;
          if (n) e = cudaSetDevice(2);  // !unchecked-call
          e = cudaSetDevice(3);
          report(e);
          auto last = cudaGetLastError();  // !unchecked-call
          const auto other{cuInit(0)};  // !unchecked-call
          for (;;) e = cudaFree(p);  // !unchecked-cleanup
        }
    """)
    assert found[0]["message"] == "the status of cudaSetDevice is stored in 'e' and never read"


@pytest.mark.parametrize(
    "body",
    [
        "if (n) e = cudaSetDevice(0); else e = cudaSetDevice(1); use(e);",
        "e = cudaSetDevice(0); if (n) e = cudaSetDevice(1); use(e);",
        "e = cudaSetDevice(0); e = worst(e, 1); use(e);",
        "while (e == cudaSuccess) { e = cudaSetDevice(n++); }",
        "again: use(e); e = cudaSetDevice(0); goto again;",
        "e = cudaSetDevice(0); if (n) goto end; e = cudaSuccess; end: use(e);",
        "switch (n) { case 0: e = cudaSetDevice(0); break; default: e = f(); } use(e);",
        "Guard guard(e); e = cudaSetDevice(0);",
        "watch(&e); e = cudaSetDevice(0);",
        "auto look = [&] { use(e); }; e = cudaSetDevice(0); look();",
        "auto set = [&] { e = cudaSetDevice(0); }; set(); use(e);",
        "e = cudaSetDevice(0); READS_E;",
        'e = cudaSetDevice(0); CHECK_ERR("from another file");',
        "member_ = cudaSetDevice(0); this->e = cudaSetDevice(0); *out = cudaSetDevice(0);",
        "cudaError_t& to = pick(); to = cudaSetDevice(0);",
        "[[maybe_unused]] auto s = cudaSetDevice(0); static auto once = cuInit(0);",
    ],
)
def test_a_stored_status_that_may_be_read_is_handled(expect, body):
    expect(f"#define READS_E use(e)\nvoid run() {{ cudaError_t e = cudaSuccess; {body} }}")


def test_a_launch_needs_a_look_while_its_failure_is_still_there(expect):
    found = expect("""
        void run() {
          ns::one<float, 2><<<g, b, 0, s>>>(p);
          two<<<g, b>>>(p);
          CHECK(cudaGetLastError());
          ns::three << <g, b>> > (p);  // !unchecked-launch
          CHECK(cudaDeviceSynchronize());
          checkCudaErrors(cudaDeviceSynchronize());
          cudaError_t waited = cudaDeviceSynchronize();
          CUDA_CHECK(waited);
          checkResults(p, expected);
          if (n) throw ValueError("no look");
          return KERNEL_ERROR;
        }
        void amd() { hipLaunchKernelGGL(four, g, b, 0, 0, p); }  // !unchecked-launch
        void clears() {
          five<<<g, b>>>(p);  // !unchecked-launch
          cudaGetLastError();  // !unchecked-cleanup
          six<<<g, b>>>(p);  // !unchecked-launch
          (void)cudaGetLastError();
          seven<<<g, b>>>(p);
          if (n) (void)cudaGetLastError();
          CHECK(cudaGetLastError());
        }
    """)
    assert [each["message"] for each in found[:3]] == [
        "the launch of ns::three is not checked before the function ends",
        "the launch of four is not checked before the function ends",
        "the launch of five is not checked before the last error is cleared",
    ]


@pytest.mark.parametrize("macro", ["CHECK", "CUDA_CHECK"])
def test_a_check_that_is_given_a_status_reads_only_that(expect, macro):
    expect(f"""
        void run() {{
          cudaError_t e = cudaGetDevice(x);  // !unchecked-call
          e = cudaGetDevice(x);
          {macro}(e);
        }}
    """)


def test_cubs_device_wide_functions_give_a_status(expect):
    expect("""
        void run() {
          cub::DeviceReduce::Sum(nullptr, n, in, out, 8);  // !unchecked-call
          ::hipcub::DeviceRadixSort::SortKeys<int>(p, n, in, out, 8);  // !unchecked-call
          CHECK(cub::DeviceScan::InclusiveSum(p, n, in, out, 8));
          ours::DeviceReduce::Sum(in); DeviceReduce::Sum(in); cub::DeviceCount();
        }
    """)
    expect("using namespace cub;\nvoid run() { DeviceReduce::Sum(p, n); }  // !unchecked-call")


def test_a_format_string_among_our_parts_is_found(expect):
    text = r"""
        #include <enforce/enforce.hpp>
        #define ROWS(n) ENFORCE(n, "%zu rows", n)  // !format-string
        __global__ void k() { ENFORCE_LT(i, n, "at {}", i); }  // !format-string
        void run() {
          ENFORCE(n < 3, "got %d rows", n);  // !format-string
          ENFORCE_THROW(Kind::internal, "took " "%.2f", t);  // !format-string
          ENFORCE(n < 3, n, "% of rows%size ", m, " in {}");
          ENFORCE(n < 3, format("%d", n), " rows");
          ENFORCE_EQ(text, "%d", n);
        }
    """
    expect(text)
    expect(text.replace("enforce/", "paddle/").replace("!format", ""))
    expect('void run() { ENFORCE_GPU_WARN(cudaFree(p), "at %p", p); }  // !format-string')


@pytest.mark.parametrize(
    "body",
    [
        'k<<<1, 1>>>(); ENFORCE_LAUNCH_SUCCESS("k");',
        "k<<<1, 1>>>(); return cudaPeekAtLastError();",
        "k<<<1, 1>>>(); AFTER();",
        "k<<<1, 1>>>(); finish();",
        'k<<<1, 1>>>(); getLastCudaError("k");',
        "k<<<1, 1>>>(); C10_CUDA_KERNEL_LAUNCH_CHECK();",
        "k<<<1, 1>>>(); CUDA_POST_KERNEL_CHECK;",
        "LAUNCH((k<<<1, 1>>>()));",
        "if (n) k<<<1, 1>>>(); else j<<<1, 1>>>(); AFTER();",
        "switch (n) { case 0: k<<<1, 1>>>(); break; default: j<<<1, 1>>>(); } AFTER();",
        "for (;;) { k<<<1, 1>>>(); } AFTER();",
        "dispatch([&] { k<<<1, 1>>>(); }); AFTER();",
    ],
)
def test_a_launch_with_any_kind_of_look_is_handled(expect, body):
    expect(f"""
        #define LOOK CHECK(cudaGetLastError())
        #define AFTER() LOOK
        void finish() {{ LOOK; }}
        auto run() {{ {body} }}
    """)


def test_a_runtime_call_that_the_last_error_covers_is_only_noted(expect, command):
    text = """
        void run() {
          cudaSetDevice(0);  // !unchecked-until-later
          cudaFree(p);  // !unchecked-until-later
          cudaCheckErrors("setting up");
          hipDeviceSynchronize();  // !unchecked-until-later
          if (hipGetLastError()) abort();
        }
    """
    expect(text)
    command("lint", "--fix", "sample.cu", code=0)
    assert "fixed" not in command.err
    expect("""
        void run() {
          cudaMalloc(&p, 8);  // !unchecked-call
          k<<<1, 1>>>(p);
          CHECK(cudaGetLastError());
          cublasCreate(&h);  // !unchecked-call
          CHECK(cudaGetLastError());
          if (n) cudaSetDevice(0);  // !unchecked-call
          else CHECK(cudaGetLastError());
          cudaMemset(p, 0, 8);  // !unchecked-call
          checkResults();
          cudaSetDevice(0);  // !unchecked-call
        }
        void next() { CHECK(cudaGetLastError()); }
    """)


def test_a_call_in_an_assert_is_found_unless_it_only_looks(expect):
    text = """
        void run() {
          assert(cudaSuccess == cudaMalloc(&p, 8) && p);  // !call-in-assert
          assert(cudaGetLastError() == cudaSuccess);
          assert(cudaStreamQuery(s) == cudaSuccess);
          gpuAssert(cudaMalloc(&p, 8));
          assert(sizeof(cudaMalloc(&p, 8)) == 4);
        #define ONLY_ASSERTS(x) do { assert((x) == cudaSuccess); } while (0)
        #define CALLS_FIRST(x) do { auto e = (x); assert(e == cudaSuccess); } while (0)
          ONLY_ASSERTS(cudaMalloc(&p, 8));  // !call-in-assert
          CALLS_FIRST(cudaMalloc(&p, 8));
        #ifndef NDEBUG
          assert(cudaGetDevice(&n) == cudaSuccess && n == 0);
        #endif
        #if defined(NDEBUG)
          assert(cudaSetDevice(0) == cudaSuccess);  // !call-in-assert
        #else
          assert(cudaDeviceSynchronize() == cudaSuccess);
        #endif
        }
    """
    expect(text)
    expect("#undef NDEBUG" + text.replace("!call", ""))


def test_a_check_macro_may_evaluate_its_call_once(expect):
    expect(r"""
        #define TWICE(x) /* !evaluated-twice */ \
          do { if ((x) != cudaSuccess) { log(#x); return x; } } while (0)
        #define TO_TEXT(name, x) /* !evaluated-twice */ \
          { cudaError_t e = x; if (e) log(name, name, cudaGetErrorString(x)); }
        #define ONCE(x) { decltype(x) e = (x); if (e != hipSuccess) log(#x, e.x, a_##x); }
        #define EITHER(x) if (strict) { if ((x) != cudaSuccess) abort(); } else { x; }
        #define SETS(e, x) if ((e = (x)) != cudaSuccess) log(cudaGetErrorString(e))
        #define OF_A_VARIABLE(e) if (e != cudaSuccess) log(cudaGetErrorString(e))
        #define MAX(a, b) ((a) > (b) ? (a) : (b))
        #define QUOTES(x) if ((x) != cudaSuccess) die(STRINGIFY(x), BOOST_PP_STRINGIZE(x))
        #define SAY(n, text) fail(n, #text)
        #define HANDS_ON(x) if ((x) != cudaSuccess) SAY(1, x)
        #define HANDS_IN(x) if ((x) != cudaSuccess) SAY(x, 1)  // !evaluated-twice
        #define LABEL(s) case s: return s == cudaSuccess ? "fine" : #s;
        #define STORES(x) { CUresult e = (x); if (e) die(int(x)); }  // !evaluated-twice
        #define NAMED(call...) if ((call) != ::cudaSuccess) die(call)  // !evaluated-twice
        #define GEMM(x) if ((x) != cutlass::Status::kSuccess) die(x)  // !evaluated-twice
        #define HSA(...) if (HSA_STATUS_SUCCESS != __VA_ARGS__) f(__VA_ARGS__)  // !evaluated-twice
        void run() { OF_A_VARIABLE(status); TWICE(status); TWICE(cudaSetDevice(0)); }
    """)


def test_a_throwing_check_is_found_only_where_a_throw_terminates(expect):
    expect("""
        #include <enforce/enforce.hpp>
        struct A {
          ~A() { ENFORCE_GPU_SUCCESS(cudaFree(p)); }  // !throws-in-destructor
          A(A&&) noexcept { ENFORCE_EQ(n, 1); }  // !throws-in-destructor
          void f() noexcept(true) { enforce::check(cudaFree(p)); }  // !throws-in-destructor
          void g() noexcept(kQuiet) { ENFORCE(n); }
          void h() { ENFORCE(n); each([]() noexcept { ENFORCE(n); }); }  // !throws-in-destructor
          __device__ void i() noexcept { ENFORCE(n); }
        };
        template <class T> B<T>::~B() { ENFORCE_STREAM_SUCCESS(s); }  // !throws-in-destructor
        C::~C() noexcept(false) { ENFORCE(n); }
        struct E { ~E() NOEXCEPT_FALSE { ENFORCE(n); } };
        void takes(void (*done)() noexcept) { ENFORCE(n); }
        void catches() noexcept try { ENFORCE(n); } catch (...) {}
        F::~F() try { ENFORCE(n); } catch (...) {}  // !throws-in-destructor
        #define CHECK(x) ENFORCE_GPU_SUCCESS(x)
        #define QUIETLY(x) try { CHECK(x); } catch (...) {}
        G::~G() { CHECK(status); }  // !throws-in-destructor
        H::~H() { QUIETLY(status); }
        D::~D() {
          ENFORCE_GPU_WARN(cudaFree(p));
          if (auto error = ENFORCE_GPU_ERROR(cudaFree(p))) log(error);
          later([] { ENFORCE(n); });
          try { ENFORCE(n); }
          catch (...) { ENFORCE(n); }  // !throws-in-destructor
        }
    """)
    expect("A::~A() { ENFORCE(is_another_projects_macro); }")


def test_a_call_in_code_that_does_not_parse_is_not_passed_over_in_silence(command, tmp_path):
    (tmp_path / "body.inl").write_text("int n = 0;\ncudaSetDevice(n);\n")
    command("lint", "body.inl", code=0)
    assert "body.inl:2: this part did not parse" in command.err
    assert "1 read only in part" in command.err


def test_a_returned_launch_and_a_call_that_ends_a_condition_are_found(expect):
    expect("""
        void a() { return k<<<1, 1>>>(); }  // !unchecked-launch
        void b() { n && cudaMemset(p, 0, 8); }  // !unchecked-call
        void c() { n or (m and cudaMemset(p, 0, 8)); }  // !unchecked-call
        void d() { cudaMemset(p, 0, 8) && stop(); }
        bool e() { return n && cudaMemset(p, 0, 8); }
    """)
