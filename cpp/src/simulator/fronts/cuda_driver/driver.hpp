// What CUDA's other fronts take from the driver's.
#pragma once

#include <cstddef>
#include <string>

#include "model/device.hpp"

namespace simulator::cuda_driver {

constexpr int kRegistersPerThread = 32;

// The function that a program built for this version of CUDA means by `name`, or null. The lock
// must not be held, since the loader has one of its own.
void* find_function(const std::string& name, int version, bool is_per_thread);

// The runtime numbers these as the driver does.
int device_attribute(int attribute, const Device& device);
void set_kernel_attribute(int attribute, const void* kernel, int value);
std::size_t& limit_of(const Context& context, int limit);
void set_limit(int limit, std::size_t bytes);

// The image is PTX, a cubin or a fat binary.
Handle load_module(const void* image);
Handle kernel_named(Handle module, const char* name);

}  // namespace simulator::cuda_driver
