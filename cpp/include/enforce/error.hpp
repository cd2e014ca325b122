// The exception types.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include <iosfwd>
#include <stdexcept>
#include <string>

#include "detail/catalog/facts.hpp"
#include "detail/platform/atomic.hpp"
#include "kinds.hpp"
#include "memory.hpp"

namespace enforce::detail {
struct ErrorAccess;
}

namespace enforce {
inline namespace v3 {

/// A failed GPU call or precondition. What is unknown is empty, or 0.
class ENFORCE_DETAIL_EXPORT Error : public std::runtime_error {
 public:
  struct Location {
    std::string file;
    int line = 0;
    std::string function;
  };

  /// The labels of the Guards that were alive, the outermost first.
  class Labels {
   public:
    Labels() = default;
    Labels(const Labels& other) { *this = other; }
    ~Labels() { delete[] first_; }

    Labels& operator=(const Labels& other) {
      if (this != &other) assign(nullptr, other);
      return *this;
    }

    const std::string* begin() const noexcept { return first_; }
    const std::string* end() const noexcept { return first_ + size_; }
    std::size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }
    const std::string& operator[](std::size_t index) const noexcept { return first_[index]; }

   private:
    friend struct enforce::detail::ErrorAccess;

    // `outer`, unless it is null, and then the others. This may be those others.
    ENFORCE_DETAIL_OUT_OF_LINE void assign(const char* outer, const Labels& others) {
      Labels made;
      made.first_ = new std::string[others.size_ + 1];
      if (outer != nullptr) made.first_[made.size_++] = outer;
      for (const std::string& each : others) made.first_[made.size_++] = each;
      std::string* old = first_;
      first_ = made.first_;
      size_ = made.size_;
      made.first_ = old;
    }

    std::string* first_ = nullptr;
    std::size_t size_ = 0;
  };

  explicit Error(const std::string& message) : Error(Kind::internal, message) {}

  // Out of line, or each of the two dozen classes below would compile its own copy.
  ENFORCE_DETAIL_OUT_OF_LINE Error(const Error& other) noexcept
      : std::runtime_error(other), facts_(other.facts_), text_(other.share_text()) {}
  ENFORCE_DETAIL_OUT_OF_LINE ~Error() override { drop_text(); }

  Error& operator=(const Error& other) noexcept {
    if (this != &other) {
      drop_text();
      facts_ = other.facts_;
      text_ = other.share_text();
    }
    return *this;
  }

  const char* what() const noexcept override {
    return text_ == nullptr ? facts_.headline : text_->message.c_str();
  }

  Kind kind() const noexcept { return facts_.kind; }
  Recovery recovery() const noexcept { return facts_.recovery; }
  bool retryable() const noexcept { return enforce::detail::is_retryable(recovery()); }
  bool fatal() const noexcept { return enforce::detail::is_fatal(recovery()); }
  const std::string& library() const noexcept {
    return text_ == nullptr ? facts_.short_library : text_->library;
  }
  const std::string& status_name() const noexcept { return text().status_name; }
  int code() const noexcept { return facts_.code; }
  const std::string& summary() const noexcept { return text().summary; }
  const std::string& hint() const noexcept { return text().hint; }
  const std::string& call() const noexcept { return text().call; }
  const Location& location() const noexcept { return text().location; }
  const std::string& detail() const noexcept { return text().detail; }
  int attempts() const noexcept { return facts_.attempts; }
  const std::string& backtrace() const noexcept { return text().backtrace; }
  const std::string& host() const noexcept { return text().host; }
  int pid() const noexcept { return facts_.pid; }
  /// Seconds since the epoch.
  double time() const noexcept { return facts_.time; }
  /// The failing thread's current device, or -1.
  int device() const noexcept { return facts_.device; }
  const std::string& kernel() const noexcept { return text().kernel; }
  const Labels& labels() const noexcept { return text().labels; }
  /// Who held the card's memory, if that ran out and could be learnt. Otherwise null.
  const Memory* memory() const noexcept { return text().has_memory ? &text().memory : nullptr; }

 protected:
  Error(Kind of_kind, const std::string& message) : Error(of_kind) {
    text_ = new Text;
    text_->summary = text_->message = message;
  }

 private:
  friend struct enforce::detail::ErrorAccess;

  // None of this allocates, so with no memory an error still says what happened.
  struct Facts {
    Kind kind;
    Recovery recovery;
    int code = 0;
    int attempts = 0;
    int pid = 0;
    int device = -1;
    double time = 0;
    bool is_late = false;  // a kernel recorded it, and some later wait has raised it
    std::string short_library{};
    char headline[200] = {};
  };

  struct Words {
    std::string library, status_name, summary, hint, call, detail, follows, backtrace, host, kernel;
    Location location;
    Labels labels;
    bool has_memory = false;
    Memory memory{};
  };

  struct Text : Words {
    std::string message;
    enforce::detail::Atomic<int> references{1};

    ENFORCE_DETAIL_OUT_OF_LINE Text() = default;
    ENFORCE_DETAIL_OUT_OF_LINE ~Text() = default;
  };

  explicit Error(Kind of_kind)
      : std::runtime_error(""), facts_{of_kind, enforce::detail::facts_of(of_kind).recovery} {}

  const Text& text() const noexcept { return text_ == nullptr ? no_text() : *text_; }

  ENFORCE_DETAIL_HIDDEN static const Text& no_text() noexcept {
    static const Text empty;
    return empty;
  }

  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete): it cannot count references
  Text* share_text() const noexcept {
    if (text_ != nullptr) ENFORCE_DETAIL_FETCH_ADD(text_->references, 1);
    return text_;
  }

