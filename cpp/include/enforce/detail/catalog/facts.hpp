// Looking up what is known of a kind or a recovery.
#pragma once

#include <cstring>

#include "../base/traits.hpp"
#include "taxonomy.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

constexpr bool is_known(Kind kind) {
  return static_cast<Size>(kind) < sizeof kKinds / sizeof kKinds[0];
}

constexpr bool is_known(Recovery recovery) {
  return static_cast<Size>(recovery) < sizeof kRecoveries / sizeof kRecoveries[0];
}

// A number that was cast may be none of the enumerators.
constexpr const KindFacts& facts_of(Kind kind) {
  return kKinds[static_cast<Size>(is_known(kind) ? kind : Kind::internal)];
}

constexpr const RecoveryFacts& facts_of(Recovery recovery) {
  return kRecoveries[static_cast<Size>(is_known(recovery) ? recovery : Recovery::fix_setup)];
}

// Every name comes from the catalog that the table was made from.
template <class Enum, class Facts, Size kCount>
Enum named(const Facts (&table)[kCount], const char* name) noexcept {
  Size index = 0;
  while (index + 1 < kCount && std::strcmp(name, table[index].name) != 0) ++index;
  return static_cast<Enum>(index);
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
