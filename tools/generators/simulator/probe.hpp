// Prints what the compiler knows of a vendor's constants and structures, a line for each.
#include <cstddef>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

#define CONSTANT(name) std::printf("%lld\n", (long long)(name))
#define STRUCTURE(type) std::printf("%zu %zu\n", sizeof(type), alignof(type))
#define FIELD(type, name) print_field<decltype(type::name)>(offsetof(type, name))

// Its offset, its size, its number of elements or 0, and their type. A structure is bytes.
template <class Field>
void print_field(std::size_t offset) {
  using Element = std::remove_all_extents_t<Field>;
  constexpr bool is_bytes = !std::is_scalar_v<Element> || std::is_same_v<Element, char>;
  constexpr std::size_t count = sizeof(Field) / (is_bytes ? 1 : sizeof(Element));
  std::printf("%zu %zu %zu ", offset, sizeof(Field), std::is_scalar_v<Field> ? 0 : count);
  if (is_bytes) {
    std::puts("char");
  } else if (std::is_pointer_v<Element>) {
    std::puts("void*");
  } else if (std::is_floating_point_v<Element>) {
    std::puts(sizeof(Element) == sizeof(float) ? "float" : "double");
  } else {
    std::printf("std::%sint%zu_t\n", std::is_unsigned_v<Element> ? "u" : "", 8 * sizeof(Element));
  }
}

// At most how many words of the stack a function's arguments take on x86-64. Six words go in
// registers, but no argument of over two words does, and none is split.
template <class... Parameters>
void print_stack_words(void (*)(Parameters...)) {
  std::size_t small = 0;
  std::size_t large = 0;
  for (const std::size_t words : {std::size_t{0}, (sizeof(Parameters) + 7) / 8 ...}) {
    (words > 2 ? large : small) += words;
  }
  std::printf("%zu\n", large + (small > 6 ? small - 5 : 0));
}
