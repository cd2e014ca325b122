#include "process.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>

#include "failures.hpp"
#include "injection.hpp"
#include "launches.hpp"
#include "memory.hpp"
#include "places.hpp"
#include "plan.hpp"
#include "python.hpp"
#include "thread.hpp"

namespace watcher {
namespace {

std::atomic<unsigned> noted_libraries;  // a bit for each

// NOLINTBEGIN(concurrency-mt-unsafe): the vendors' libraries read the environment as they start too

__attribute__((constructor)) void keep_folder() { folder(); }

void note_rank() {
  for (const char* name :
       {"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID", "SLURM_STEP_ID"}) {
    if (const char* value = std::getenv(name)) add_line("variable", name, value);
  }
}

// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

// A program may clear its environment, or write its title over it, before it uses the GPU.
const char* folder() {
  static const char* kept;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it is first called as the process starts
  const char* given = kept == nullptr ? std::getenv("ENFORCE_WATCH_FOLDER") : nullptr;
  if (given != nullptr) kept = strdup(given);
  return kept;
}

void start_process() {
  if (is_record_open()) return;
  const Python python = find_python();
  const Lock lock;
  if (is_record_open()) return;
  // A forked child starts with its parent's.
  forget_places();
  forget_failures();
  forget_allocations();
  forget_launches();
  forget_injections();
  noted_libraries = 0;
  use_python(python);
  read_plan(folder());
  open_record(folder());
  utsname machine{};
  uname(&machine);
  add_line("process", static_cast<Word>(getpid()), &machine.nodename[0]);
  if (python.is_unreadable) add_line("unreadable_python");
}

void note_library(Library library) {
  start_process();
  const unsigned bit = 1U << static_cast<unsigned>(library);
  if ((noted_libraries.load(std::memory_order_relaxed) & bit) != 0) return;
  const Lock lock;
  noted_libraries |= bit;
  add_line("library", name_of(library));
  // Each time, since importing PyTorch calls the driver before a worker has set its rank.
  note_rank();
}

}  // namespace watcher
