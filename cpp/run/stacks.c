// Writes a Python process's stack when a signal ends it, or when `enforce run` asks.
//
// faulthandler can print the stack, but only to a descriptor that stays open, and a job may close
// that and reuse its number for a file of its own. So the handlers here have faulthandler print in
// a short-lived task that shares the job's memory and has descriptors of its own.
//
// It uses nothing of Python's C API, so one build serves every version.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

// The start-up hook registers faulthandler for this signal, with stderr as its file.
#define BORROWED_SIGNAL (SIGRTMAX - 3)

enum { DUMP_SECONDS = 5, TASK_STACK_SIZE = 1 << 16, NAME_ROOM = 256 };

static char folder[PATH_MAX - NAME_ROOM];
static void (*print_stack)(int);
static atomic_flag is_dumping = ATOMIC_FLAG_INIT;
static _Alignas(16) char task_stack[TASK_STACK_SIZE];

struct dump {
  int number;
  pid_t process;
};

static void on_signal(int number);

static char* append_number(char* end, int number) {
  int scale = 1;
  while (number / scale >= 10) scale *= 10;
  for (; scale > 0; scale /= 10) *end++ = (char)('0' + (number / scale % 10));
  return end;
}

static int is_handled_by(int number, void (*handler)(int)) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == handler;
}

// Neither a folder that does not answer nor a stack that is damaged may hold up or hurt the job.
static void limit_this_task(void) {
  const int endings[] = {SIGALRM, SIGSEGV, SIGBUS};
  const struct sigaction action = {.sa_handler = _exit};
  sigset_t unblocked;
  sigemptyset(&unblocked);
  for (size_t i = 0; i < sizeof endings / sizeof *endings; ++i) {
    sigaction(endings[i], &action, NULL);
    sigaddset(&unblocked, endings[i]);
  }
  // Only a signal that kills ends a wait for a network file system.
  (void)signal(SIGALRM, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &unblocked, NULL);
  alarm(DUMP_SECONDS);
}

static int write_dump(void* argument) {
  const struct dump* dump = argument;
  struct utsname host;
  char text[PATH_MAX];
  limit_this_task();
  uname(&host);
  char* end = stpcpy(stpcpy(stpcpy(stpcpy(text, folder), "/"), host.nodename), ":");
  stpcpy(append_number(end, dump->process), ".stacks");

  close(STDERR_FILENO);  // which also leaves room, in a job that has used up its descriptors
  const int file = open(text, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
  if (file < 0 || dup2(file, STDERR_FILENO) < 0) return 1;
  end = stpcpy(append_number(stpcpy(text, "signal "), dump->number), "\n");
  if (write(STDERR_FILENO, text, (size_t)(end - text)) < 0) return 1;
  // As Python exits, faulthandler takes its signal back and frees what it would print with.
  if (is_handled_by(BORROWED_SIGNAL, on_signal)) print_stack(BORROWED_SIGNAL);
  return 0;
}

static void on_signal(int number) {
  const int saved_errno = errno;
  struct dump dump = {number, getpid()};
  // Bounded, since a process that forked during a dump inherits the flag.
  int is_our_turn = !atomic_flag_test_and_set(&is_dumping);
  for (int waited = 0; !is_our_turn && waited < DUMP_SECONDS * 100; ++waited) {
    poll(NULL, 0, 10);
    is_our_turn = !atomic_flag_test_and_set(&is_dumping);
  }
  if (is_our_turn) {
    // With no signal among the flags, the job gets no SIGCHLD, and its wait() never sees the task.
    const int task = clone(write_dump, task_stack + TASK_STACK_SIZE, CLONE_VM | CLONE_VFORK, &dump);
    if (task > 0) waitpid(task, NULL, (int)__WCLONE);
    atomic_flag_clear(&is_dumping);
  }
  if (number != SIGURG) {
    (void)signal(number, SIG_DFL);
    (void)raise(number);
  }
  errno = saved_errno;
}

// Python's loader of extensions calls this. It makes no module, which the start-up hook expects.
void* PyInit_enforce_stacks(void) {
  const int watched[] = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTERM, SIGURG};
  const char* given = getenv("ENFORCE_RUN_FOLDER");
  struct sigaction ours = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
  struct sigaction faulthandlers;
  if (given != NULL && strlen(given) < sizeof folder) stpcpy(folder, given);
  sigfillset(&ours.sa_mask);
  sigaction(BORROWED_SIGNAL, &ours, &faulthandlers);
  print_stack = faulthandlers.sa_handler;
  for (size_t i = 0; *folder && i < sizeof watched / sizeof *watched; ++i) {
    if (is_handled_by(watched[i], SIG_DFL)) sigaction(watched[i], &ours, NULL);
  }
  return NULL;
}
