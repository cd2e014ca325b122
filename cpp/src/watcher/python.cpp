#include "python.hpp"

#include <dlfcn.h>

#include "loader.hpp"

namespace watcher {

// Offsets in CPython's structures, which no function gives without the GIL. They are fixed within
// a minor release. tests/watcher/test_python_frames.py prints the row for a new one.
struct PythonLayout {
  const char* release;
  int c_frame;      // in the thread's state, or -1 if that holds the frame itself
  int first_frame;  // in either
  int previous;     // these three are in a frame
  int code;
  int instruction;
  int bytecode;  // the rest are in a code object. If this is negative, `instruction` is an index
  int file;      // in steps of minus so many bytes.
  int name;
  int first_line;
};

namespace {

constexpr PythonLayout kLayouts[] = {
    {"3.7.", -1, 24, 24, 32, 104, -1, 96, 104, 36},
    {"3.8.", -1, 24, 24, 32, 104, -1, 104, 112, 40},
    {"3.9.", -1, 24, 24, 32, 104, -1, 104, 112, 40},
    {"3.10.", -1, 24, 24, 32, 96, -2, 104, 112, 40},
    {"3.11.", 56, 8, 48, 32, 56, 184, 112, 120, 72},
    {"3.12.", 56, 0, 8, 0, 56, 192, 112, 120, 68},
    {"3.13.", -1, 72, 8, 0, 56, 200, 112, 120, 68},
    {"3.14.", -1, 72, 8, 0, 56, 208, 112, 120, 68},
};
constexpr int kTypeOfObject = 8;
constexpr Word kTagOfReference = 3;  // from 3.14, a frame's reference has flags in its low bits

Python python;

template <class Pointer>
bool look_up(Pointer& pointer, const char* symbol) {
  void* found = system_dlsym()(RTLD_DEFAULT, symbol);
  if (found == nullptr) dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own
  pointer = reinterpret_cast<Pointer>(found);
  return found != nullptr;
}

bool has(const char* symbol) {
  Word address = 0;
  return look_up(address, symbol);
}

template <class Value = Word>
Value field(Word structure, int offset) {
  return at<Value>(structure + static_cast<Word>(offset));
}

int offset_in_bytecode(Word frame, Word code) {
  const PythonLayout& layout = *python.layout;
  if (layout.bytecode < 0) return field<int>(frame, layout.instruction) * -layout.bytecode;
  return static_cast<int>(field(frame, layout.instruction) - code) - layout.bytecode;
}

// As UTF-8. The interpreter's own encoder would allocate.
template <std::size_t size>
void copy_text(Word text, char (&copy)[size]) {
  constexpr unsigned kFirstByte[] = {0, 0xc0, 0xe0, 0xf0};
  std::size_t used = 0;
  for (long index = 0; index < python.length_of(text) && used + 4 < size; ++index) {
    const std::uint32_t point = python.character_at(text, index);
    unsigned more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    copy[used++] = static_cast<char>(kFirstByte[more] | (point >> (6 * more)));
    while (more-- > 0) copy[used++] = static_cast<char>(0x80 | ((point >> (6 * more)) & 0x3f));
  }
  copy[used] = '\0';
}

}  // namespace

Python find_python() {
  Python found{};
  const char* (*version)() = nullptr;
  if (!look_up(version, "Py_GetVersion")) return found;
  // Builds with no GIL, and those that trace references, lay their objects out otherwise.
  const bool is_usual = !has("_Py_DecRefShared") && !has("_Py_PrintReferences") &&
                        look_up(found.code_type, "PyCode_Type") &&
                        look_up(found.is_initialized, "Py_IsInitialized") &&
                        look_up(found.this_thread_state, "PyGILState_GetThisThreadState") &&
                        look_up(found.line_at, "PyCode_Addr2Line") &&
                        look_up(found.length_of, "PyUnicode_GetLength") &&
                        look_up(found.character_at, "PyUnicode_ReadChar");
  for (const PythonLayout& layout : kLayouts) {
    if (is_usual && std::strncmp(version(), layout.release, std::strlen(layout.release)) == 0) {
      found.layout = &layout;
    }
  }
  found.is_unreadable = found.layout == nullptr;
  return found;
}

void use_python(const Python& found) { python = found; }

void read_python_stack(PythonStack& stack) {
  stack.count = 0;
  stack.hash = 0;
  // As it ends, the interpreter frees the states of threads that are still running.
  if (python.layout == nullptr || python.is_initialized() == 0) return;
  const PythonLayout& layout = *python.layout;
  Word owner = python.this_thread_state();
  if (owner != 0 && layout.c_frame >= 0) owner = field(owner, layout.c_frame);
  Word frame = owner != 0 ? field(owner, layout.first_frame) : 0;
  for (; frame != 0 && stack.count < PythonStack::kMostFrames;
       frame = field(frame, layout.previous)) {
    const Word code = field(frame, layout.code) & ~kTagOfReference;
    if (code == 0 || field(code, kTypeOfObject) != python.code_type) continue;
    const int offset = offset_in_bytecode(frame, code);
    stack.frames[stack.count++] = {code, offset};
    // Other code may take the address of code that has been freed.
    const Word identity = hash_of(code, field(code, layout.file), field(code, layout.name),
                                  field<int>(code, layout.first_line), offset);
    stack.hash = mixed(stack.hash, identity);
  }
}

void describe(const PythonFrame& frame, PythonLine& described) {
  copy_text(field(frame.code, python.layout->file), described.file);
  copy_text(field(frame.code, python.layout->name), described.function);
  described.line = python.line_at(frame.code, frame.offset);
}

}  // namespace watcher
