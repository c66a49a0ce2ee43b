/* The MPIT API: how a tool finds, reads and sets the variables of an MPI process.
 *
 * Conventions:
 * - Every function returns MPIT_SUCCESS or an error code, and a failed call changes nothing. None
 *   aborts, prints, throws or calls an MPI error handler, whatever its handles hold.
 * - Every function works from any thread, before MPI_Init and after MPI_Finalize.
 * - A string is returned through a buffer and an in/out length n. At most n - 1 characters and a
 *   terminator are written, and n becomes the full length + 1. Either pointer may be null.
 * - Any output of a get_info function may be null.
 * - Indices run from 0. Their number may grow, and nothing is removed or renumbered.
 * - Every MPIT_X has a twin PMPIT_X, for tools that replace MPIT_X. */
#ifndef MPIT_H
#define MPIT_H

#include <stdint.h>

#ifdef MPIT_PREFIXED_SYMBOLS
#include <mpit_prefix.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define MPIT_FUNCTION(name, ...) \
  int MPIT_##name(__VA_ARGS__);  \
  int PMPIT_##name(__VA_ARGS__)

/* Return codes */

enum {
  MPIT_SUCCESS,
  MPIT_ERR_MEMORY,
  MPIT_ERR_NOTINITIALIZED,
  MPIT_ERR_CANTINIT,
  MPIT_ERR_PREDEFINED,
  MPIT_ERR_INVALIDDATATYPE,
  MPIT_ERR_INVALIDITEM,
  MPIT_ERR_INVALIDINDEX,
  MPIT_ERR_INVALIDHANDLE,
  MPIT_ERR_OUTOFHANDLES,
  MPIT_ERR_OUTOFSESSIONS,
  MPIT_ERR_INVALIDSESSION,
  MPIT_ERR_SETNOTNOW,
  MPIT_ERR_SETNEVER,
  MPIT_ERR_INVALIDVAR,
  MPIT_ERR_NOSTARTSTOP,
  MPIT_ERR_NOWRITE,
  MPIT_ERR_INVALIDCATEGORY,
  MPIT_ERR_INVALID,
  MPIT_ERR_INVALIDNAME,
  MPIT_ERR_INVALIDRESOURCE,
  MPIT_ERR_CYCLE,
  MPIT_ERR_NOATOMIC, /* readreset of an MPI library's variable that is not atomic */
  MPIT_ERR_COUNT,    /* one more than the last code */
  MPIT_ERR_PERFVAR_WRITE = MPIT_ERR_NOWRITE
};

/* Initialisation */

/* Calls nest by count. While it is zero, other functions return MPIT_ERR_NOTINITIALIZED. */
MPIT_FUNCTION(Init, void);

/* The last call frees this API's sessions, handles, watches and listeners, unless a tool is still
 * attached. MPIT_Init may follow again. */
MPIT_FUNCTION(Finalize, void);

typedef struct MPIT_Tool_s *MPIT_Tool;
#define MPIT_TOOL_NULL ((MPIT_Tool)0)

/* As MPIT_Init, but only MPIT_Tool_detach of this handle undoes it. A tool that runs beside code it
 * does not know uses this, so that a surplus MPIT_Finalize elsewhere cannot free its handles. */
MPIT_FUNCTION(Tool_attach, MPIT_Tool *tool);

/* As MPIT_Finalize, for one MPIT_Tool_attach. Sets MPIT_TOOL_NULL. */
MPIT_FUNCTION(Tool_detach, MPIT_Tool *tool);

/* Defined by a tool, not by mpit. When the process first initialises MPI, before the MPI library is
 * called, the layer calls this function once in every loaded module that exports it, in load order.
 * mpit's variables and events are published by then. It must not call MPI, other than MPI_T_*. */
__attribute__((visibility("default"))) void mpit_start_tool(void);

/* Describes a return code. Needs no MPIT_Init. */
MPIT_FUNCTION(Error_string, int code, char *text, int *text_len);

/* Datatypes */

typedef int MPIT_Datatype;

