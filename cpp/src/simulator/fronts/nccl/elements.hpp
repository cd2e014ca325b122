// NCCL's types of data, and reducing them.
#pragma once

#include <cstddef>
#include <string>

namespace simulator::nccl {

// Refuses a type that there is not.
std::size_t bytes_of(std::size_t count, int type);

// Folds the next rank's part into `total`, and divides. Floats of under 32 bits stay as they are.
void fold(std::string& total, const std::string& part, int type, int operation, int divisor);

}  // namespace simulator::nccl
