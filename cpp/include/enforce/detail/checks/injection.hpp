// Where a check makes its call. With ENFORCE_TESTING it first asks whether to fail instead.
#pragma once

#include "../base/host_only.hpp"
#include "unwaited_launch.hpp"

#ifndef ENFORCE_TESTING

#define ENFORCE_DETAIL_CALL(packed, ...) \
  ENFORCE_DETAIL_ON_HOST(ENFORCE_DETAIL_NOTED(packed, __VA_ARGS__))
#define ENFORCE_DETAIL_INJECTED_CODE(packed) 0

#else

#include <cstdio>
#include <cstring>

#include "../base/lock.hpp"
#include "status_checks.hpp"

// The first conditional gives the call's type without making the call, which decltype could not do
// for one that holds a lambda.
#define ENFORCE_DETAIL_CALL(packed, ...)                                                       \
  ENFORCE_DETAIL_ON_HOST(                                                                      \
      ::enforce::detail::is_injected(true ? nullptr : ::enforce::detail::type_of(__VA_ARGS__), \
                                     packed)                                                   \
          ? ::enforce::detail::InjectedStatus{}                                                \
          : ::enforce::detail::copy_of(ENFORCE_DETAIL_NOTED(packed, __VA_ARGS__)))
#define ENFORCE_DETAIL_INJECTED_CODE(packed) \
  ::enforce::detail::injected_code<ENFORCE_DETAIL_RUNTIME::Result>(packed)

namespace enforce::detail {

struct Injection {
  static constexpr Size kLargestStatus = 64;

  const char* type;  // by signature_with, which is the same in every shared object
  alignas(16) unsigned char status[kLargestStatus];
  std::string name;
  int passes;
  int times;
  int failures;
  Atomic<bool> is_live;
  Injection* older;
  // For saying why it never fired.
  int matches = 0;
  bool was_counted = false;
  char others[240] = {};  // the calls of its type that had another name
};

// Exported, so that a test reaches the checks of a shared library that it links. An injection is
// never freed, since a fatal error's record may still ask whether it is live.
ENFORCE_DETAIL_EXPORT inline Injection* newest_injection = nullptr;
ENFORCE_DETAIL_EXPORT inline Atomic<int> injections_lock{0};

}  // namespace enforce::detail

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline thread_local const Injection* chosen_injection = nullptr;

inline bool has_name(Span call, std::string_view name) {
  const std::string_view text(call.data, call.size);
  const auto is_word_at = [&](Size at) { return at < text.size() && is_in_word(text[at]); };
  for (Size at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (name.empty() || (!is_word_at(at - 1) && !is_word_at(at + name.size()))) return true;
  }
  return false;
}

inline void note_other_call(Injection& injection, Span call) noexcept {
  const std::string_view text(call.data, call.size);
  const std::string_view noted(injection.others);
  const std::string_view name = text.substr(0, text.find('(', 1));
  if (has_name(span_of(injection.others), name)) return;
  std::snprintf(injection.others + noted.size(), sizeof injection.others - noted.size(), "%s%.*s",
                noted.empty() ? "" : ", ", static_cast<int>(name.size()), name.data());
}

inline bool choose_injection(const char* type, Site site) noexcept {
  const Lock held(injections_lock);
  for (Injection* each = newest_injection; each != nullptr; each = each->older) {
    if (!each->is_live || each->failures == each->times || std::strcmp(each->type, type) != 0) {
      continue;
    }
    if (!has_name(site.argument(0), each->name)) {
      note_other_call(*each, site.argument(0));
      continue;
    }
    ++each->matches;
    if (each->passes > 0) {
      --each->passes;
      continue;
    }
    ++each->failures;
    chosen_injection = each;
    expect_injected(&each->is_live);
    return true;
  }
  return false;
}

template <class T>
const T* type_of(T /*status*/) {
  return nullptr;
}

template <class T>
T copy_of(T status) {
  return status;
}

template <class T>
bool is_injected(const T* /*type*/, const char* packed) {
  return choose_injection(signature_with<T>(), {packed, ""});
}

struct InjectedStatus {
  template <class T>
  operator T() const {
    return *reinterpret_cast<const T*>(chosen_injection->status);
  }
};

template <class T>
int injected_code(const char* packed) {
  if (!is_injected<T>(nullptr, packed)) return 0;
  const T status = InjectedStatus{};
  return static_cast<int>(status);
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#endif