enum {
  MPIT_DATATYPE_NULL,
  MPIT_LOGICAL, /* an int, 0 or 1 */
  MPIT_BYTE,
  MPIT_SHORT,
  MPIT_INT,
  MPIT_LONG,
  MPIT_LONG_LONG,
  MPIT_CHAR, /* a string, whose count fits any value and its terminator */
  MPIT_FLOAT,
  MPIT_DOUBLE,
  MPIT_UNSIGNED,
  MPIT_UNSIGNED_LONG,
  MPIT_UNSIGNED_LONG_LONG
};

enum { MPIT_DATATYPECLASS_PREDEFINED, MPIT_DATATYPECLASS_ENUMERATION };

/* Returns a MPIT_DATATYPECLASS_*. */
MPIT_FUNCTION(Datatype_get_class, MPIT_Datatype datatype, int *datatypeclass);

/* Returns the bytes of one element. */
MPIT_FUNCTION(Datatype_get_size, MPIT_Datatype datatype, int *size);

/* Returns an enumeration's name and number of items. Its values are ints from 0 to num - 1. */
MPIT_FUNCTION(Datatype_enum_get_info, MPIT_Datatype datatype, int *num, char *name, int *name_len);

/* Returns the name of one item. */
MPIT_FUNCTION(Datatype_enum_get_item, MPIT_Datatype datatype, int item, char *name, int *name_len);

/* A variable's intended audience, ascending. */
enum {
  MPIT_VERBOSITY_USER_BASIC,
  MPIT_VERBOSITY_USER_DETAILED,
  MPIT_VERBOSITY_USER_VERBOSE,
  MPIT_VERBOSITY_TUNER_BASIC,
  MPIT_VERBOSITY_TUNER_DETAILED,
  MPIT_VERBOSITY_TUNER_VERBOSE,
  MPIT_VERBOSITY_MPIDEV_BASIC,
  MPIT_VERBOSITY_MPIDEV_DETAILED,
  MPIT_VERBOSITY_MPIDEV_VERBOSE
};

/* The count of a variable whose number of elements depends on the handle. */
enum { MPIT_COUNT_VARIES = -1 };

/* Resources */

/* The ID of an MPI object. No ID is ever reused in a process. */
typedef uint64_t MPIT_MPI_Resource;
#define MPIT_MPI_RESOURCE_NULL ((MPIT_MPI_Resource)0)

enum {
  MPIT_MPI_RESOURCE_TYPE_GLOBAL, /* no object: the process */
  MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR,
  MPIT_MPI_RESOURCE_TYPE_DATATYPE,
  MPIT_MPI_RESOURCE_TYPE_ERRORHANDLER,
  MPIT_MPI_RESOURCE_TYPE_FILE,
  MPIT_MPI_RESOURCE_TYPE_GROUP,
  MPIT_MPI_RESOURCE_TYPE_OPERATOR,
  MPIT_MPI_RESOURCE_TYPE_REQUEST,
  MPIT_MPI_RESOURCE_TYPE_WINDOW,
  MPIT_MPI_RESOURCE_TYPE_MESSAGE,
  MPIT_MPI_RESOURCE_TYPE_INFO,
  MPIT_MPI_RESOURCE_TYPE_SESSION,
  MPIT_MPI_RESOURCE_TYPE_COUNT, /* one more than the last type */

  MPIT_BIND_GLOBAL = MPIT_MPI_RESOURCE_TYPE_GLOBAL,
  MPIT_BIND_MPI_COMMUNICATOR = MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR,
  MPIT_BIND_MPI_DATATYPE = MPIT_MPI_RESOURCE_TYPE_DATATYPE,
  MPIT_BIND_MPI_ERRORHANDLER = MPIT_MPI_RESOURCE_TYPE_ERRORHANDLER,
  MPIT_BIND_MPI_FILE = MPIT_MPI_RESOURCE_TYPE_FILE,
  MPIT_BIND_MPI_GROUP = MPIT_MPI_RESOURCE_TYPE_GROUP,
  MPIT_BIND_MPI_OPERATOR = MPIT_MPI_RESOURCE_TYPE_OPERATOR,
  MPIT_BIND_MPI_REQUEST = MPIT_MPI_RESOURCE_TYPE_REQUEST,
  MPIT_BIND_MPI_WINDOW = MPIT_MPI_RESOURCE_TYPE_WINDOW,
  MPIT_BIND_MPI_MESSAGE = MPIT_MPI_RESOURCE_TYPE_MESSAGE,
  MPIT_BIND_MPI_INFO = MPIT_MPI_RESOURCE_TYPE_INFO,
  MPIT_BIND_MPI_SESSION = MPIT_MPI_RESOURCE_TYPE_SESSION
};

