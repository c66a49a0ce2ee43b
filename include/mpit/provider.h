/* The provider API: how a library publishes variables, categories, events and objects.
 *
 * Conventions:
 * - Every function may be called from any thread and from static constructors, needs no
 *   MPIT_Init, and never throws, prints or aborts.
 * - A function that publishes returns the new index, or -1 after recording the reason on the
 *   provider. A rejected declaration changes nothing.
 * - A declaration is a struct whose first member is its own size, so that it can grow. A member
 *   left zero takes its default. Declarations and their strings are copied.
 * - A name is relative to the provider's, and its dots imply its category: "queue.length" of the
 *   provider "net" is "net.queue.length", in the category "net.queue", itself in "net".
 * - A provider's callbacks run outside all of mpit's locks, so reading a variable through a
 *   callback is async-signal-safe if the callback is. They return MPIT_SUCCESS or an error code. */
#ifndef MPIT_PROVIDER_H
#define MPIT_PROVIDER_H

#include <stddef.h>
#include <stdint.h>

#if !defined(__x86_64__) && !defined(__aarch64__)
#include <time.h>
#endif

#include "../mpit.h" /* not <mpit.h>: MPICH has a private header of that name */

#ifdef __cplusplus
extern "C" {
#endif

/* Providers */

typedef struct mpit_provider_s *mpit_provider;

/* Creates a provider whose names begin with `name` and a dot. If `name` is "", its names have no
 * prefix and imply no categories. Returns null if `name` is null or reserved, or an allocation
 * fails; every function rejects a null provider. */
mpit_provider mpit_provider_create(const char *name);

/* Returns the code of the provider's first rejected declaration or environment value, or
 * MPIT_SUCCESS. `reason`, which may be null, gets a line for each of the first 16, or "". */
int mpit_provider_error(mpit_provider provider, const char **reason);

/* After this returns, mpit accesses none of the provider's memory or code: call it before dlclose.
 * Its variables keep their indices, and handles keep their final values. A later provider with
 * identical declarations, such as a reloaded plugin, reuses those indices for new handles. */
int mpit_provider_retire(mpit_provider provider);

/* Registers `refresh`, for lazy publishing. It is called before a tool gets the number of
 * variables, categories or events, and before a name is reported as unknown. Threads may call it
 * concurrently. */
int mpit_provider_on_refresh(mpit_provider provider, void (*refresh)(void *context), void *context);

/* Registers `init`, for a library that must publish before MPI_Init but not at load time. It is
 * called at the start of MPIT_Init, MPIT_Tool_attach and MPI_T_init_thread until it has returned
 * MPIT_SUCCESS once; any other result makes that call fail with MPIT_ERR_CANTINIT. Threads may call
 * it concurrently. */
int mpit_provider_on_init(mpit_provider provider, int (*init)(void *context), void *context);

/* Sets alternative prefixes for MPIT_FROM_ENVIRONMENT, separated by commas, for the variables that
 * are published afterwards. After "ACME_CVAR_,ACME_", the environment variable ACME_CVAR_X may also
 * be named ACME_X. The earliest prefix that is set wins. */
int mpit_provider_set_environment_prefixes(mpit_provider provider, const char *prefixes);

/* Returns zeroed memory that is never freed, for values with MPIT_PERMANENT; or null. */
void *mpit_provider_allocate(mpit_provider provider, size_t size);

/* The clock */

/* A cheap monotonic clock, in ticks. */
static inline uint64_t mpit_ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
#endif
}

/* The length of a tick, the same at every call. It is measured from when mpit was loaded to the
 * first call, which waits only if that is under a millisecond. Async-signal-safe. */
double mpit_seconds_per_tick(void);

/* Variables */

enum {
  MPIT_READONLY = 1 << 0,   /* a sum or watermark that tools may not write or reset */
  MPIT_CONTINUOUS = 1 << 1, /* a sum or watermark that tools may not start or stop */
  MPIT_IN_TICKS = 1 << 2,   /* stored as uint64_t ticks, read as MPIT_DOUBLE seconds */
  MPIT_PERMANENT =
      1 << 3, /* its memory and callbacks never become invalid, so reads need no guard */
  MPIT_FROM_ENVIRONMENT = 1 << 4, /* "net.eager_limit" takes its first value from NET_EAGER_LIMIT */
  MPIT_NO_LOW_WATERMARK = 1 << 5, /* a level without its "_low" */
  MPIT_NO_ATOMIC = 1 << 6,        /* a delegated variable that has no readreset */
  MPIT_NAME_PER_CLASS = 1 << 7,   /* may share its name with one of another class, as in MPI_T */
  MPIT_INTERVAL = 1 << 8, /* two numbers, low <= high, written LOW:HIGH in the environment */
  MPIT_ANY_INT = 1 << 9   /* an enumeration or MPIT_LOGICAL to which MPI_T_* may write any int */
};

