// Each thread's list of the labels that are in force.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

#include "../../error.hpp"
#include "print.hpp"

namespace enforce::detail {

// Its text follows it. Only the thread that made a label frees it, since a coroutine may end a
// Guard on another thread, or before a later one.
struct Label {
  Label* outer;
  Atomic<bool> has_ended;

  const char* text() const noexcept { return reinterpret_cast<const char*>(this + 1); }
  bool is_live() const noexcept { return !ENFORCE_DETAIL_LOAD(has_ended); }
};

#if !ENFORCE_DETAIL_DEVICE_PASS
// Shared, so that a program's Guard labels the errors of the libraries that it links.
// NOLINTNEXTLINE(misc-definitions-in-headers)
ENFORCE_DETAIL_SHARED_IN_THREAD Label* innermost_label = nullptr;
#else
extern Label* innermost_label;
#endif

}  // namespace enforce::detail

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline void drop_label(void* label) noexcept {
  if (label != nullptr) {
    ENFORCE_DETAIL_STORE(static_cast<Label*>(label)->has_ended, true);
  }
  for (Label** link = &innermost_label; *link != nullptr;) {
    Label* each = *link;
    if (each->is_live()) {
      link = &each->outer;
    } else {
      *link = each->outer;
      std::free(each);
    }
  }
}

// Gives null if there is no memory. Printing is cold, so it stands in a loop: after a certain call
// of a cold function, the compiler would build the caller's own code for size.
ENFORCE_DETAIL_NO_INLINE ENFORCE_DETAIL_BY_MODE inline void* push_label(Parts parts) noexcept {
  const int saved = errno;
  drop_label(nullptr);
  Label* label = nullptr;
  ENFORCE_DETAIL_TRY {
    std::string text;
    for (const Part& part : parts) append_parts(text, {&part, &part + 1});
    label = static_cast<Label*>(std::malloc(sizeof(Label) + text.size() + 1));
    if (label != nullptr) {
      new (label) Label{innermost_label, false};
      std::memcpy(static_cast<void*>(label + 1), text.c_str(), text.size() + 1);
      innermost_label = label;
    }
  }
  ENFORCE_DETAIL_CATCH {}  // NOLINT(bugprone-empty-catch): errors then lack this label
  errno = saved;
  return label;
}

ENFORCE_DETAIL_COLD inline void read_labels(Error::Labels& labels) {
  for (const Label* each = innermost_label; each != nullptr; each = each->outer) {
    if (each->is_live()) ErrorAccess::add_outer(labels, each->text());
  }
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
