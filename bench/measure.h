/* Timing for the benchmark programs, which print one "name value" line for each figure. */
#ifndef MEASURE_H
#define MEASURE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Many short rounds, so that some escape every interruption. */
enum { ROUNDS = 60 };
static const double round_ns = 500000;

static inline double now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static inline void print_figure(const char *name, double value) {
  printf("%s %.3f\n", name, value);
  fflush(stdout);
}

/* A figure for calls that failed would mean nothing. */
static inline void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(EXIT_FAILURE);
}

/* The memory that this process has written to and shares with no other. */
static inline double private_kib(void) {
  const char *label = "Anonymous:";
  char line[256];
  double kib = -1;
  FILE *maps = fopen("/proc/self/smaps_rollup", "r");
  require(!!maps, "opening smaps_rollup");
  while (fgets(line, sizeof line, maps))
    if (strncmp(line, label, strlen(label)) == 0) kib = strtod(line + strlen(label), NULL);
  fclose(maps);
  return kib;
}

/* Sets `best` to the nanoseconds of one `statement` in the best round. A round is made longer
 * while `agree(it was too short)` is true, which all processes must see alike. */
#define BEST_NS(best, agree, statement)                   \
  do {                                                    \
    long repeats = 1;                                     \
    best = 1e30;                                          \
    for (int round = 0; round < ROUNDS; round++) {        \
      const double start = now_ns();                      \
      for (long repeat = 0; repeat < repeats; repeat++) { \
        statement;                                        \
      }                                                   \
      const double took = now_ns() - start;               \
      if (agree(took < round_ns))                         \
        repeats *= 2;                                     \
      else if (took < best * (double)repeats)             \
        best = took / (double)repeats;                    \
    }                                                     \
  } while (0)

#define ALONE(too_short) (too_short)

/* Prints the cost of `call`, an expression that is 0 on success. The barrier keeps the compiler
 * from merging repetitions. */
#define MEASURE(name, call)                                          \
  do {                                                               \
    double ns;                                                       \
    int failed = 0;                                                  \
    BEST_NS(ns, ALONE, failed |= (call); __asm__("" :: : "memory")); \
    require(!failed, name);                                          \
    print_figure(name, ns);                                          \
  } while (0)

#endif
