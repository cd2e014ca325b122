"""Telling the vendors' libraries, which pick and load their code in ways of their own."""

import re

# Copying one into a wheel adds a hash to its name, as in libcublasLt-1a2b3c4d.so.13.
_LIBRARY = re.compile(
    r"""
    (?: lib (?: cu (?: da(?:rt|devrt)? | blas(?:Lt|Mp)? | fftw? | pti | rand | solver(?:Mg|Mp)?
                     | sparse(?:Lt)? | tensor(?:Mg|Mp)? )
              | nccl | npp[a-z]+ | nv (?: blas | comp | fatbin | idia | JitLink | jpeg | rtc | vm )
              | (?: cudnn | cudss | cufile | nvperf | nvshmem ) (?:_\w+)?
              | (?:hip|roc) (?: blas(?:lt)? | fft | rand | rtc | solver | sparse(?:lt)? )
              | amdhip64 | amd_comgr | hsa-runtime64 | MIOpen | rccl )
      | nvshmem_\w+ )
    (?:_static)? (?:-[\w-]+)? \.(?:so|a)\b
    """,
    re.VERBOSE,
)


def is_vendors_library(file: str) -> bool:
    return bool(_LIBRARY.match(file.rpartition("/")[2]))
