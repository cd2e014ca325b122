#include "thread.hpp"

#include <pthread.h>

#include "record.hpp"

namespace watcher {

__thread Thread this_thread;

namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// A child must not inherit a lock whose holder it lacks, or a table that is half changed.
void before_fork() {
  if (!this_thread.holds_lock) pthread_mutex_lock(&mutex);
}

void after_fork() {
  if (!this_thread.holds_lock) pthread_mutex_unlock(&mutex);
}

void after_fork_in_child() {
  leave_record_to_parent();
  this_thread.last_error.origin = 0;
  this_thread.refusal = {};
  after_fork();
}

__attribute__((constructor)) void prepare_for_forks() {
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

}  // namespace

Lock::Lock() {
  this_thread.holds_lock = true;
  pthread_mutex_lock(&mutex);
}

Lock::~Lock() {
  flush_journal();
  pthread_mutex_unlock(&mutex);
  this_thread.holds_lock = false;
}

}  // namespace watcher
