// The exception types.
#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "detail/base/config.hpp"
#include "detail/catalog/library.hpp"

namespace enforce {
namespace detail {
struct ErrorAccess;
}
inline namespace v1 {

/// A failed GPU call or precondition. What is unknown is empty, or 0.
class ENFORCE_DETAIL_EXPORT Error : public std::runtime_error {
 public:
  struct Location {
    std::string file;
    int line = 0;
    std::string function;
  };

  explicit Error(const std::string& message) : Error(Kind::internal, message) {}

  // Out of line, or each of the two dozen classes below would compile its own copy.
  ENFORCE_DETAIL_COLD Error(const Error&) = default;
  ENFORCE_DETAIL_COLD ~Error() override = default;
  Error& operator=(const Error&) = default;

  const char* what() const noexcept override {
    return text_ ? text_->message.c_str() : headline_.data();
  }

  Kind kind() const noexcept { return kind_; }
  Recovery recovery() const noexcept { return recovery_; }
  bool retryable() const noexcept { return enforce::detail::is_retryable(recovery_); }
  bool fatal() const noexcept { return enforce::detail::is_fatal(recovery_); }
  const std::string& library() const noexcept { return library_; }
  const std::string& status_name() const noexcept { return text().status_name; }
  int code() const noexcept { return code_; }
  const std::string& summary() const noexcept { return text().summary; }
  const std::string& hint() const noexcept { return text().hint; }
  const std::string& call() const noexcept { return text().call; }
  const Location& location() const noexcept { return text().location; }
  const std::string& detail() const noexcept { return text().detail; }
  int attempts() const noexcept { return attempts_; }
  const std::string& backtrace() const noexcept { return text().backtrace; }

 protected:
  Error(Kind of_kind, const std::string& message) : Error(of_kind) {
    auto given = std::make_shared<Text>();
    given->summary = given->message = message;
    text_ = std::move(given);
  }

 private:
  friend struct enforce::detail::ErrorAccess;

  struct Text {
    std::string status_name, summary, hint, call, detail, follows, backtrace, message;
    Location location;

    ENFORCE_DETAIL_COLD Text() = default;
    ENFORCE_DETAIL_COLD ~Text() = default;
  };

  explicit Error(Kind of_kind)
      : std::runtime_error(""),
        kind_(of_kind),
        recovery_(enforce::detail::facts_of(of_kind).recovery) {}

  const Text& text() const noexcept { return text_ ? *text_ : no_text(); }

  ENFORCE_DETAIL_HIDDEN static const Text& no_text() noexcept {
    static const Text empty;
    return empty;
  }

  // Only `text_` allocates. With no memory for it, the rest still says what happened.
  Kind kind_;
  Recovery recovery_;
  int code_ = 0;
  int attempts_ = 0;
  std::string library_;
  std::array<char, 200> headline_{};
  std::shared_ptr<const Text> text_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define ENFORCE_DETAIL_ERROR_CLASS(kind, Name, Base)                           \
  class ENFORCE_DETAIL_EXPORT Name : public Base {                             \
   public:                                                                     \
    explicit Name(const std::string& message) : Base(Kind::kind, message) {}   \
                                                                               \
   protected:                                                                  \
    friend struct enforce::detail::ErrorAccess;                                \
    explicit Name(const Error& built) : Base(built) {}                         \
    Name(Kind of_kind, const std::string& message) : Base(of_kind, message) {} \
  };
// NOLINTEND(bugprone-macro-parentheses)

/// A failure of the GPU, its driver or one of its libraries.
ENFORCE_DETAIL_ERROR_CLASS(internal, GpuError, Error)
/// A failed precondition.
ENFORCE_DETAIL_ERROR_CLASS(precondition, CheckError, Error)
/// One class for each kind: `OutOfMemoryError` for `Kind::out_of_memory`, and so on.
ENFORCE_DETAIL_EACH_KIND(ENFORCE_DETAIL_ERROR_CLASS)

#undef ENFORCE_DETAIL_ERROR_CLASS

}  // namespace v1
}  // namespace enforce

#pragma GCC visibility push(hidden)
namespace enforce::detail {

struct ErrorAccess {
  using Text = Error::Text;

  static Error blank(const char* library, const Status& status, int attempts) {
    Error error(status.kind);
    error.recovery_ = status.recovery;
    error.code_ = status.code;
    error.attempts_ = attempts;
    error.library_ = library;  // short enough to be kept in place
    return error;
  }

  static auto& headline(Error& error) { return error.headline_; }
  static const Text& text(const Error& error) { return error.text(); }
  static bool has_text(const Error& error) { return error.text_ != nullptr; }
  static void set_text(Error& error, std::shared_ptr<Text> text) { error.text_ = std::move(text); }

  static GpuError as_gpu_error(const Error& error) { return GpuError(error); }

  [[noreturn]] ENFORCE_DETAIL_COLD static void throw_by_kind(const Error& error) {
    switch (error.kind()) {
#define ENFORCE_DETAIL_THROW_CASE(kind, Name, Base) \
  case Kind::kind:                                  \
    throw Name(error);
      ENFORCE_DETAIL_EACH_KIND(ENFORCE_DETAIL_THROW_CASE)
#undef ENFORCE_DETAIL_THROW_CASE
    }
    throw Error(error);
  }
};

}  // namespace enforce::detail
#pragma GCC visibility pop
