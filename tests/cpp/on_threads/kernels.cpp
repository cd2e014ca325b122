// The device pass of a file, for the stand-in HIP.
#include <hip/hip_runtime.h>

#include <enforce/device.hpp>

static int thread_index() { return static_cast<int>(blockIdx.x * 16 + threadIdx.x); }

void bound_softly(int size) {
  const int index = thread_index();
  ENFORCE_SOFT(index < size, enforce::Kind::out_of_range, "index ", index, " of ", size);
}

void bound_hard(int size) {
  const int index = thread_index();
  ENFORCE_LT(index, size, enforce::Kind::out_of_range, 0.5F, ' ', 0.1, " ", true, "", " 100%s ",
             ~0U);
}

void read_null(int index) {
  const int* table = thread_index() == index ? nullptr : &index;
  ENFORCE_DEREF(table, table);
}

void give_up(int index) {
  if (thread_index() != index) return;
  ENFORCE_THROW(enforce::Kind::unimplemented, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7,
                8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3);
}