enum {
  MPIT_RESOURCE_LIVE,     /* it was created */
  MPIT_RESOURCE_FREED,    /* the application released its last handle to it */
  MPIT_RESOURCE_DESTROYED /* nothing uses it any more */
};

/* Returns the ID of the object whose MPI handle is at `handle_ptr`. A null, freed or unknown handle
 * returns MPIT_ERR_INVALIDRESOURCE. <mpit/mpi.h> has type-checked forms. */
MPIT_FUNCTION(Get_resource, const void *handle_ptr, int resource_type, MPIT_MPI_Resource *resource);

/* Both work for every ID ever issued, also after the object is destroyed. */
MPIT_FUNCTION(Resource_get_type, MPIT_MPI_Resource resource, int *resource_type);
MPIT_FUNCTION(Resource_get_state, MPIT_MPI_Resource resource, int *state);

typedef struct MPIT_Watch_s *MPIT_Watch;
#define MPIT_WATCH_NULL ((MPIT_Watch)0)

/* Callbacks may call MPIT, MPIT_Watch_free included. */
typedef void MPIT_Resource_callback(MPIT_MPI_Resource resource, int state, void *user_data);
typedef void MPIT_Finalize_callback(void *user_data);

/* Calls back when an object of this type changes state. LIVE goes to the oldest watch first, FREED
 * and DESTROYED to the newest. */
MPIT_FUNCTION(Resource_watch, int resource_type, MPIT_Resource_callback *callback, void *user_data,
              MPIT_Watch *watch);

/* Calls back inside MPI_Finalize, newest watch first, while MPI still works. */
MPIT_FUNCTION(Finalize_watch, MPIT_Finalize_callback *callback, void *user_data, MPIT_Watch *watch);

/* Stops a watch and sets MPIT_WATCH_NULL. Does not wait for a callback on another thread. */
MPIT_FUNCTION(Watch_free, MPIT_Watch *watch);

/* Control variables */

typedef int MPIT_Controlvar_attributes;
typedef struct MPIT_Controlvar_handle_s *MPIT_Controlvar_handle;
#define MPIT_CONTROLVAR_HANDLE_NULL ((MPIT_Controlvar_handle)0)

enum {
  MPIT_SCOPE_LOCAL,
  MPIT_SCOPE_READONLY,
  MPIT_SCOPE_GLOBAL /* all processes concerned must write, consistently */
};

/* Returns the number of control variables so far. */
MPIT_FUNCTION(Controlvar_get_num, int *num);

/* Describes a control variable, the same at every call. `bind` is a resource type. */
MPIT_FUNCTION(Controlvar_get_info, int index, char *name, int *name_len, int *verbosity,
              MPIT_Datatype *datatype, int *count, char *desc, int *desc_len, int *bind,
              MPIT_Controlvar_attributes *attributes);

/* Returns a MPIT_SCOPE_*. */
MPIT_FUNCTION(Controlvar_attr_get_scope, MPIT_Controlvar_attributes attributes, int *scope);

/* Finds a control variable by name, or returns MPIT_ERR_INVALIDNAME. */
MPIT_FUNCTION(Controlvar_get_index, const char *name, int *index);

/* Binds a variable to a live resource of its type. A variable of the process ignores `resource`. */
MPIT_FUNCTION(Controlvar_handle_allocate, int index, MPIT_MPI_Resource resource,
              MPIT_Controlvar_handle *handle);

