/* How a library in the tests gives kernels a body. It is no part of enforce's public interface. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct enforce_simulator_launch {
  const char* kernel; /* mangled */
  unsigned grid[3];
  unsigned block[3];
  size_t shared_bytes;
  void** arguments; /* a pointer to a copy of each */
  int device;
  void* module;
};

struct enforce_simulator_body {
  /* Runs the whole grid, on a thread of its own, when the stream reaches it. Gives 0, or the status
   * of a fault: 700 for an illegal address, 710 for an assert, 719 for a trap. */
  int (*run)(void* state, const struct enforce_simulator_launch* launch);
  void* state;
  size_t parameter_count;
  const size_t* parameter_sizes;
  size_t local_bytes; /* of each thread. A launch that finds no room for them is refused. */
};

/* It is asked at each launch, and gives 1 if it has filled in a body. `image` is the fat binary, or
 * whatever else was loaded. It must not call the simulator, which is locked. */
typedef int (*enforce_simulator_executor)(const char* kernel, const void* image,
                                          struct enforce_simulator_body* body);

void enforce_simulator_set_executor(enforce_simulator_executor executor);

/* Whether a kernel may touch this address. If so, it also gives the allocation's start and size. */
int enforce_simulator_find_memory(const void* address, char** start, size_t* bytes);

/* The address of a variable of the kernel's module, which starts as zeros. One that the program has
 * not registered is made with this size. */
void* enforce_simulator_variable(const struct enforce_simulator_launch* launch, const char* name,
                                 size_t bytes);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
