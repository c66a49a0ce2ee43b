/* Preloaded, it gives the host the name FAKE_HOST_NAME, and blocks opening a host file until the
 * file OPEN_GATE exists. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

int gethostname(char *name, size_t size) {
  struct utsname system;
  uname(&system);
  strncpy(name, getenv("FAKE_HOST_NAME") ? getenv("FAKE_HOST_NAME") : system.nodename, size);
  return 0;
}

int open(const char *path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const int mode = va_arg(arguments, int);
  va_end(arguments);
  const char *gate = strstr(path, "/host-") ? getenv("OPEN_GATE") : NULL;
  while (gate && access(gate, F_OK) != 0) usleep(10000);
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));