/* The standard's finer scopes. MPIT_* shows the first as read-only and the others as global;
 * MPI_T_* shows MPIT_SCOPE_GLOBAL as the last. */
enum {
  MPIT_SCOPE_CONSTANT = MPIT_SCOPE_GLOBAL + 1,
  MPIT_SCOPE_GROUP,
  MPIT_SCOPE_GROUP_EQ,
  MPIT_SCOPE_ALL,
  MPIT_SCOPE_ALL_EQ
};

/* Copies all of a variable's elements out or in. `object` is null for a variable of the process. */
typedef int mpit_getter(void *context, void *object, void *value);
typedef int mpit_setter(void *context, void *object, const void *value);

/* The number of elements that a variable with MPIT_COUNT_VARIES has for a new handle. */
typedef int mpit_element_counter(void *context, void *object);

/* The operations of a variable whose provider implements the handles itself, as another MPI_T does.
 * mpit checks handles, flags and values, and calls `start` and `stop` alternately. `open`, `close`
 * and `read` are required. `close` is called at the latest when the bound object is destroyed. */
typedef struct mpit_delegate {
  size_t struct_size;
  int (*open)(void *context, void *object, void **handle, int *count);
  void (*close)(void *context, void *handle);
  int (*read)(void *context, void *handle, void *value);
  int (*write)(void *context, void *handle, const void *value);
  int (*start)(void *context, void *handle);
  int (*stop)(void *context, void *handle);
  int (*reset)(void *context, void *handle);
  int (*readreset)(void *context, void *handle, void *value);
} mpit_delegate;

/* A control or performance variable. Its storage is one of `delegate`, `get`, `address` and (for a
 * bound variable) `offset`. Counters, aggregates and timers must be monotonic: tools see
 * differences. Watermarks are published with a level. The other classes are read-only and
 * continuous, unless delegated. A write calls `set`, if there is one, and then stores to the
 * variable's memory, if it has any. */
typedef struct mpit_variable {
  size_t struct_size;
  const char *name;
  const char *description;
  int varclass;           /* MPIT_PERFVAR_CLASS_*, for a performance variable; generic by default */
  int scope;              /* MPIT_SCOPE_*, for a control variable; local by default */
  MPIT_Datatype datatype; /* by default, unsigned long long; double with MPIT_IN_TICKS */
  int count;              /* elements, or MPIT_COUNT_VARIES; 1 by default */
  int verbosity;          /* MPIT_VERBOSITY_*; the lowest by default */
  int bind;               /* MPIT_MPI_RESOURCE_TYPE_*; the process by default */
  unsigned flags;
  void *address; /* of the first element */
  size_t offset; /* of the first element within the bound object */
  size_t stride; /* bytes from one element to the next; by default they are adjacent */
  mpit_getter *get;
  mpit_setter *set; /* accepts or rejects a write whose value has passed the range check */
  void *context;
  double minimum, maximum; /* the legal range of a control variable, unless both are 0 */
  int *demand; /* mpit adds 1 here, atomically, for each started or continuous perfvar handle */
  mpit_element_counter *count_of; /* for MPIT_COUNT_VARIES, unless delegated */
  const mpit_delegate *delegate;
  const char *aliases; /* more environment variables, separated by commas, tried after its own */
} mpit_variable;

/* Publishes a control variable. An invalid value in the environment leaves it published with its
 * default, and is recorded on the provider. */
int mpit_publish_controlvar(mpit_provider provider, const mpit_variable *variable);

/* Publishes a performance variable. */
int mpit_publish_perfvar(mpit_provider provider, const mpit_variable *variable);

/* Publishes an enumeration of `count` items. `values` are the provider's values, or null for 0, 1,
 * 2... Variables of this datatype are stored as int. Returns MPIT_DATATYPE_NULL after an error. */
MPIT_Datatype mpit_publish_enum(mpit_provider provider, const char *name, int count,
                                const char *const names[], const int values[]);

