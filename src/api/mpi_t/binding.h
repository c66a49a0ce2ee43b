/* Shared by the MPI_T_* sources. They only translate between the types and constants of the mpi.h
 * that they are compiled against and those of <mpit/backend.h>. */
#ifndef MPIT_BINDING_H
#define MPIT_BINDING_H

#include <mpit/backend.h>
#include <mpit/mpi.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Begins the definition of PMPI_T_name, and makes MPI_T_name an alias that a tool can replace. An
 * MPI library that keeps its own bindings defines MPIT_T_HIDDEN_FUNCTIONS, and calls the hidden
 * mpit_MPI_T_name from them. */
#ifdef MPIT_T_HIDDEN_FUNCTIONS
#define MPIT_T_DEFINE(name, ...) \
  __attribute__((visibility("hidden"))) int mpit_MPI_T_##name(__VA_ARGS__)
#else
#define MPIT_T_DEFINE(name, ...)                                                         \
  __attribute__((weak, alias("PMPI_T_" #name), visibility("default"))) int MPI_T_##name( \
      __VA_ARGS__);                                                                      \
  __attribute__((visibility("default"))) int PMPI_T_##name(__VA_ARGS__)
#endif

#pragma GCC visibility push(hidden)

/* The standard's constants, indexed by mpit's. */
extern const int mpit_t_codes[MPIT_ERR_COUNT];
extern const int mpit_t_verbosities[MPIT_VERBOSITY_MPIDEV_VERBOSE + 1];
extern const int mpit_t_bindings[MPIT_MPI_RESOURCE_TYPE_COUNT];
extern const int mpit_t_scopes[MPIT_SCOPE_ALL_EQ + 1];
extern const int mpit_t_classes[MPIT_PERFVAR_CLASS_EVENT_TIMER + 1];
extern const int mpit_t_safeties[MPIT_REQUIRE_ASYNC_SIGNAL_SAFE + 1];

/* Returns mpit's constant for one of the standard's, or -1. */
int mpit_t_find(const int *table, int size, int constant);
#define MPIT_T_FIND(table, constant) \
  mpit_t_find(table, (int)(sizeof(table) / sizeof((table)[0])), (int)(constant))

/* Returns an MPIT_* code: whether `info` is MPI_INFO_NULL or a valid info object. */
int mpit_t_check_info(MPI_Info info);

/* Stores a new, empty info object at `info`, unless that is null. Returns an MPIT_* code. */
int mpit_t_create_info(MPI_Info *info);

/* Runs `use`, which calls MPI on `info` or, if that is MPI_INFO_NULL, on a new info object. The
 * layer defines its own, so that these calls are not counted and cannot abort the job. It returns
 * MPIT_ERR_CANTINIT while the MPI library cannot create info objects. */
#ifdef MPIT_LAYER
int mpit_t_use_info(MPI_Info info, int (*use)(MPI_Info info, void *context), void *context);
#else
#define mpit_t_use_info(info, use, context) use(info, context)
#endif

#pragma GCC visibility pop

/* Not a table: in an adapter, the predefined handles are not constant expressions. */
static inline MPI_Datatype mpit_t_get_datatype(MPIT_Datatype datatype) {
  switch (datatype) {
    case MPIT_INT:
      return MPI_INT;
    case MPIT_LONG_LONG:
      return MPI_COUNT;
    case MPIT_CHAR:
      return MPI_CHAR;
    case MPIT_DOUBLE:
      return MPI_DOUBLE;
    case MPIT_UNSIGNED:
      return MPI_UNSIGNED;
    case MPIT_UNSIGNED_LONG:
      return MPI_UNSIGNED_LONG;
    default:
      return MPI_UNSIGNED_LONG_LONG;
  }
}

/* The standard's code for an invalid argument. MPI_T_ERR_NOT_INITIALIZED takes precedence. */
static inline int get_argument_error(int code) {
  const int state = mpit_backend_check_initialized();
  return mpit_t_codes[state ? state : code];
}

/* The standard lets a tool leave `length` uninitialised when `buffer` is null. */
static inline int is_invalid_length(const void *buffer, const int *length) {
  return buffer && length && *length < 0;
}

/* Returns a string as MPICH and Open MPI do: after truncation, `length` becomes the number of
 * characters written + 1. The caller has rejected a negative length. */
static inline void copy_string(mpit_string string, char *buffer, int *length) {
  if (!length) return;
  if (buffer && *length > 0) {
    if (string.length >= *length) string.length = *length - 1;
    memcpy(buffer, string.data, (size_t)string.length);
    buffer[string.length] = '\0';
  }
  *length = string.length + 1;
}

/* The standard's handles are pointers or integers, and hold the core's IDs. */
#define TO_CORE(handle) ((uint64_t)(uintptr_t)(handle))
#define FROM_CORE(Type, handle) ((Type)(uintptr_t)(handle))

static inline MPI_T_enum to_enum_handle(MPIT_Datatype enumeration) {
  return enumeration ? FROM_CORE(MPI_T_enum, enumeration) : MPI_T_ENUM_NULL;
}

/* Stores an optional output. */
#define STORE_OUTPUT(output, value) \
  do {                              \
    if (output) *(output) = value;  \
  } while (0)

#ifdef __cplusplus
}
#endif

#endif
