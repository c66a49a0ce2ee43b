// A member of the process group of `mpit run` that starts with all signals blocked, so a signal
// sent to the group stays pending in it. It is a separate executable so that `pkill mpit` and
// `pidof mpit` do not select it.
//
// stdin is a socket. A request is two ints: a signal number and a timeout in milliseconds, below
// 1000. The reply is a bool: whether that signal was dequeued before the timeout.
#include <signal.h>
#include <unistd.h>

int main(void) {
  int request[2];
  while (read(STDIN_FILENO, request, sizeof request) == sizeof request) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, request[0]);
    const struct timespec timeout = {.tv_nsec = request[1] * 1'000'000L};
    const bool received = sigtimedwait(&signals, nullptr, &timeout) > 0;
    if (write(STDIN_FILENO, &received, sizeof received) < 0) return 1;
  }
}
