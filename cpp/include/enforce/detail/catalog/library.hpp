// The shape of the catalog's tables.
#pragma once

#include <cstddef>

#include "taxonomy.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the tables read best
struct Status {
  int code;
  const char* name;
  Kind kind;
  Recovery recovery;
  const char* summary;
  const char* hint;
};

struct Library {
  const char* name;
  const Status* statuses;
  std::size_t count;

  constexpr Status find(int code) const {
    for (std::size_t index = 0; index < count; ++index) {
      if (statuses[index].code == code) return statuses[index];
    }
    return {code, "", Kind::internal, Recovery::fix_setup, kUnlistedSummary, kUnlistedHint};
  }
};

constexpr const KindFacts& facts_of(Kind kind) { return kKinds[static_cast<std::size_t>(kind)]; }

constexpr const RecoveryFacts& facts_of(Recovery recovery) {
  return kRecoveries[static_cast<std::size_t>(recovery)];
}

// A failure that has a kind but no vendor's status.
constexpr Status status_of(Kind kind) {
  return {0, "", kind, facts_of(kind).recovery, facts_of(kind).summary, ""};
}

}  // namespace enforce::detail
#pragma GCC visibility pop
