// Holds a mutex for a scope. <mutex> would add to the build of every file that has a check.
#pragma once

#include <pthread.h>

#pragma GCC visibility push(hidden)
namespace enforce::detail {

class Lock {
 public:
  explicit Lock(pthread_mutex_t& mutex) noexcept : mutex_(&mutex) { pthread_mutex_lock(mutex_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { pthread_mutex_unlock(mutex_); }

 private:
  pthread_mutex_t* mutex_;
};

}  // namespace enforce::detail
#pragma GCC visibility pop
