// Looking a status up in its library's table.
#pragma once

#include <cstdlib>
#include <cstring>

#include "../../status.hpp"
#include "tables.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_API StatusInfo find_status(const Library& library, int code) noexcept {
  for (const char* next = library.statuses; *next != '\0';) {
    const char* row[6];
    for (const char*& field : row) {
      field = next;
      next += std::strlen(next) + 1;
    }
    if (std::strtol(row[0], nullptr, 10) != code) continue;
    const Kind kind = named<Kind>(kKinds, row[2]);
    return {code, row[1], kind, row[4], row[5], named<Recovery>(kRecoveries, row[3])};
  }
  return {code, "", Kind::internal, kUnlistedSummary, kUnlistedHint};
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
