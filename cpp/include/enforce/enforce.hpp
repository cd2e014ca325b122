// All of enforce: the status checks of gpu.hpp, the preconditions of device.hpp, and two more that
// are only for the host.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include "device.hpp"
#include "gpu.hpp"

/// Whether a pointer is not null. A null one goes to the warning handler. Never throws.
///
///   if (ENFORCE_WARN_NOT_NULL(pool_)) pool_->release(block_);
#define ENFORCE_WARN_NOT_NULL(...)                                                              \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_WARN_NOT_NULL(ENFORCE_DETAIL_LOCAL, ENFORCE_DETAIL_LOCAL, \
                                                    ENFORCE_DETAIL_SITE(#__VA_ARGS__),          \
                                                    __VA_ARGS__, ))

/// As `std::get<Type>(variant)`, but throws InvalidTypeError, naming both types.
///
///   const float scale = ENFORCE_GET(float, attribute);
#define ENFORCE_GET(Type, ...)        \
  ENFORCE_DETAIL_ON_HOST_OR_CONSTANT( \
      ::enforce::detail::get_held<Type>(ENFORCE_DETAIL_SITE("," #__VA_ARGS__), __VA_ARGS__))

#if ENFORCE_DETAIL_GNU
#define ENFORCE_DETAIL_WARN_NOT_NULL(missing, warning, site, pointer, ...)                       \
  __extension__({                                                                                \
    const bool missing =                                                                         \
        ENFORCE_DETAIL_ON_HOST(::enforce::detail::is_null(::enforce::detail::operand(pointer))); \
    if (missing) {                                                                               \
      ::enforce::detail::NullWarning warning;                                                    \
      ENFORCE_DETAIL_PARTS_IN_EXPRESSION(warning, __VA_ARGS__)                                   \
      ::enforce::detail::warn_of_null(site, (warning).kind, (warning).message);                  \
    }                                                                                            \
    ::enforce::detail::as_result(!(missing));                                                    \
  })
#else
#define ENFORCE_DETAIL_WARN_NOT_NULL(missing, warning, site, pointer, ...)                  \
  [&](bool missing, ::enforce::detail::Site ENFORCE_DETAIL_PASTE(warning, _site)) {         \
    if (missing) {                                                                          \
      ::enforce::detail::NullWarning warning;                                               \
      ENFORCE_DETAIL_TRY_PARTS(warning, __VA_ARGS__)                                        \
      ::enforce::detail::warn_of_null(ENFORCE_DETAIL_PASTE(warning, _site), (warning).kind, \
                                      (warning).message);                                   \
    }                                                                                       \
    return !(missing);                                                                      \
  }(ENFORCE_DETAIL_ON_HOST(::enforce::detail::is_null(::enforce::detail::operand(pointer))), site)
#endif

#endif
