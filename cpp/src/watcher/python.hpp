// The Python frames of the calling thread. Taking the GIL could deadlock, so they are read without
// it, which is safe while the thread that owns them is here.
#pragma once

#include "words.hpp"

namespace watcher {

struct PythonLayout;

// What is needed of the interpreter, which the watcher is not linked to.
struct Python {
  const PythonLayout* layout;  // null if there is no Python that can be read
  bool is_unreadable;
  Word code_type;
  int (*is_initialized)();
  Word (*this_thread_state)();
  int (*line_at)(Word code, int offset);
  long (*length_of)(Word text);
  std::uint32_t (*character_at)(Word text, long index);
};

Python find_python();  // not under the lock
void use_python(const Python& python);

struct PythonFrame {
  Word code;
  int offset;  // in its bytecode
};

// The innermost frames.
struct PythonStack {
  static constexpr unsigned kMostFrames = 32;

  PythonFrame frames[kMostFrames];
  unsigned count;
  Word hash;
};

void read_python_stack(PythonStack& stack);

struct PythonLine {
  char file[1024];
  char function[256];
  int line;
};

void describe(const PythonFrame& frame, PythonLine& described);

}  // namespace watcher