  void drop_text() noexcept {
    if (text_ != nullptr && ENFORCE_DETAIL_FETCH_ADD(text_->references, -1) == 1) {
      delete text_;
    }
    text_ = nullptr;
  }

  // NOLINTEND(clang-analyzer-cplusplus.NewDelete)

  Facts facts_;
  Text* text_ = nullptr;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define ENFORCE_DETAIL_ERROR_CLASS(kind, Name, Base)                           \
  class ENFORCE_DETAIL_EXPORT Name : public Base {                             \
   public:                                                                     \
    explicit Name(const std::string& message) : Base(Kind::kind, message) {}   \
                                                                               \
   protected:                                                                  \
    friend struct enforce::detail::ErrorAccess;                                \
    explicit Name(const Error& built) noexcept : Base(built) {}                \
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

ENFORCE_DETAIL_BEGIN_PRIVATE

/// The first fatal error that a check in this shared object has met, or null.
ENFORCE_DETAIL_WARM_API const GpuError* first_fatal() noexcept;

/// The enumerator's own name, such as "out_of_memory".
constexpr const char* name(Kind kind) noexcept { return detail::facts_of(kind).name; }
constexpr const char* name(Recovery recovery) noexcept { return detail::facts_of(recovery).name; }

ENFORCE_DETAIL_END_PRIVATE

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, Kind kind) {
  return stream << name(kind);
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             Recovery recovery) {
  return stream << name(recovery);
}

}  // namespace v3
}  // namespace enforce

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// The error path's way into an error.
struct ErrorAccess {
  using Facts = Error::Facts;
  using Words = Error::Words;
  using Text = Error::Text;

  static Error blank(Kind kind) { return Error(kind); }
  static Facts& facts(Error& error) { return error.facts_; }
  static bool is_late(const Error& error) { return error.facts_.is_late; }
  static const Text& text(const Error& error) { return error.text(); }
  static bool has_text(const Error& error) { return error.text_ != nullptr; }
  ENFORCE_DETAIL_INLINE static Text& add_text(Error& error) { return *(error.text_ = new Text); }
  static void drop_text(Error& error) { error.drop_text(); }
  ENFORCE_DETAIL_INLINE static void add_outer(Error::Labels& labels, const char* label) {
    labels.assign(label, labels);
  }

  template <class Class>
  ENFORCE_DETAIL_INLINE static Class as(const Error& error) noexcept {
    return Class(error);
  }
};

// The kind that the message names, and so the class in Python, however the error gets there. A late
// failure surfaces in code that has nothing to do with it, where an IndexError would end a loop.
inline Kind shown_kind(const Error& error) noexcept {
  return ErrorAccess::is_late(error) ? facts_of(error.kind()).when_late : error.kind();
}

struct FatalRecord {
  GpuError error;
  long long order;              // nanoseconds of the steady clock
  int process;                  // a forked child inherits the record, but not the failure
  const Atomic<bool>* is_live;  // for an injected error: whether its Inject still exists
  const FatalRecord* replaced;
};

// Null, or a failure that was not injected.
ENFORCE_DETAIL_WARM_API const FatalRecord* real_fatal_record() noexcept;
ENFORCE_DETAIL_API void remember_if_first(const Error& error, const Atomic<bool>* is_live) noexcept;

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#if ENFORCE_DETAIL_DEFINES
#include "detail/report/first_fatal_impl.hpp"
#endif

#endif
