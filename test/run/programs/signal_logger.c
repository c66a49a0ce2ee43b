// Prints its PID, then the number of each signal in argv as it is delivered, until stdin is closed.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void log_signal(int number) {
  const char line[] = {(char)('0' + number / 10), (char)('0' + number % 10), '\n'};
  if (write(STDOUT_FILENO, line, sizeof line) < 0) _exit(1);
}

int main(int argc, char **argv) {
  struct sigaction action = {.sa_handler = log_signal};
  sigfillset(&action.sa_mask);
  for (int index = 1; index < argc; index++) sigaction(atoi(argv[index]), &action, NULL);
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  char byte = 0;
  while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) continue;
}
