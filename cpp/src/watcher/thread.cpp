#include "thread.hpp"

#include <pthread.h>

#include "record.hpp"

// glibc exports pthread_atfork by this name, and musl by its own.
extern "C" __attribute__((weak)) int register_atfork(void (*)(), void (*)(), void (*)(),
                                                     void* library) __asm__("__register_atfork");
#pragma weak pthread_atfork

namespace watcher {

__thread Thread this_thread;

namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t forking = PTHREAD_RWLOCK_INITIALIZER;

// A child must not inherit a lock whose holder it lacks, or a table that is half changed.
void before_fork() {
  if (this_thread.holds_lock) return;
  pthread_rwlock_wrlock(&forking);
  pthread_mutex_lock(&mutex);
  this_thread.holds_lock = this_thread.is_forking = true;  // other handlers may call the GPU
}

void after_fork() {
  if (!this_thread.is_forking) return;
  this_thread.holds_lock = this_thread.is_forking = false;
  pthread_mutex_unlock(&mutex);
  pthread_rwlock_unlock(&forking);
}

void after_fork_in_child() {
  leave_record_to_parent();
  this_thread.last_error.origin = 0;
  this_thread.refusal = {};
  after_fork();
  pthread_rwlock_init(&forking, nullptr);  // it knew its holder by a number that has changed
}

__attribute__((constructor)) void prepare_for_forks() {
  if (&register_atfork != nullptr) {
    register_atfork(before_fork, after_fork, after_fork_in_child, nullptr);
  } else {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
  }
}

}  // namespace

NoFork::NoFork() {
  if (!this_thread.is_forking) pthread_rwlock_rdlock(&forking);
}

NoFork::~NoFork() {
  if (!this_thread.is_forking) pthread_rwlock_unlock(&forking);
}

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
