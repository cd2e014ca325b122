import functools

import pytest

from support.binaries import LIBRARY, build_cuda, build_hip, make_wheel
from support.compilers import SHARED, cxx, find_tool, nvcc
from support.processes import run

EVERY_SORT = [
    "-gencode=arch=compute_90a,code=[sm_90a,compute_90a]",
    "-gencode=arch=compute_100f,code=[sm_100f,compute_100f]",
]
MORE_OF_AMDS = ["--offload-arch=gfx908:xnack+", "--offload-arch=gfx1030"]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Call it with one of these names, for a file that the vendors' own tools have made."""
    folder = tmp_path_factory.mktemp("binaries")

    def every_sort(*flags):
        return lambda out: build_cuda(out, *flags, *EVERY_SORT, code="sm_80,compute_80")

    def link(*names):
        return lambda out: cxx(*SHARED, *map(build, names), "-o", out)

    def compress(version):
        def bundle(out):
            targets = [
                "host-x86_64-unknown-linux-gnu",
                *(f"hipv4-amdgcn-amd-amdhsa--{each}" for each in ("gfx90a", "gfx11-generic")),
            ]
            run(
                find_tool("clang-offload-bundler-22"),
                *("-type=o", "-compress", f"-targets={','.join(targets)}", f"-output={out}"),
                *("-input=/dev/null", *[f"-input={build('one.hsaco')}"] * 2),
                env={"COMPRESSED_BUNDLE_FORMAT_VERSION": version},
            )

        return bundle

    pic = "-Xcompiler=-fPIC"
    recipes = {
        "plain.o": every_sort("-c", pic, "--no-compress"),
        "zstd.fatbin": every_sort("-fatbin", "-Xfatbin=-compress-all", "--compress-mode=size"),
        "lz4.fatbin": every_sort("-fatbin", "-Xfatbin=-compress-all", "--compress-mode=speed"),
        "old.o": lambda out: build_cuda(out, "-c", pic),
        "ptx.o": lambda out: build_cuda(out, "-c", pic, code="compute_80"),
        "hopper.o": lambda out: build_cuda(out, "-c", pic, arch="compute_90a", code="sm_90a"),
        "relocatable.o": lambda out: build_cuda(out, "-dc", pic),
        "libplain.so": link("plain.o"),
        "libold.so": link("old.o"),
        "libptx.so": link("ptx.o"),
        "libhopper.so": link("hopper.o"),
        "libmixed.so": link("old.o", "ptx.o"),
        "libtuned.so": link("hopper.o", "ptx.o"),
        "libhost.so": lambda out: cxx(*SHARED, "-xc++", "/dev/null", "-o", out),
        # The link step is not told the target, as is common.
        "liblinked.so": lambda out: nvcc("-shared", build("old.o"), "-o", out, arch="sm_75"),
        "libseparate.so": lambda out: nvcc(
            *LIBRARY, build("relocatable.o"), "-l:libcudart.so.13", "-o", out, arch="sm_80"
        ),
        "libstatic.a": lambda out: run("ar", "rcs", out, build("old.o"), build("relocatable.o")),
        "thin.a": lambda out: run("ar", "rcsT", out, build("old.o")),
        "empty.cubin": lambda out: nvcc("-cubin", "-x=cu", "/dev/null", "-o", out, arch="sm_75"),
        "hopper.ptx": lambda out: build_cuda(out, "-ptx", arch="compute_90a", code=None),
        "hopper.cubin": lambda out: nvcc("-cubin", build("hopper.ptx"), "-o", out, arch="sm_90a"),
        "old.cubin": lambda out: build_cuda(out, "-cubin"),
        "libamd.so": lambda out: build_hip(out, "-shared", "-fPIC", *MORE_OF_AMDS),
        "amd_relocatable.o": lambda out: build_hip(out, "-c", "-fgpu-rdc"),
        "one.hsaco": lambda out: build_hip(
            out, "-c", "--cuda-device-only", "--no-gpu-bundle-output"
        ),
        "version2.hipfb": compress(2),
        "version3.hipfb": compress(3),
        "both.whl": lambda out: make_wheel(
            out,
            {"both/__init__.py": ""}
            | {f"both/{name}": build(name).read_bytes() for name in ("libold.so", "libamd.so")},
        ),
    }

    @functools.cache
    def build(name):
        recipes[name](folder / name)
        return folder / name

    return build
