"""Telling the vendors' libraries, which pick and load their code in ways of their own."""

import re

# Each copying into a wheel adds a hash: libcublasLt-1a2b3c4d.so.13 or libnvjpeg.36e11081.so.13.
_LIBRARY = re.compile(
    r"""
    (?: lib (?: cu (?: da(?:rt|devrt)? | blas(?:Lt|Mp)? | fftw? | pti | rand | solver(?:Mg|Mp)?
                     | sparse(?:Lt)? | tensor(?:Mg|Mp)? )
              | nccl | npp[a-z]+
              | nv (?: blas | comp | fatbin | idia | JitLink | jpeg(?:2k)? | rtc | tiff | vm )
              | (?: cudnn | cudss | cufile | nvinfer | nvperf | nvshmem ) (?:_\w+)?
              | (?:hip|roc) (?: blas(?:lt)? | fft | rand | rtc | solver | sparse(?:lt)? )
              | amdhip64 | amd_comgr | hsa-runtime64 | MIOpen | rccl )
      | nvshmem_\w+ )
    (?:_static\w*)? (?:-[\w-]+)? (?:\.alt)? (?:[.-][0-9a-f]{8,})* \.(?:so|a)\b
    """,
    re.VERBOSE,
)


def is_vendors_library(file: str) -> bool:
    return bool(_LIBRARY.match(file.rpartition("/")[2]))
