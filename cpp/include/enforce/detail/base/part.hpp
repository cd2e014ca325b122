// A value to print, of any type. Macros hand these to ordinary functions, on host and device.
#pragma once

#include "../../kinds.hpp"
#include "traits.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// Such values are never bound to a reference, so bit-fields work, and so do constants that have no
// address in device code.
template <class T, bool = kIsIntegral<T> || kIsReal<T> || kIsEnum<T>>
inline constexpr bool kByValue = kIsPointer<T> || kIsSame<T, decltype(nullptr)>;
template <class T>
inline constexpr bool kByValue<T, true> = sizeof(T) <= sizeof(Bits);

template <class T>
inline constexpr bool kIsCString = kIsAnyOf<T, const char*, char*>;

struct Part;

// Defined in report/print.hpp.
struct Output;
#if ENFORCE_DETAIL_HAS_HOST
template <class T>
ENFORCE_DETAIL_COLD void print_object(Output& output, const Part& part);
template <class T>
ENFORCE_DETAIL_COLD void print_enum(Output& output, const Part& part);
#endif

struct Part {
  enum class Tag : unsigned char {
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
    Bits bits;
    double real;
    const void* pointer;
  };
  void (*print)(Output&, const Part&) = nullptr;  // on the host, for a type of the user's

  ENFORCE_DETAIL_ANYWHERE constexpr Part() : bits(0) {}

  template <class T, If<kByValue<T>> = 0>
  ENFORCE_DETAIL_ANYWHERE Part(T value) noexcept : bits(0) {
    if constexpr (kIsSame<T, Kind>) {
      set(Tag::kind, value);
    } else if constexpr (kIsEnum<T>) {
      set(integer_tag<__underlying_type(T)>(), value);
#if !ENFORCE_DETAIL_DEVICE_PASS
      print = print_enum<T>;
#endif
    } else if constexpr (kIsIntegral<T>) {
      set(kIsSame<T, bool>   ? Tag::boolean
          : kIsSame<T, char> ? Tag::character
                             : integer_tag<T>(),
          value);
    } else if constexpr (kIsReal<T>) {
      tag = kIsSame<T, float> ? Tag::single_precision : Tag::double_precision;
      real = static_cast<double>(value);
    } else if constexpr (kIsCString<T>) {
      tag = value == nullptr ? Tag::address : Tag::string;
      if (value != nullptr) pointer = value;
    } else {
      set(Tag::address, reinterpret_cast<Size>(value));
    }
  }

  ENFORCE_DETAIL_ANY_TYPE
  template <class T, If<!kByValue<Plain<T>>> = 0>
  ENFORCE_DETAIL_ANYWHERE Part(const T& object) noexcept : pointer(__builtin_addressof(object)) {
#if ENFORCE_DETAIL_DEVICE_PASS
    if constexpr (kConverts<T, float>) {  // as half precision does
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
    return kIsSigned<T> ? Tag::signed_integer : Tag::unsigned_integer;
  }

  template <class T>
  ENFORCE_DETAIL_ANYWHERE void set(Tag as, T value) {
    tag = as;
    bits = static_cast<Bits>(value);  // NOLINT(bugprone-signed-char-misuse)
  }
};

// A macro's trailing arguments. They live until the end of the expression that lists them.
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

struct NoParts {};

ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE Parts parts_of(NoParts /*none*/) noexcept {
  return {};
}

template <Size kCount>
ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE Parts parts_of(const Part (&list)[kCount]) noexcept {
  return {list, list + kCount};
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
