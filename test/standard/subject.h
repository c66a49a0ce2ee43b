/* A provider with one of everything, so that the conformance tests know the expected results on any
 * MPI library. Its names begin with "subject.". */
#ifndef SUBJECT_H
#define SUBJECT_H

#include <mpit/events.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tick {
  int number;
  double weight;
  unsigned tail;
};

struct subject {
  mpit_provider provider;
  int limit, color, constant, refusal;
  char label[16];
  short small;
  unsigned long long calls, bytes[3], lifetime;
  double seconds, share;
  mpit_level queue;
  mpit_event tick, bound, bare;
};

extern struct subject subject;

void publish_subject(void);

/* Raises subject.tick with the weight 0.5 and the tail 7. */
void raise_tick(int number, int safety);

#ifdef __cplusplus
}
#endif

#endif
