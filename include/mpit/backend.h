/* The functions on which the MPI_T_* sources are built. Those sources are compiled against an MPI
 * library's mpi.h, apart from libmpit, and work with every later release of it. Tools use <mpit.h>
 * or MPI_T_* instead.
 *
 * Conventions:
 * - The initialisation count, sessions, handles and registrations are separate from MPIT_*'s.
 * - Functions check their arguments as MPIT_* does, and return MPIT_* codes. Those that take
 *   `codes`, a table of MPIT_ERR_COUNT entries, return the entry, so that the caller can tail-call.
 * - Values have the standard's datatypes, and enumerations the provider's values.
 * - Sessions and handles are never 0 or all ones, and are never a valid address.
 * - The structs never change; a later release adds functions instead. */
#ifndef MPIT_BACKEND_H
#define MPIT_BACKEND_H

#include <mpit/events.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A string that is valid until the process exits. */
typedef struct mpit_string {
  const char *data;
  int length; /* without the terminator */
} mpit_string;

/* Initialisation */

/* Increments the initialisation count. */
int mpit_backend_init(void);

/* Decrements it. The last call frees all sessions, handles and registrations. */
int mpit_backend_finalize(void);

/* Returns MPIT_SUCCESS or MPIT_ERR_NOTINITIALIZED. */
int mpit_backend_check_initialized(void);

/* The registry */

/* Count and look up variables, categories or events (MPIT_KIND_*). Both run the providers' refresh
 * callbacks. `varclass` applies to performance variables only. */
int mpit_backend_get_num(int kind, int *num);
int mpit_backend_get_index(int kind, const char *name, int varclass, int *index);

typedef struct mpit_backend_variable {
  mpit_string name, description;
  /* MPIT_INT, _LONG_LONG, _UNSIGNED, _UNSIGNED_LONG, _UNSIGNED_LONG_LONG, _CHAR or _DOUBLE */
  MPIT_Datatype datatype;
  MPIT_Datatype enumeration; /* or MPIT_DATATYPE_NULL */
  int verbosity, bind;
  int scope; /* never MPIT_SCOPE_GLOBAL */
  int varclass, readonly, continuous, atomic;
} mpit_backend_variable;

/* Describes a control or performance variable. The result for one index never changes. */
int mpit_backend_get_variable(int kind, int index, mpit_backend_variable *info);

/* Describe an enumeration, and one of its items. Any output may be null. */
int mpit_backend_get_enum(MPIT_Datatype enumeration, int *num, mpit_string *name);
int mpit_backend_get_enum_item(MPIT_Datatype enumeration, int item, int *value, mpit_string *name);

typedef struct mpit_backend_category {
  mpit_string name, description;
  int member_counts[MPIT_KIND_EVENT + 1]; /* by kind */
} mpit_backend_category;

/* Describes a category. */
int mpit_backend_get_category(int index, mpit_backend_category *info);

/* Writes the indices of at most `len` members of one kind. */
int mpit_backend_get_category_members(int index, int kind, int len, int indices[]);

/* Returns a number that increases whenever a category is added or changed. */
int mpit_backend_get_category_version(int *version);

/* As MPIT_Get_resource. */
int mpit_backend_get_resource(const void *handle_ptr, int resource_type,
                              MPIT_MPI_Resource *resource);

/* Variables. Each function has the contract of the MPI_T function of its name.
 * `handle_ptr` points to the MPI handle of the object, and is ignored unless the variable is bound.
 * A `void *` handle or session points to the tool's 64-bit handle, where a free stores `null`. */

int mpit_backend_cvar_alloc(int index, const void *handle_ptr, void *handle, int *count,
                            const int *codes);
int mpit_backend_cvar_free(void *handle, uint64_t null, const int *codes);
int mpit_backend_cvar_read(uint64_t handle, void *buf, const int *codes);
int mpit_backend_cvar_write(uint64_t handle, const void *buf, const int *codes);

#define MPIT_BACKEND_ALL_HANDLES ((uint64_t)1)

int mpit_backend_session_create(void *session, const int *codes);
int mpit_backend_session_free(void *session, uint64_t null, const int *codes);
int mpit_backend_pvar_alloc(uint64_t session, int index, const void *handle_ptr, void *handle,
                            int *count, const int *codes);
int mpit_backend_pvar_free(uint64_t session, void *handle, uint64_t null, const int *codes);
int mpit_backend_pvar_start(uint64_t session, uint64_t handle, const int *codes);
int mpit_backend_pvar_stop(uint64_t session, uint64_t handle, const int *codes);
int mpit_backend_pvar_reset(uint64_t session, uint64_t handle, const int *codes);
int mpit_backend_pvar_read(uint64_t session, uint64_t handle, void *buf, const int *codes);
int mpit_backend_pvar_write(uint64_t session, uint64_t handle, const void *buf, const int *codes);
int mpit_backend_pvar_readreset(uint64_t session, uint64_t handle, void *buf, const int *codes);

/* Event sources and types */

typedef struct mpit_backend_source {
  mpit_string name, description;
  int ordered;
  int64_t ticks_per_second, max_ticks;
} mpit_backend_source;

/* As MPIT_Source_get_num, _get_info and _get_timestamp. */
int mpit_backend_get_source_num(int *num);
int mpit_backend_get_source(int index, mpit_backend_source *info);
int mpit_backend_get_source_timestamp(int index, int64_t *timestamp);

typedef struct mpit_backend_event {
  mpit_string name, description;
  int verbosity, bind;
  int element_count;
  MPIT_Datatype element_names; /* an enumeration, or MPIT_DATATYPE_NULL */
} mpit_backend_event;

/* Describe an event type, and one of its elements. */
int mpit_backend_get_event(int index, mpit_backend_event *info);
int mpit_backend_get_event_element(int index, int element, MPIT_Datatype *datatype, int *offset);

/* Event registrations. Each function has the contract of the MPI_T function of its name. */

/* A tool's callback, whose real type only the caller knows, and the caller's function to invoke
 * each kind of callback. */
typedef void (*mpit_backend_callback)(void);
typedef struct mpit_backend_invokers {
  void (*event)(mpit_backend_callback callback, uint64_t instance, uint64_t registration,
                int safety, void *user_data);
  void (*dropped)(mpit_backend_callback callback, int64_t count, uint64_t registration, int source,
                  int safety, void *user_data);
  void (*freed)(mpit_backend_callback callback, uint64_t registration, int safety, void *user_data);
} mpit_backend_invokers;

int mpit_backend_event_alloc(int index, const void *handle_ptr,
                             const mpit_backend_invokers *invokers, uint64_t *registration);
int mpit_backend_event_register_callback(uint64_t registration, int safety,
                                         mpit_backend_callback callback, void *user_data);
int mpit_backend_event_set_dropped_handler(uint64_t registration, mpit_backend_callback handler);
int mpit_backend_event_free(uint64_t registration, mpit_backend_callback callback, void *user_data);

/* Returns MPIT_SUCCESS if `registration` is allocated. */
int mpit_backend_check_registration(uint64_t registration);

/* Each reads an instance whose callback is running on this thread. Async-signal-safe. */
int mpit_backend_event_read(uint64_t instance, int element, void *buffer);
int mpit_backend_event_copy(uint64_t instance, void *buffer);
int mpit_backend_event_get_source(uint64_t instance, int *source);
int mpit_backend_event_get_timestamp(uint64_t instance, int64_t *timestamp);

#ifdef __cplusplus
}
#endif

#endif
