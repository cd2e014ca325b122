// Reading which targets an image has code for.
#pragma once

#include <string_view>
#include <vector>

namespace simulator::hip_runtime {

struct Image {
  std::string_view bytes;                 // empty if it is no image
  std::vector<std::string_view> targets;  // such as "gfx90a:xnack-"
  bool is_compressed = false;             // then nothing else is known
};

// One of clang's offload bundles, with or without hipcc's wrapper, or a code object.
Image read_image(const void* image);

}  // namespace simulator::hip_runtime
