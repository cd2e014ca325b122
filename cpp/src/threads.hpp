// What threads share, where Python has no GIL. Where it has one, these cost nothing.
#pragma once

#include <Python.h>

#include <atomic>

#ifdef Py_GIL_DISABLED

template <class Value>
using Shared = std::atomic<Value>;

// Python's own, since a thread that waits for any other would hold up the garbage collector.
class Mutex {
 public:
  void lock() { PyMutex_Lock(&mutex_); }
  void unlock() { PyMutex_Unlock(&mutex_); }

 private:
  PyMutex mutex_{};
};

#else

template <class Value>
using Shared = Value;

struct Mutex {
  static void lock() {}
  static void unlock() {}
};

#endif