/* One-line declarations for C. What follows the description is members of mpit_variable:
 *   MPIT_CONTROLVAR(net, "eager_limit", "In bytes", MPIT_AT(eager_limit), .maximum = 65536);
 *   MPIT_PERFVAR(net, "sends", EVENT_COUNTER, "Messages sent", MPIT_AT(sends));
 *   MPIT_LEVEL(net, "queue", "Messages waiting", MPIT_LEVEL_IN(COMMUNICATOR, struct comm, queue));
 */
#ifndef __cplusplus
#define MPIT_DECLARATION(name_, description_, ...)        \
  (&(mpit_variable){.struct_size = sizeof(mpit_variable), \
                    .name = name_,                        \
                    .description = description_,          \
                    __VA_ARGS__})
#define MPIT_CONTROLVAR(provider, name, description, ...) \
  mpit_publish_controlvar(provider, MPIT_DECLARATION(name, description, __VA_ARGS__))
#define MPIT_PERFVAR(provider, name, class_, description, ...) \
  mpit_publish_perfvar(                                        \
      provider,                                                \
      MPIT_DECLARATION(name, description, .varclass = MPIT_PERFVAR_CLASS_##class_, __VA_ARGS__))
#define MPIT_LEVEL(provider, name, description, ...) \
  mpit_publish_level(provider, MPIT_DECLARATION(name, description, __VA_ARGS__))

/* Where a value is, with its datatype: a number, an array or string, or a member of each object. */
#define MPIT_AT(number) .address = (void *)&(number), .datatype = MPIT_DATATYPE_OF(number)
#define MPIT_ARRAY(array) MPIT_AT((array)[0]), .count = (int)(sizeof(array) / sizeof((array)[0]))
#define MPIT_IN(resource_type, type, member) \
  MPIT_LEVEL_IN(resource_type, type, member), .datatype = MPIT_DATATYPE_OF(((type *)0)->member)
#define MPIT_LEVEL_IN(resource_type, type, member) \
  .bind = MPIT_MPI_RESOURCE_TYPE_##resource_type, .offset = offsetof(type, member)

/* clang-format off */
#define MPIT_DATATYPE_OF(value) (__extension__ _Generic((value),                                  \
  char: MPIT_CHAR, unsigned char: MPIT_BYTE, short: MPIT_SHORT, int: MPIT_INT, long: MPIT_LONG,   \
  long long: MPIT_LONG_LONG, unsigned: MPIT_UNSIGNED, unsigned long: MPIT_UNSIGNED_LONG,          \
  unsigned long long: MPIT_UNSIGNED_LONG_LONG, float: MPIT_FLOAT, double: MPIT_DOUBLE))
/* clang-format on */
#endif

/* Variables that mpit stores. A rejected or zero-initialised one is inert, so its users need no
 * checks. */

/* A sum that any thread may add to. Each thread has cells of its own. */
typedef struct mpit_counter {
  uint32_t cell;
} mpit_counter;

/* Publishes a sum of the process. Takes the name, description, verbosity, flags, count and demand
 * of `variable`, and its class, which is a counter by default. */
mpit_counter mpit_publish_counter(mpit_provider provider, const mpit_variable *variable);

/* The same for one counter with all the defaults. */
mpit_counter mpit_counter_create(mpit_provider provider, const char *name, const char *description);

/* This thread's cells, and the first add on a thread; for the inline functions below. */
extern __thread uint64_t *mpit_thread_cells __attribute__((tls_model("initial-exec")));
void mpit_counter_add_first(mpit_counter counter, uint64_t amount);

/* Adds to a counter. Not for signal handlers. */
static inline void mpit_counter_add(mpit_counter counter, uint64_t amount) {
  uint64_t *cell = mpit_thread_cells;
  if (__builtin_expect(!cell, 0)) {
    mpit_counter_add_first(counter, amount);
    return;
  }
  cell += counter.cell;
  __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
}

/* One element, from 0 to count - 1, of a counter that is an array. */
static inline mpit_counter mpit_counter_element(mpit_counter counter, uint32_t element) {
  if (counter.cell) counter.cell += element;
  return counter;
}

/* A sum of time, which reads the clock only while a tool has started it. */
typedef struct mpit_timer {
  mpit_counter ticks;
  const int *demand;
} mpit_timer;

/* Publishes a timer of the process, in seconds. */
mpit_timer mpit_timer_create(mpit_provider provider, const char *name, const char *description);

/* Begins an interval. Pass the result to mpit_timer_end. */
static inline uint64_t mpit_timer_begin(mpit_timer timer) {
  return timer.demand && __atomic_load_n(timer.demand, __ATOMIC_RELAXED) ? mpit_ticks() : 0;
}

