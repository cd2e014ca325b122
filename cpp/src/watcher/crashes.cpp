#include "crashes.hpp"

#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstdio>
#include <initializer_list>

namespace watcher {
namespace {

char marks[SIGSEGV + 1][PATH_MAX];

void mark_and_die(int number) {
  [[maybe_unused]] const int failed = symlink(".", marks[number]);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void mark_crashes(const char* folder) {
  for (const int number : {SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV}) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    std::snprintf(marks[number], PATH_MAX, "%s/signal-%d", folder, number);
    action.sa_handler = mark_and_die;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace watcher