/* Returns the number of elements that a read or write of this handle transfers. */
MPIT_FUNCTION(Controlvar_handle_get_count, MPIT_Controlvar_handle handle, int *count);

/* Frees a handle and sets MPIT_CONTROLVAR_HANDLE_NULL. */
MPIT_FUNCTION(Controlvar_handle_free, MPIT_Controlvar_handle *handle);

/* Returns the value, or MPIT_ERR_INVALIDVAR if its provider has retired or its object is
 * destroyed. */
MPIT_FUNCTION(Controlvar_read, MPIT_Controlvar_handle handle, void *buf);

/* Sets the value. Checks, in this order: a read-only scope (MPIT_ERR_SETNEVER), the value
 * (MPIT_ERR_INVALID), and the provider's setter (MPIT_ERR_SETNOTNOW or MPIT_ERR_SETNEVER). */
MPIT_FUNCTION(Controlvar_write, MPIT_Controlvar_handle handle, const void *buf);

/* Performance variables */

typedef int MPIT_Perfvar_attributes;
typedef struct MPIT_Perfvar_session_s *MPIT_Perfvar_session;
typedef struct MPIT_Perfvar_handle_s *MPIT_Perfvar_handle;
#define MPIT_PERFVAR_SESSION_NULL ((MPIT_Perfvar_session)0)
#define MPIT_PERFVAR_HANDLE_NULL ((MPIT_Perfvar_handle)0)

/* For start, stop and reset: every handle of the session to which the operation applies. */
#define MPIT_PERFVAR_ALL_HANDLES ((MPIT_Perfvar_handle)1)

enum {
  MPIT_PERFVAR_CLASS_GENERIC,                /* any current value */
  MPIT_PERFVAR_CLASS_STATE,                  /* one of an enumeration */
  MPIT_PERFVAR_CLASS_RESOURCE_LEVEL,         /* the current use of something */
  MPIT_PERFVAR_CLASS_RESOURCE_SIZE,          /* the size of something */
  MPIT_PERFVAR_CLASS_RESOURCE_PERCENTAGE,    /* 0.0 to 1.0 */
  MPIT_PERFVAR_CLASS_RESOURCE_HIGHWATERMARK, /* the highest level while started */
  MPIT_PERFVAR_CLASS_RESOURCE_LOWWATERMARK,  /* the lowest level while started */
  MPIT_PERFVAR_CLASS_EVENT_COUNTER,          /* occurrences while started */
  MPIT_PERFVAR_CLASS_EVENT_AGGREGATE,        /* summed amounts while started */
  MPIT_PERFVAR_CLASS_EVENT_TIMER             /* summed time; seconds if floating point */
};

/* Returns the number of performance variables so far. */
MPIT_FUNCTION(Perfvar_get_num, int *num);

/* Describes a performance variable, the same at every call. `bind` is a resource type. */
MPIT_FUNCTION(Perfvar_get_info, int index, char *name, int *name_len, int *verbosity, int *varclass,
              MPIT_Datatype *datatype, int *count, char *desc, int *desc_len, int *bind,
              MPIT_Perfvar_attributes *attributes);

/* A read-only variable cannot be written or reset. */
MPIT_FUNCTION(Perfvar_attr_get_readonly, MPIT_Perfvar_attributes attributes, int *readonly);

/* A continuous variable runs from allocation, and cannot be started or stopped. */
MPIT_FUNCTION(Perfvar_attr_get_continuous, MPIT_Perfvar_attributes attributes, int *continuous);

/* Finds a performance variable by name, or returns MPIT_ERR_INVALIDNAME. */
MPIT_FUNCTION(Perfvar_get_index, const char *name, int *index);

/* Calls back with the index of each performance variable published from now on, on the publishing
 * thread and before the publishing call returns, so that a tool misses no update. An index is
 * reported again when a reloaded plugin reuses it; only new handles see the new variable. */
typedef void MPIT_Perfvar_callback(int index, void *user_data);
MPIT_FUNCTION(Perfvar_watch, MPIT_Perfvar_callback *callback, void *user_data, MPIT_Watch *watch);

