// Looking a status up, and printing it in the layout that C++ and Python have.
#pragma once

#include "compiler.h"
#include "libc.h"
#include "statuses.h"

/// What one status means. Each text lasts as long as the program, and is empty if there is none.
typedef struct enforce_status {  // NOLINT(modernize-use-using)
  const char* name;
  const char* summary;
  const char* hint;
  const char* kind;      ///< such as "out_of_memory", and empty for a success
  const char* recovery;  ///< such as "free_memory"
} enforce_status;

// What a macro does after a failure. It is the first character of its site.
#define ENFORCE_DETAIL_C_ABORTS "a"
#define ENFORCE_DETAIL_C_LEAVES "l"
#define ENFORCE_DETAIL_C_GOES_ON "g"

#define ENFORCE_DETAIL_C_SITE(then, call) \
  then call "\0" __FILE__ ":" ENFORCE_DETAIL_C_QUOTE(__LINE__)

#if ENFORCE_DETAIL_C_ON_HOST

#define ENFORCE_DETAIL_C_AFTER(text) ((text) + ENFORCE_DETAIL_C_STANDARD(strlen)(text) + 1)

// Fills `row` with the status's row of a table. The last row is for any that is not listed.
ENFORCE_DETAIL_C_COLD ENFORCE_DETAIL_C_FUNCTION void enforce_detail_find(const char* table,
                                                                         int code,
                                                                         const char** row) {
  char number[16];
  int field = 0;
  ENFORCE_DETAIL_C_STDIO(snprintf)(number, sizeof number, "%d", code);
  do {
    for (field = 0; field < ENFORCE_DETAIL_FIELDS; ++field) {
      row[field] = table = ENFORCE_DETAIL_C_AFTER(table);
    }
  } while (**row != '*' && (**row != '+' || code <= 0) &&
           ENFORCE_DETAIL_C_STANDARD(strcmp)(*row, number) != 0);
}

// Whether the status is a failure. `reported_by` is the status that only passed this one on.
ENFORCE_DETAIL_C_COLD ENFORCE_DETAIL_C_FUNCTION int enforce_detail_report(
    const char* table, int code, const char* site, const char* function, const char* reported_by) {
  static const char advice[][ENFORCE_DETAIL_C_ADVICE_SIZE] = ENFORCE_DETAIL_C_ADVICE;
  const int errno_after_call = ENFORCE_DETAIL_C_ERRNO;
  const char* row[ENFORCE_DETAIL_FIELDS];
  const char* detail = *reported_by != '\0' ? "\n  detail:   reported as " : "";
  char role = '\0';
  enforce_detail_find(table, code, row);
  role = *row[ENFORCE_DETAIL_FIELD_ROLE];
  if (role == ENFORCE_DETAIL_ROLE_SYSTEM && (errno_after_call == ENFORCE_DETAIL_C_ENOSPC ||
                                             errno_after_call == ENFORCE_DETAIL_C_EAGAIN)) {
    detail = "\n  detail:   " ENFORCE_DETAIL_C_SHARED_MEMORY_DETAIL;
  } else if (ENFORCE_DETAIL_C_STANDARD(strstr)(site, "LastError()")) {
    detail =
        "\n  detail:   This may come from an earlier call, even one that was handled: the runtime "
        "keeps a failure as its last error until that is cleared.";
  }
  if (role != ENFORCE_DETAIL_ROLE_SUCCESS &&
      (role != ENFORCE_DETAIL_ROLE_UNLOADING || *site == *ENFORCE_DETAIL_C_ABORTS) &&
      (role != ENFORCE_DETAIL_ROLE_RUNNING || *site != *ENFORCE_DETAIL_C_GOES_ON)) {
    // One call, so that the lines of two threads do not mix.
    ENFORCE_DETAIL_C_STDIO(fprintf)(
        ENFORCE_DETAIL_C_STDERR,
        "enforce %s: %s (%s %d): %s\n  call:     %s\n  at:       %s%s%s%s%s\n  recovery: %s%s%s\n",
        *site == *ENFORCE_DETAIL_C_ABORTS ? "error" : "warning", row[ENFORCE_DETAIL_FIELD_NAME],
        table, code, row[ENFORCE_DETAIL_FIELD_SUMMARY], site + 1, ENFORCE_DETAIL_C_AFTER(site),
        *function != '\0' ? " in " : "", function, detail, reported_by,
        advice[*row[ENFORCE_DETAIL_FIELD_ADVICE] - 'a'],
        *row[ENFORCE_DETAIL_FIELD_HINT] != '\0' ? "\n  hint:     " : "",
        row[ENFORCE_DETAIL_FIELD_HINT]);
  }
  ENFORCE_DETAIL_C_ERRNO = errno_after_call;
  return role != ENFORCE_DETAIL_ROLE_SUCCESS;
}

#endif
