// Reading which architectures an image has code for. It looks at headers only.
#pragma once

#include <cstddef>
#include <vector>

namespace simulator::cuda_driver {

struct Code {
  bool is_ptx;
  int arch;     // 90 for sm_90
  char suffix;  // 'a' for this very architecture, 'f' for its family, or anything else
};

struct Image {
  const char* start = nullptr;
  std::size_t bytes = 0;
  bool is_fat = false;
  std::vector<Code> codes;  // none, if it is no image
  long ptx_major = 0;       // of its `.version`, if it is bare PTX
};

// A fat binary, with or without nvcc's wrapper, a cubin, or PTX.
Image read_image(const void* image);

}  // namespace simulator::cuda_driver
