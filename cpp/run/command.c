// The `enforce` command. Python ignores SIGPIPE and SIGXFSZ as it starts, and forgets whether its
// caller did. A job must inherit the caller's choice, so this notes it and then becomes Python.

#define _GNU_SOURCE
#include <err.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { CANNOT_RUN = 126 };

static void note_if_ignored(int number, const char* variable) {
  struct sigaction action;
  if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN) {
    setenv(variable, "1", 1);
  }
}

int main(int count, char** arguments) {
  (void)count;
  note_if_ignored(SIGPIPE, "ENFORCE_RUN_IGNORES_SIGPIPE");
  note_if_ignored(SIGXFSZ, "ENFORCE_RUN_IGNORES_SIGXFSZ");

  // Only the installer knows which Python is ours, and writes that into the script beside us.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): getauxval gives addresses as integers
  char* self = realpath((const char*)getauxval(AT_EXECFN), NULL);
  char* script = NULL;
  if (self == NULL || asprintf(&script, "%s/enforce-python", dirname(self)) < 0) {
    err(CANNOT_RUN, "cannot find the folder that it is installed in");
  }
  arguments[0] = script;
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the arguments are ours to pass on
  execv(script, arguments);
  err(CANNOT_RUN, "cannot run %s", script);
}