/* Creates a session: a set of handles that nothing outside it can affect. */
MPIT_FUNCTION(Perfvar_session_create, MPIT_Perfvar_session *session);

/* Frees a session with its handles, and sets MPIT_PERFVAR_SESSION_NULL. */
MPIT_FUNCTION(Perfvar_session_free, MPIT_Perfvar_session *session);

/* Binds a variable to a live resource of its type. A variable of the process ignores `resource`.
 * The handle is initially stopped, unless continuous, and keeps its final value when the object is
 * destroyed. */
MPIT_FUNCTION(Perfvar_handle_allocate, MPIT_Perfvar_session session, int index,
              MPIT_MPI_Resource resource, MPIT_Perfvar_handle *handle);

/* Returns the number of elements that a read or write of this handle transfers. */
MPIT_FUNCTION(Perfvar_handle_get_count, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle,
              int *count);

/* Frees a handle and sets MPIT_PERFVAR_HANDLE_NULL. */
MPIT_FUNCTION(Perfvar_handle_free, MPIT_Perfvar_session session, MPIT_Perfvar_handle *handle);

/* The next six are async-signal-safe, except for the MPI library's variables and those that their
 * provider reads through a callback. */

/* A handle's value does not change while it is stopped. Both calls are idempotent. */
MPIT_FUNCTION(Perfvar_start, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle);
MPIT_FUNCTION(Perfvar_stop, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle);

/* Returns this handle's value. */
MPIT_FUNCTION(Perfvar_read, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle, void *buf);

/* Sets this handle's value, and no other's. */
MPIT_FUNCTION(Perfvar_write, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle,
              const void *buf);

/* Sets a sum to 0, and a watermark to the current level. */
MPIT_FUNCTION(Perfvar_reset, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle);

/* Reads and resets at once, so that no update is lost or counted twice. A read-only variable
 * returns MPIT_ERR_NOWRITE, and still its value. */
MPIT_FUNCTION(Perfvar_readreset, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle,
              void *buf);

/* Events */

typedef struct MPIT_Event_listener_s *MPIT_Event_listener;
#define MPIT_EVENT_LISTENER_NULL ((MPIT_Event_listener)0)

/* One occurrence of an event. It is valid only during the callback, on the callback's thread. */
typedef struct MPIT_Event_instance_s *MPIT_Event_instance;

/* What the code that raises an event requires of callbacks, ascending; as MPI_T_cb_safety. With one
 * of the first two, it guarantees that no other thread raises an event concurrently. */
enum {
  MPIT_REQUIRE_NONE,
  MPIT_REQUIRE_MPI_RESTRICTED, /* the callback must not call MPI */
  MPIT_REQUIRE_THREAD_SAFE,
  MPIT_REQUIRE_ASYNC_SIGNAL_SAFE
};

/* Callbacks run on the thread that raises the event. They may call MPIT, and free their listener.
 */
typedef void MPIT_Event_callback(MPIT_Event_instance instance, void *user_data);
typedef void MPIT_Event_dropped_callback(int64_t count, int source, void *user_data);
typedef void MPIT_Event_free_callback(void *user_data);

/* Returns the number of event types so far. */
MPIT_FUNCTION(Event_get_num, int *num);

/* Describes an event type, the same at every call. `size` is the number of bytes that
 * MPIT_Event_copy writes, and `bind` is a resource type. */
MPIT_FUNCTION(Event_get_info, int index, char *name, int *name_len, int *verbosity,
              int *num_elements, int *size, char *desc, int *desc_len, int *bind);

/* Finds an event type by name, or returns MPIT_ERR_INVALIDNAME. */
MPIT_FUNCTION(Event_get_index, const char *name, int *index);

/* Describes one element of an event type. Elements are laid out as the members of a C struct. */
MPIT_FUNCTION(Event_element_get_info, int index, int element, char *name, int *name_len,
              MPIT_Datatype *datatype, int *offset);

