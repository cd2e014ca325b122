#include <cstdint>
#include <enforce/enforce.hpp>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "harness.hpp"

namespace shapes {

struct Opaque {
  int value;
  bool operator==(const Opaque& other) const { return value == other.value; }
};

struct Broken {};
std::ostream& operator<<(std::ostream& /*stream*/, const Broken& /*value*/) { throw 1; }

enum class Layout : std::uint8_t { rows, columns };

// Not static, so that the loader knows its name.
__attribute__((noinline)) void reshape(int rows) { ENFORCE_GT(rows, 0); }

constexpr int halve(int even) {
  ENFORCE(even % 2 == 0, "got ", even);
  ENFORCE_GE(even, 0);
  return even / 2;
}

}  // namespace shapes

#define SUMMARY(...) THROWN(Error, __VA_ARGS__).summary()

CASE(a_message_has_the_condition_the_parts_and_the_place) {
  const int rows = 3;
  std::string message;
  const int line = __LINE__ + 2;
  try {
    ENFORCE(rows % 4 == 0, "rows is ", rows, ", %s {}");
  } catch (const enforce::PreconditionError& error) {
    message = error.what();
  }
  EXPECT_TEXT(message,
              "precondition (enforce): Expected rows % 4 == 0: rows is 3, %s {}\n"
              "  at:       " __FILE__ ":" +
                  std::to_string(line) + " in " + __func__);
}

