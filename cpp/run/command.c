// The `enforce` command, which becomes Python. First it puts aside, for `_base/caller.py`, what a
// job is to inherit and Python would change or be changed by.

#define _GNU_SOURCE
#include <err.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { CANNOT_RUN = 126 };

static char* joined(const char* start, int length, const char* end) {
  char* text = NULL;
  if (asprintf(&text, "%.*s%s", length, start, end) < 0) err(CANNOT_RUN, "cannot start");
  return text;
}

static int starts_with(const char* text, const char* start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// Python ignores SIGPIPE and SIGXFSZ as it starts, and forgets whether its caller did.
static void note_if_ignored(int number, const char* variable) {
  struct sigaction action;
  if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN) {
    setenv(variable, "1", 1);
  }
}

static int is_enforce_on_the_python_path(void) {
  int is_there = 0;
  for (const char* rest = getenv("PYTHONPATH"); rest != NULL && !is_there;) {
    const char* end = strchrnul(rest, ':');
    char* package = joined(rest, (int)(end - rest), "/enforce/cli");
    is_there = access(package, F_OK) == 0;
    free(package);
    rest = *end != '\0' ? end + 1 : NULL;
  }
  return is_there;
}

// They are meant for the job's Python. With a `types.py` on PYTHONPATH, ours would not even start.
static void hide_python_variables(void) {
  if (is_enforce_on_the_python_path()) return;
  for (char** each = environ; *each != NULL; ++each) {
    const int says_where_we_are = starts_with(*each, "PYTHONUSERBASE=") ||
                                  starts_with(*each, "PYTHONNOUSERSITE=") ||
                                  starts_with(*each, "PYTHONPYCACHEPREFIX=") ||
                                  starts_with(*each, "PYTHONDONTWRITEBYTECODE=");
    if (starts_with(*each, "PYTHON") && !says_where_we_are) {
      *each = joined("ENFORCE_RUN_HIDES_", -1, *each);
    }
  }
}

static int starts_a_job(const char* command) {
  return strcmp(command, "run") == 0 || strcmp(command, "simulate") == 0 ||
         strcmp(command, "sweep") == 0;
}

int main(int count, char** arguments) {
  if (count > 1 && starts_a_job(arguments[1])) {
    note_if_ignored(SIGPIPE, "ENFORCE_RUN_IGNORES_SIGPIPE");
    note_if_ignored(SIGXFSZ, "ENFORCE_RUN_IGNORES_SIGXFSZ");
    hide_python_variables();
  }

  // Only the installer knows which Python is ours, and writes that into the script beside us.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): getauxval gives addresses as integers
  char* self = realpath((const char*)getauxval(AT_EXECFN), NULL);
  if (self == NULL) err(CANNOT_RUN, "cannot find the folder that it is installed in");
  arguments[0] = joined(dirname(self), -1, "/enforce-python");
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the arguments are ours to pass on
  execv(arguments[0], arguments);
  err(CANNOT_RUN, "cannot run %s", arguments[0]);
}
