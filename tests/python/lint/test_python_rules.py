"""What the rules find in Python. A comment `!rule` marks a line that must be found."""

import pytest


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("from cuda.bindings import runtime", "runtime.cudaSetDevice"),
        ("from cuda.bindings import driver as d", "d.cuInit"),
        ("import cuda.bindings.nvrtc", "cuda.bindings.nvrtc.nvrtcCompileProgram"),
        ("import cuda.bindings.runtime as rt; api = rt", "api.cudaSetDevice"),
        ("from cuda import cuda, cudart", "cuda.cuInit"),
        ("from cuda.bindings.runtime import cudaSetDevice as pick", "pick"),
        ("from cuda.bindings.runtime import *", "cudaSetDevice"),
        ("from hip import hip", "hip.hipSetDevice"),
        ("from rocm.bindings import hipblas", "hipblas.hipblasSgemm"),
        ("rt = importlib.import_module('cuda.bindings.runtime')", "rt.cudaSetDevice"),
        ("try: from cuda import cudart\nexcept ImportError: cudart = None", "cudart.cudaSetDevice"),
    ],
)
def test_a_binding_is_known_under_any_import_name(expect, imports, call):
    expect(f"{imports}\ndef run():\n    {call}(0)  # !unchecked-call\n", "sample.py")


@pytest.mark.parametrize(
    "text",
    [
        "runtime = enforce.checked(runtime)\nruntime.cudaSetDevice(0)",
        "api = enforce.checked(runtime)\napi.cudaSetDevice(0)",
        "def run(runtime):\n    runtime.cudaSetDevice(0)",
        "from cuda.bindings import nvml\nnvml.nvmlInit()",
        "from pycuda import driver\ndriver.cuInit(0)",
        "from .cuda import cudart\ncudart.cudaSetDevice(0)",
        "runtime.make_cudaExtent(1, 1, 1)",
        "enforce.check(runtime.cudaSetDevice(0))\nmine(*runtime.cudaSetDevice(0))",
        "_ = runtime.cudaSetDevice(0)\nuse(runtime.cudaSetDevice(0)[0])",
        "runtime.cudaSetDevice(0)  # enforce: ignore",
        "# enforce: ignore, since it's optional\nruntime.cudaSetDevice(0)",
        "for_others = runtime.cudaSetDevice(0)",
        "err, p = runtime.cudaMalloc(8)\ndef look(): return err",
        "def run():\n    global err\n    err, p = runtime.cudaMalloc(8)",
        "err = 0\nwhile not err:\n    err, p = runtime.cudaMalloc(8)",
        "if a:\n    err, p = runtime.cudaMalloc(8)\nelse:\n    err = 0\nuse(err)",
        "err, p = runtime.cudaMalloc(8)\nif a:\n    err = 0\nuse(err)",
        "err, p = runtime.cudaMalloc(8)\nerr = worst(err)\nuse(err)",
        "try:\n    err, p = runtime.cudaMalloc(8)\n    err = f()\nfinally:\n    use(err)",
    ],
)
def test_what_is_handled_or_no_bindings_is_left_alone(expect, text):
    expect(f"from cuda.bindings import runtime\n{text}\n", "sample.py")


def test_a_status_can_be_lost_while_its_values_are_kept(expect):
    expect(
        """
        from cuda.bindings import runtime

        def run():
            _, p = runtime.cudaMalloc(8)  # !unchecked-call
            q = runtime.cudaMalloc(8)[1]  # !unchecked-call
            result = runtime.cudaSetDevice(0)  # !unchecked-call
            err, r = runtime.cudaMalloc(8)  # !unchecked-call
            (err,) = runtime.cudaSetDevice(0)
            check(err)
            err, = runtime.cudaFree(p)  # !unchecked-cleanup
            assert runtime.cudaSetDevice(0)[0] == 0  # !call-in-assert
            assert p, runtime.cudaMemGetInfo()

        def test_run():
            assert runtime.cudaSetDevice(0)[0] == 0
        """,
        "sample.py",
    )


@pytest.mark.parametrize(
    "search",
    [
        "'out of memory' in str(e)",
        "'CUDA error' not in e.args[0]",
        "'cudnn_status_not_supported' in text",
        "text.startswith(('HIP error', 'CUDA error'))",
        "re.search('NCCL error.*', f'{e}')",
        "any(each in repr(e) for each in ['device-side assert', 'other'])",
        "any([each in text for each in WORDINGS])",
        "(said := str(e)) and 'HIP error' in said",
    ],
)
def test_a_handler_that_searches_for_a_gpu_errors_text_is_found(expect, search):
    handler = f"except RuntimeError as e:\n    text = str(e).lower()\n    if {search}: pass"
    head = "import torch\nWORDINGS = ('CUDA error', 'other')"
    expect(f"{head}\ntry: step()\n{handler}  # !matched-text\n", "sample.py")


def test_the_text_is_followed_into_blocks_but_not_from_the_standard_librarys_errors(expect):
    text = """
        import sqlite3, torch
        try: step()
        except sqlite3.OperationalError as e:
            full = 'out of memory' in str(e)
        except (sqlite3.Error, RuntimeError) as e:
            if retries:
                text: str = str(e)
                full = 'out of memory' in text  # !matched-text
    """
    expect(text, "sample.py")


@pytest.mark.parametrize(
    ("package", "statement"),
    [
        ("sqlite3", "full = 'out of memory' in str(e)"),
        ("torch", "shape = 'size mismatch' in str(e)"),
        ("torch", "seen = 'CUDA error' in log"),
        ("torch", "assert 'CUDA error' in str(e)"),
        ("torch", "print('CUDA error', e)"),
        ("torch", "metrics.count('cuda_error', e)"),
    ],
)
def test_other_uses_of_text_are_left_alone(expect, package, statement):
    expect(f"import {package}\ntry: step()\nexcept Exception as e:\n    {statement}\n", "sample.py")