CASE(each_comparison_shows_both_expressions_and_values) {
  const int a = 2;
  EXPECT_TEXT(SUMMARY(ENFORCE_EQ(a, 1 + 2)), "Expected a == 1 + 2, got 2 vs 3");
  EXPECT_TEXT(SUMMARY(ENFORCE_NE(a, 2, "why")), "Expected a != 2, got 2 vs 2: why");
  EXPECT_TEXT(SUMMARY(ENFORCE_LT(a, std::min(1, 2))), "Expected a < std::min(1, 2), got 2 vs 1");
  EXPECT_TEXT(SUMMARY(ENFORCE_LE(a, 1)), "Expected a <= 1, got 2 vs 1");
  EXPECT_TEXT(SUMMARY(ENFORCE_GT(a, 1'000)), "Expected a > 1'000, got 2 vs 1000");
  EXPECT_TEXT(SUMMARY(ENFORCE_GE(-1, std::size_t{0})),
              "Expected -1 >= std::size_t{0}, got -1 vs 0");
}

CASE(any_type_can_be_compared) {
  struct {
    unsigned flags : 3;
  } packed{5};
  const char* no_name = nullptr;
  const auto owner = std::make_unique<int>(1);
  EXPECT_IN("got 5 vs 4", SUMMARY(ENFORCE_EQ(packed.flags, 4, packed.flags)));
  EXPECT_IN("got 65 vs -3", SUMMARY(ENFORCE_EQ(std::int8_t{65}, std::int8_t{-3})));
  EXPECT_IN("got 0 vs 1", SUMMARY(ENFORCE_EQ(shapes::Layout::rows, shapes::Layout::columns)));
  EXPECT_IN("got nullptr vs \"a\"", SUMMARY(ENFORCE_EQ(no_name, std::string("a"), no_name)));
  EXPECT_IN("vs nullptr", SUMMARY(ENFORCE_EQ(owner, nullptr)));
  EXPECT_IN("<unprintable shapes::Opaque>",
            SUMMARY(ENFORCE_EQ(shapes::Opaque{1}, shapes::Opaque{2})));
  EXPECT_IN("got [7, 7] vs []", SUMMARY(ENFORCE_EQ(std::vector(2, 7), std::vector<int>())));
  EXPECT(SUMMARY(ENFORCE_EQ(std::string(9999, 'x'), "y")).size() < 300);
}

CASE(floats_have_enough_digits_to_tell_them_apart) {
  EXPECT_IN("got 0.30000000000000004 vs 0.3", SUMMARY(ENFORCE_EQ(0.1 + 0.2, 0.3)));
  EXPECT_IN("got 1.0000001 vs 1", SUMMARY(ENFORCE_EQ(1.0000001F, 1.0F)));
  EXPECT_IN("got 0.10000000149011612 vs 0.1", SUMMARY(ENFORCE_EQ(0.1F, 0.1)));
}

CASE(a_part_that_cannot_print_hides_nothing) {
  EXPECT_TEXT(SUMMARY(ENFORCE(false, shapes::Broken{}, "!")), "Expected false: <unprintable>!");
}

CASE(operands_are_evaluated_once_and_parts_only_on_failure) {
  int operands = 0;
  int parts = 0;
  int* pointer = &operands;
  ENFORCE(++operands, ++parts);
  ENFORCE_EQ(++operands, 2, ++parts);
  ENFORCE_NOT_NULL((++operands, pointer), ++parts);
  ENFORCE_WARN_NOT_NULL((++operands, pointer), ++parts);
  EXPECT(&ENFORCE_DEREF((++operands, pointer), ++parts) == pointer);
  EXPECT(operands == 5 && parts == 0);
  EXPECT_IN("got 6 vs 0: 1", SUMMARY(ENFORCE_EQ(++operands, 0, ++parts)));
}

CASE(checks_fit_an_unbraced_if_and_else) {
  for (const bool first : {true, false}) {
    const auto kind = THROWN(CheckError, if (first) ENFORCE(false); else ENFORCE_EQ(1, 2)).kind();
    EXPECT(kind == (first ? enforce::Kind::precondition : enforce::Kind::invalid_argument));
  }
}

CASE(checks_work_in_constant_expressions_and_on_structured_bindings) {
  static_assert(shapes::halve(8) == 4);
  const auto [low, high] = std::pair(1, 2);
  ENFORCE_LT(low, high, low);
  EXPECT_TEXT(SUMMARY(shapes::halve(3)), "Expected even % 2 == 0: got 3");
}

CASE(a_leading_kind_chooses_the_class) {
  const auto error = THROWN(OutOfRangeError, ENFORCE_LT(5, 3, enforce::Kind::out_of_range, "row"));
  EXPECT_TEXT(error.summary(), "Expected 5 < 3, got 5 vs 3: row");
  const auto full =
      THROWN(OutOfMemoryError, ENFORCE_THROW(enforce::Kind::out_of_memory, 8, " bytes"));
  EXPECT_TEXT(full.summary(), "CUDA out of memory. 8 bytes");
  EXPECT(full.retryable());
}

CASE(null_checks_throw_or_warn) {
  const std::shared_ptr<int> weights;
  EXPECT_TEXT(THROWN(NotFoundError, ENFORCE_NOT_NULL(weights)).summary(),
              "Expected weights not to be null");
  std::string warned;
  enforce::set_warning_handler([&](const enforce::Error& error) { warned = error.summary(); });
  EXPECT(!ENFORCE_WARN_NOT_NULL(weights, "at exit"));
  EXPECT_TEXT(warned, "Expected weights not to be null: at exit");
}

CASE(deref_gives_a_reference_or_names_the_missing_type) {
  std::optional<int> count = 1;
  ENFORCE_DEREF(count) = 2;
  EXPECT(count == 2 && ENFORCE_DEREF(std::make_unique<int>(3)) == 3);
  const shapes::Opaque* plan = nullptr;
  EXPECT_TEXT(THROWN(NotFoundError, ENFORCE_DEREF(plan, "for ", 4)).summary(),
              "Expected plan to hold shapes::Opaque, got nothing: for 4");
  EXPECT_IN("to hold float", SUMMARY(ENFORCE_DEREF(std::optional<float>())));
}

CASE(get_keeps_const_and_value_category_and_names_both_types) {
  std::variant<int, std::string> held = "text";
  static_assert(std::is_same_v<decltype(ENFORCE_GET(int, held)), int&>);
  static_assert(std::is_same_v<decltype(ENFORCE_GET(int, std::as_const(held))), const int&>);
  static_assert(std::is_same_v<decltype(ENFORCE_GET(int, std::move(held))), int&&>);
  EXPECT_TEXT(ENFORCE_GET(std::string, held), "text");
  EXPECT_TEXT(THROWN(InvalidTypeError, ENFORCE_GET(int, held)).summary(),
              "Expected held to hold int, got std::string");
}

CASE(a_soft_check_on_the_host_throws_at_once) {
  EXPECT(ENFORCE_SOFT(true));
  THROWN(OutOfRangeError, ENFORCE_SOFT(false, enforce::Kind::out_of_range));
}

CASE(no_stack_is_taken_unless_asked) {
  EXPECT(THROWN(Error, shapes::reshape(0)).backtrace().empty());
}

CASE(traced_errors_end_with_a_demangled_stack) {
  const auto error = THROWN(Error, shapes::reshape(0));
  EXPECT_IN("\n  stack:    #0 ", error.what());
  EXPECT_IN("main in ", error.backtrace());
  EXPECT_IN("shapes::reshape(int)", error.backtrace());
}
