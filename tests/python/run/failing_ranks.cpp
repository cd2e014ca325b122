// An MPI job whose rank 1 fails in the way that is named. It knows nothing of enforce.
#include <mpi.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>

void load_batch(const std::string& failure) {
  if (failure == "segfault") std::raise(SIGSEGV);
  if (failure == "exception") throw std::runtime_error("CUDA error: out of memory");
  while (true) sleep(600);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  std::fclose(std::fopen("ready", "w"));
  if (rank == 1) load_batch(argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