/* Finds an element by name, or returns MPIT_ERR_INVALIDNAME. */
MPIT_FUNCTION(Event_element_get_index, int index, const char *name, int *element);

/* Calls back for each event of this type at a live resource; an event type of the process ignores
 * `resource`. `safety` is the strictest MPIT_REQUIRE_* that the callback meets. An event that
 * requires more is dropped. */
MPIT_FUNCTION(Event_listen, int index, MPIT_MPI_Resource resource, int safety,
              MPIT_Event_callback *callback, void *user_data, MPIT_Event_listener *listener);

/* Reports events dropped from now on to `callback`, with the listener's `user_data`: before the
 * next event that is delivered, or when the listener is freed. A null callback stops the reports.
 */
MPIT_FUNCTION(Event_listener_set_dropped_callback, MPIT_Event_listener listener,
              MPIT_Event_dropped_callback *callback);

/* Stops a listener and sets MPIT_EVENT_LISTENER_NULL. `callback`, which may be null, runs once no
 * other callback of the listener is running: inside this call, or when the last one returns. */
MPIT_FUNCTION(Event_listener_free, MPIT_Event_listener *listener,
              MPIT_Event_free_callback *callback, void *user_data);

/* The next four are async-signal-safe. */

/* Copy one element, or all of them, to `buf`. */
MPIT_FUNCTION(Event_read, MPIT_Event_instance instance, int element, void *buf);
MPIT_FUNCTION(Event_copy, MPIT_Event_instance instance, void *buf);

/* Return when the event occurred, in ticks of its source, and the index of that source. */
MPIT_FUNCTION(Event_get_timestamp, MPIT_Event_instance instance, int64_t *timestamp);
MPIT_FUNCTION(Event_get_source, MPIT_Event_instance instance, int *source);

/* Returns the number of event sources so far. Each has a clock; 0 and 1 are mpit's, and share one.
 */
MPIT_FUNCTION(Source_get_num, int *num);

/* Describes a source. If it is `ordered`, the timestamps of successive callbacks never decrease.
 * Its clock wraps around after `max_ticks`. */
MPIT_FUNCTION(Source_get_info, int source, char *name, int *name_len, char *desc, int *desc_len,
              int *ordered, int64_t *ticks_per_second, int64_t *max_ticks);

/* Reads a source's clock, or returns MPIT_ERR_INVALIDVAR if it cannot be read. */
MPIT_FUNCTION(Source_get_timestamp, int source, int64_t *timestamp);

/* Categories */

enum { MPIT_KIND_CONTROLVAR, MPIT_KIND_PERFVAR, MPIT_KIND_CATEGORY, MPIT_KIND_EVENT };

/* Returns the number of categories so far. */
MPIT_FUNCTION(Category_get_num, int *num);

/* Describes a category. Its numbers of members may grow. */
MPIT_FUNCTION(Category_get_info, int index, char *name, int *name_len, char *desc, int *desc_len,
              int *num_controlvars, int *num_perfvars, int *num_categories);

/* Finds a category by name, or returns MPIT_ERR_INVALIDNAME. */
MPIT_FUNCTION(Category_get_index, const char *name, int *index);

/* Each writes the indices of at most `len` members, and leaves the other entries as they were. */
MPIT_FUNCTION(Category_get_controlvars, int cat_index, int len, int indices[]);
MPIT_FUNCTION(Category_get_perfvars, int cat_index, int len, int indices[]);
MPIT_FUNCTION(Category_get_categories, int cat_index, int len, int indices[]);
MPIT_FUNCTION(Category_get_events, int cat_index, int len, int indices[]);

/* Returns the number of a category's event types. */
MPIT_FUNCTION(Category_get_num_events, int cat_index, int *num);

/* Writes at most `len` of the members that MPIT_Category_get_info counts, each with its
 * MPIT_KIND_*. Event types are not among them. */
MPIT_FUNCTION(Category_get_contents, int cat_index, int len, int kinds[], int indices[]);

#undef MPIT_FUNCTION

#ifdef __cplusplus
}
#endif

#endif
