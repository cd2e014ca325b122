// A value to print, of any type. Macros hand these to ordinary functions, on host and device.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "../base/config.hpp"
#include "../catalog/taxonomy.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// Such values are never bound to a reference, so bit-fields work, and so do constants that have no
// address in device code.
template <class T>
inline constexpr bool kByValue = [] {
  if constexpr (std::is_scalar_v<T> && !std::is_member_pointer_v<T>) {
    return sizeof(T) <= sizeof(std::uint64_t);  // NOLINT(bugprone-sizeof-expression)
  }
  return false;
}();

template <class T>
inline constexpr bool kIsCString = std::is_same_v<T, const char*> || std::is_same_v<T, char*>;

struct Part;

// Defined in print.hpp.
template <class T>
void print_object(std::string& text, const Part& part);
template <class T>
void print_enum(std::string& text, const Part& part);

struct Part {
  enum class Tag : std::uint8_t {
    object,
    kind,
    boolean,
    character,
    signed_integer,
    unsigned_integer,
    single_precision,
    double_precision,
    address,
    string,
  };

  Tag tag = Tag::object;
  union {
    std::uint64_t bits;
    double real;
    const void* pointer;
  };
  void (*print)(std::string&, const Part&) = nullptr;  // on the host, for a type of the user's

  ENFORCE_DETAIL_ANYWHERE constexpr Part() : bits(0) {}

  template <class T, std::enable_if_t<kByValue<T>, int> = 0>
  ENFORCE_DETAIL_ANYWHERE Part(T value) : bits(0) {
    if constexpr (std::is_same_v<T, Kind>) {
      set(Tag::kind, value);
    } else if constexpr (std::is_enum_v<T>) {
      set(integer_tag<std::underlying_type_t<T>>(), value);
#if !ENFORCE_DETAIL_DEVICE_PASS
      print = print_enum<T>;
#endif
    } else if constexpr (std::is_integral_v<T>) {
      set(std::is_same_v<T, bool>   ? Tag::boolean
          : std::is_same_v<T, char> ? Tag::character
                                    : integer_tag<T>(),
          value);
    } else if constexpr (std::is_floating_point_v<T>) {
      tag = std::is_same_v<T, float> ? Tag::single_precision : Tag::double_precision;
      real = static_cast<double>(value);
    } else if constexpr (kIsCString<T>) {
      tag = value == nullptr ? Tag::address : Tag::string;
      if (value != nullptr) pointer = value;
    } else {
      set(Tag::address, reinterpret_cast<std::uintptr_t>(value));
    }
  }

  ENFORCE_DETAIL_ANY_TYPE
  template <class T, std::enable_if_t<!kByValue<std::decay_t<T>>, int> = 0>
  ENFORCE_DETAIL_ANYWHERE Part(const T& object) : pointer(__builtin_addressof(object)) {
#if ENFORCE_DETAIL_DEVICE_PASS
    if constexpr (std::is_convertible_v<const T&, float>) {  // as half precision is
      tag = Tag::single_precision;
      real = static_cast<double>(static_cast<float>(object));
    }
#else
    print = print_object<T>;
#endif
  }

  ENFORCE_DETAIL_ANYWHERE const char* c_string() const { return static_cast<const char*>(pointer); }

 private:
  template <class T>
  ENFORCE_DETAIL_ANYWHERE static constexpr Tag integer_tag() {
    return std::is_signed_v<T> ? Tag::signed_integer : Tag::unsigned_integer;
  }

  template <class T>
  ENFORCE_DETAIL_ANYWHERE void set(Tag as, T value) {
    tag = as;
    bits = static_cast<std::uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse)
  }
};

// A macro's trailing arguments.
struct Parts {
  const Part* first = nullptr;
  const Part* last = nullptr;

  ENFORCE_DETAIL_ANYWHERE const Part* begin() const { return first; }
  ENFORCE_DETAIL_ANYWHERE const Part* end() const { return last; }

  // Takes a leading Kind off the parts.
  ENFORCE_DETAIL_ANYWHERE Kind take_kind(Kind otherwise) {
    return first != last && first->tag == Part::Tag::kind ? static_cast<Kind>((first++)->bits)
                                                          : otherwise;
  }
};

using PartList = std::initializer_list<Part>;

ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE Parts parts_of(PartList list) {
  return {list.begin(), list.end()};
}

}  // namespace enforce::detail
#pragma GCC visibility pop
