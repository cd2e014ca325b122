// Where ROCm is installed, hip-python opens the runtime by its path, which no soname stands in for.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

void* dlopen(const char* path, int flags) {
  static const char kRuntime[] = "libamdhip64.so";
  const char* slash = path != NULL ? strrchr(path, '/') : NULL;
  if (slash != NULL && strncmp(slash + 1, kRuntime, sizeof kRuntime - 1) == 0) path = kRuntime;
  void* (*const next)(const char*, int) = (void* (*)(const char*, int))dlsym(RTLD_NEXT, "dlopen");
  // It must be a tail call, since the loader searches the paths of whoever called it.
  return next(path, flags);
}
