#include "subject.h"

struct subject subject = {.limit = 10, .color = 20, .constant = 42, .label = "first", .small = -3};

static int refuse(void *context, void *object, const void *value) {
  (void)context, (void)object, (void)value;
  return subject.refusal;
}

static int seven(void *context, void *object, void *value) {
  (void)context, (void)object;
  *(int *)value = 7;
  return MPIT_SUCCESS;
}

void publish_subject(void) {
  mpit_provider p = subject.provider = mpit_provider_create("subject");
  const MPIT_Datatype colors = mpit_publish_enum(
      p, "colors", 3, (const char *[]){"red", "green", "blue"}, (const int[]){10, 20, 40});

  MPIT_CONTROLVAR(p, "limit", "A number up to 100", MPIT_AT(subject.limit), .maximum = 100,
                  .set = refuse, .verbosity = MPIT_VERBOSITY_TUNER_DETAILED);
  MPIT_CONTROLVAR(p, "color", nullptr, .address = &subject.color, .datatype = colors);
  MPIT_CONTROLVAR(p, "label", "A string", MPIT_ARRAY(subject.label));
  MPIT_CONTROLVAR(p, "small", "A short", MPIT_AT(subject.small));
  MPIT_CONTROLVAR(p, "per_comm", "", .datatype = MPIT_INT, .get = seven,
                  .scope = MPIT_SCOPE_READONLY, .bind = MPIT_BIND_MPI_COMMUNICATOR);
#define SCOPED(name, scope_) \
  MPIT_CONTROLVAR(p, "scope." name, "", MPIT_AT(subject.constant), .scope = MPIT_SCOPE_##scope_)
  SCOPED("constant", CONSTANT);
  SCOPED("readonly", READONLY);
  SCOPED("local", LOCAL);
  SCOPED("group", GROUP);
  SCOPED("group_eq", GROUP_EQ);
  SCOPED("all", ALL);
  SCOPED("all_eq", ALL_EQ);

  MPIT_PERFVAR(p, "calls", EVENT_COUNTER, "A counter", MPIT_AT(subject.calls));
  MPIT_PERFVAR(p, "bytes", EVENT_AGGREGATE, "An array", MPIT_ARRAY(subject.bytes));
  MPIT_PERFVAR(p, "seconds", EVENT_TIMER, "A timer", MPIT_AT(subject.seconds));
  MPIT_PERFVAR(p, "lifetime", EVENT_COUNTER, "", MPIT_AT(subject.lifetime),
               .flags = MPIT_READONLY | MPIT_CONTINUOUS);
  MPIT_PERFVAR(p, "share", RESOURCE_PERCENTAGE, "", MPIT_AT(subject.share));
  MPIT_PERFVAR(p, "size", RESOURCE_SIZE, "", MPIT_AT(subject.constant));
  MPIT_PERFVAR(p, "state", STATE, "", .address = &subject.color, .datatype = colors);
  MPIT_PERFVAR(p, "per_comm", GENERIC, "", .datatype = MPIT_INT, .get = seven,
               .bind = MPIT_BIND_MPI_COMMUNICATOR);
  MPIT_LEVEL(p, "queue", "A level", .address = &subject.queue);

  mpit_event_create(p, &subject.tick, "tick", MPIT_BIND_GLOBAL,
                    "int number, double weight, unsigned tail", "A tick");
  mpit_event_create(p, &subject.bound, "bound", MPIT_BIND_MPI_COMMUNICATOR, "int number", nullptr);
  mpit_event_create(p, &subject.bare, "bare", MPIT_BIND_GLOBAL, nullptr, nullptr);
}

void raise_tick(int number, int safety) {
  if (safety == MPIT_REQUIRE_NONE)
    MPIT_RAISE(subject.tick, 0, NONE, (struct tick){number, 0.5, 7});
  else
    mpit_raise(subject.tick.index, 0, safety, &(struct tick){number, 0.5, 7});
}
