// The functions behind ENFORCE_GPU_SUCCESS, _WARN, _READY and _ALLOW.
#pragma once

#include <cerrno>
#include <string_view>
#include <type_traits>

#include "../../handlers.hpp"
#include "../catalog/status_type.hpp"
#include "../report/build.hpp"
#include "../report/print.hpp"
#include "../runtime/last_error.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

struct FailedCall {
  const Library* library;
  int code;
  int errno_after_call;
  Site site;

  // `call` stands in for the macro's first argument, if it has any parts.
  Error error(Parts parts = {}, int attempts = 0, Parts call = {}) const noexcept {
    clear_last_error(*library, code);
    return build_error(library->name, library->find(code), site, attempts, [&](Text& text) {
      const std::string vendors = vendor_detail(*library, code, errno_after_call);
      text.call = call.first == call.last ? to_string(site.argument(0)) : join(call);
      text.detail = join(parts);
      append_joined(text.detail, "\n", vendors);
    });
  }

  bool is_unloading() const noexcept {
    constexpr int kUnloading = 4;
    const std::string_view name = library->name;
    return code == kUnloading && (name == "cuda" || name == "cuda_driver" || name == "hip");
  }
};

template <class Tag>
FailedCall failed_call(int code, Site site, int errno_after_call = errno) {
  return {&library_at<Tag>(site), code, errno_after_call, site};
}

template <class T>
[[noreturn]] ENFORCE_DETAIL_COLD void throw_status(T status, Site site) {
  ErrorAccess::throw_by_kind(failed_call<LibraryOf<T>>(code_of(status), site).error());
}

// For a status that is not 0. Two libraries have other successes, which are told apart here so
// that their sites are no larger.
template <class T, std::enable_if_t<LibraryOf<T>::kSuccesses == 1, int> = 0>
[[noreturn]] ENFORCE_DETAIL_COLD void throw_if_failed(T status, const char* packed,
                                                      const char* function) {
  throw_status(status, {packed, function});
}

template <class T, std::enable_if_t<LibraryOf<T>::kSuccesses != 1, int> = 0>
ENFORCE_DETAIL_COLD void throw_if_failed(T status, const char* packed, const char* function) {
  if (!LibraryOf<T>::succeeded(code_of(status))) throw_status(status, {packed, function});
}

template <class Tag>
[[noreturn]] ENFORCE_DETAIL_COLD void throw_status(int code, Site site, int saved, Parts parts) {
  ErrorAccess::throw_by_kind(failed_call<Tag>(code, site, saved).error(parts));
}

template <class Tag>
ENFORCE_DETAIL_COLD void warn_of_status(int code, Site site, int saved, Parts parts) noexcept {
  const FailedCall call = failed_call<Tag>(code, site, saved);
  if (!call.is_unloading()) emit_warning(call.error(parts));
}

// Made before the message parts are evaluated, since they may change errno.
template <class Tag>
struct Failure {
  int code;
  int errno_after_call;

  [[noreturn]] ENFORCE_DETAIL_INLINE void raise(Site site, PartList parts) const {
    throw_status<Tag>(code, site, errno_after_call, parts_of(parts));
  }

  ENFORCE_DETAIL_INLINE void warn(Site site, PartList parts) const noexcept {
    warn_of_status<Tag>(code, site, errno_after_call, parts_of(parts));
  }
};

template <class T>
ENFORCE_DETAIL_INLINE bool has_failed(T status) {
  return code_of(status) != 0 && !LibraryOf<T>::succeeded(code_of(status));
}

template <class T>
ENFORCE_DETAIL_INLINE Failure<LibraryOf<T>> failure_of(T status) {
  return {code_of(status), errno};
}

// A call, so that an unused result draws no warning.
ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE bool as_result(bool value) { return value; }

template <class T>
ENFORCE_DETAIL_COLD void throw_unless_running(T status, Site site) {
  const Library& library = library_at<LibraryOf<T>>(site);
  if (library.find(code_of(status)).kind != Kind::not_ready) throw_status(status, site);
  clear_last_error(library, code_of(status));
}

template <class T>
ENFORCE_DETAIL_INLINE bool is_ready(Site site, T status) {
  if (!has_failed(status)) return true;
  throw_unless_running(status, site);
  return false;
}

template <class T, class... Allowed>
ENFORCE_DETAIL_INLINE bool allow(Site site, T status, Allowed... allowed) {
  static_assert((std::is_same_v<T, Allowed> && ...),
                "ENFORCE_GPU_ALLOW: each allowed status must be of the type that the call returns");
  if (!has_failed(status)) return true;
  if (((status != allowed) && ...)) throw_status(status, site);
  clear_last_error(library_at<LibraryOf<T>>(site), code_of(status));
  return false;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
