// Preloaded into Open MPI's daemon on a remote host, to set the variables that its ranks need.
// They arrive in MPIT_ENCODED_ENVIRONMENT as comma-separated, percent-encoded NAME=VALUE pairs,
// because the daemon's command line passes through a shell with varying quoting.
//
// Unlike a wrapper program, a preload that is missing on that host does not fail the job.
#include <stdlib.h>
#include <string.h>

static void percent_decode(char *text) {
  char *output = text;
  for (; *text; text++) {
    if (text[0] == '%' && text[1] && text[2]) {
      *output++ = (char)strtol((char[]){text[1], text[2], '\0'}, nullptr, 16);
      text += 2;
    } else {
      *output++ = *text;
    }
  }
  *output = '\0';
}

[[gnu::constructor]] static void import_environment(void) {
  const char *encoded = getenv("MPIT_ENCODED_ENVIRONMENT");
  char *remaining = encoded ? strdup(encoded) : nullptr;  // putenv retains it.
  unsetenv("MPIT_ENCODED_ENVIRONMENT");
  for (char *assignment; (assignment = strsep(&remaining, ","));) {
    percent_decode(assignment);
    if (strchr(assignment, '=')) putenv(assignment);
  }
}
