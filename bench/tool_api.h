/* The calls that tool.c times, through MPIT_* with -DTHROUGH_MPIT and else through MPI_T_*. */
#ifndef TOOL_API_H
#define TOOL_API_H

#include <mpi.h>

enum { NAME_SIZE = 256, DESCRIPTION_SIZE = 1024 };

typedef struct {
  char name[NAME_SIZE];
  int is_suitable; /* an int of the process; or a sum, of the process or a communicator, that can
                      stop */
} Variable;

#ifdef THROUGH_MPIT

#include <mpit.h>

typedef MPIT_Controlvar_handle CvarHandle;
typedef MPIT_Perfvar_session Session;
typedef MPIT_Perfvar_handle PvarHandle;

#define CVAR(function) MPIT_Controlvar_##function
#define PVAR(function) MPIT_Perfvar_##function
#define ALL_HANDLES MPIT_PERFVAR_ALL_HANDLES

static inline int tool_init(void) { return MPIT_Init(); }

static inline int describe_cvar(int index, Variable *variable) {
  char description[DESCRIPTION_SIZE];
  int name_size = NAME_SIZE, description_size = DESCRIPTION_SIZE, verbosity, count, bind;
  MPIT_Datatype type;
  MPIT_Controlvar_attributes attributes;
  const int error = CVAR(get_info)(index, variable->name, &name_size, &verbosity, &type, &count,
                                   description, &description_size, &bind, &attributes);
  variable->is_suitable =
      !error && (type == MPIT_INT || type == MPIT_LOGICAL) && bind == MPIT_BIND_GLOBAL;
  return error;
}

static inline int describe_pvar(int index, Variable *variable) {
  int name_size = NAME_SIZE, kind, bind;
  const int error = PVAR(get_info)(index, variable->name, &name_size, NULL, &kind, NULL, NULL, NULL,
                                   NULL, &bind, NULL);
  variable->is_suitable =
      !error && kind == MPIT_PERFVAR_CLASS_EVENT_COUNTER && bind == MPIT_BIND_GLOBAL;
  return error;
}

static inline int cvar_alloc(int index, CvarHandle *handle) {
  return CVAR(handle_allocate)(index, MPIT_MPI_RESOURCE_NULL, handle);
}

static inline int pvar_alloc(Session session, int index, PvarHandle *handle) {
  return PVAR(handle_allocate)(session, index, MPIT_MPI_RESOURCE_NULL, handle);
}

#else

typedef MPI_T_cvar_handle CvarHandle;
typedef MPI_T_pvar_session Session;
typedef MPI_T_pvar_handle PvarHandle;

#define CVAR(function) MPI_T_cvar_##function
#define PVAR(function) MPI_T_pvar_##function
#define ALL_HANDLES MPI_T_PVAR_ALL_HANDLES

static inline int tool_init(void) {
  int provided;
  return MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided);
}

static inline int describe_cvar(int index, Variable *variable) {
  char description[DESCRIPTION_SIZE];
  int name_size = NAME_SIZE, description_size = DESCRIPTION_SIZE, verbosity, bind, scope;
  MPI_Datatype type;
  MPI_T_enum items;
  const int error = CVAR(get_info)(index, variable->name, &name_size, &verbosity, &type, &items,
                                   description, &description_size, &bind, &scope);
  variable->is_suitable = !error && type == MPI_INT && bind == MPI_T_BIND_NO_OBJECT;
  return error;
}

static inline int describe_pvar(int index, Variable *variable) {
  int name_size = NAME_SIZE, no_description = 0, verbosity, kind, bind, readonly, continuous,
      atomic;
  MPI_Datatype type;
  MPI_T_enum items;
  const int error =
      PVAR(get_info)(index, variable->name, &name_size, &verbosity, &kind, &type, &items, NULL,
                     &no_description, &bind, &readonly, &continuous, &atomic);
  variable->is_suitable =
      !error && !continuous &&
      (kind == MPI_T_PVAR_CLASS_COUNTER || kind == MPI_T_PVAR_CLASS_AGGREGATE) &&
      (bind == MPI_T_BIND_NO_OBJECT || bind == MPI_T_BIND_MPI_COMM);
  return error;
}

static inline int cvar_alloc(int index, CvarHandle *handle) {
  int count;
  return CVAR(handle_alloc)(index, NULL, handle, &count);
}

static inline int pvar_alloc(Session session, int index, PvarHandle *handle) {
  int count;
  MPI_Comm world = MPI_COMM_WORLD;
  return PVAR(handle_alloc)(session, index, &world, handle, &count);
}

#endif
#endif