/* Adds the time since mpit_timer_begin. */
static inline void mpit_timer_end(mpit_timer timer, uint64_t begin) {
  if (begin) mpit_counter_add(timer.ticks, mpit_ticks() - begin);
}

/* An int that tools and the environment may set. */
typedef struct mpit_control {
  const int *value;
  int initial;
} mpit_control;

/* Publishes a control variable of the process. */
mpit_control mpit_control_create(mpit_provider provider, const char *name, int initial,
                                 const char *description);

/* Its current value. */
static inline int mpit_control_get(mpit_control control) {
  return control.value ? __atomic_load_n(control.value, __ATOMIC_RELAXED) : control.initial;
}

/* Levels */

/* The current use of a resource, with the state of its watermarks. It may be zero-initialised. */
typedef struct mpit_level {
  uint64_t value;
  int64_t high; /* the nearest watermarks of the started handles */
  uint64_t low;
  void *marks;
} mpit_level;

/* Publishes the mpit_level at `address` or `offset` as NAME, NAME_high and NAME_low, and returns
 * the first of their indices. The level must not move or be cleared while tools can reach it. */
int mpit_publish_level(mpit_provider provider, const mpit_variable *variable);

/* Updates the watermarks; for the inline functions below. */
void mpit_level_passed(mpit_level *level, uint64_t value);

/* Sets a level that one thread at a time changes. */
static inline void mpit_level_set(mpit_level *level, uint64_t value) {
  __atomic_store_n(&level->value, value, __ATOMIC_RELAXED);
  if ((int64_t)value > __atomic_load_n(&level->high, __ATOMIC_RELAXED) ||
      value < __atomic_load_n(&level->low, __ATOMIC_RELAXED))
    mpit_level_passed(level, value);
}

/* Changes a level that any thread may change. */
static inline void mpit_level_add(mpit_level *level, int64_t change) {
  uint64_t value = __atomic_add_fetch(&level->value, (uint64_t)change, __ATOMIC_SEQ_CST);
  if ((int64_t)value > __atomic_load_n(&level->high, __ATOMIC_SEQ_CST) ||
      value < __atomic_load_n(&level->low, __ATOMIC_SEQ_CST))
    mpit_level_passed(level, value);
}

/* Categories */

/* Creates a category, or describes one that has no description yet. "" is the provider's own. With
 * a null `description`, it returns the index of an existing category. */
int mpit_publish_category(mpit_provider provider, const char *name, const char *description);

/* Puts a variable, event or category (MPIT_KIND_*) into one more category; a second time does
 * nothing. Returns a code, which is MPIT_ERR_CYCLE if a category would contain itself. */
int mpit_category_add(mpit_provider provider, int category, int kind, int index);

/* Objects */

/* Finds the object behind an MPI handle: its ID, or MPIT_MPI_RESOURCE_NULL for a handle that is
 * null, unknown or no longer the application's. A freed object's handle may come back to life, as
 * through MPI_Type_get_contents. */
typedef MPIT_MPI_Resource mpit_resolver(void *context, const void *handle_ptr, int resource_type);

/* Makes this provider the owner of the process's MPI objects. `watchers` may be null; otherwise
 * mpit keeps there, for each resource type, the number of watches, so that the owner need not
 * report objects that nobody asks about. */
int mpit_own_objects(mpit_provider provider, mpit_resolver *resolve, void *context,
                     int watchers[MPIT_MPI_RESOURCE_TYPE_COUNT]);

/* Assigns `object` a durable ID, as a live resource. Returns it, or MPIT_MPI_RESOURCE_NULL. Runs no
 * callback. */
MPIT_MPI_Resource mpit_object_identify(int resource_type, void *object);

/* Changes a resource's state to `state` (MPIT_RESOURCE_*) and notifies its watches. Once it is
 * destroyed, mpit no longer accesses the object, and handles bound to it keep their final values.
 * States only advance, and destroying a live resource frees it first. Reporting LIVE is
 * optional. */
int mpit_object_report(MPIT_MPI_Resource resource, int state);

/* Identifies a new object, stores its ID at `resource`, where the resolver can find it, and then
 * reports it live. */
int mpit_object_create(int resource_type, void *object, MPIT_MPI_Resource *resource);

/* Runs the tools' finalize callbacks. Call it while MPI still works. */
void mpit_report_finalize(void);

#ifdef __cplusplus
}
#endif

#endif
