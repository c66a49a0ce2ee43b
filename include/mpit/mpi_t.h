/* All declarations of the standard's MPI_T, for an MPI library that embeds mpit and has none of its
 * own. Its mpi.h includes this after MPI_Datatype, MPI_Info, MPI_Aint, MPI_Count and
 * MPI_ERR_LASTCODE, and leaves the 20 codes below MPI_ERR_LASTCODE free. The MPI standard returns
 * each function's contract. */
#ifndef MPIT_MPI_T_H
#define MPIT_MPI_T_H

typedef struct mpit_t_enum *MPI_T_enum;
typedef struct mpit_t_cvar_handle *MPI_T_cvar_handle;
typedef struct mpit_t_pvar_handle *MPI_T_pvar_handle;
typedef struct mpit_t_pvar_session *MPI_T_pvar_session;

#define MPI_T_ENUM_NULL ((MPI_T_enum)0)
#define MPI_T_CVAR_HANDLE_NULL ((MPI_T_cvar_handle)0)
#define MPI_T_PVAR_HANDLE_NULL ((MPI_T_pvar_handle)0)
#define MPI_T_PVAR_ALL_HANDLES ((MPI_T_pvar_handle)1)
#define MPI_T_PVAR_SESSION_NULL ((MPI_T_pvar_session)0)

enum {
  MPI_T_ERR_MEMORY = MPI_ERR_LASTCODE - 20,
  MPI_T_ERR_NOT_INITIALIZED,
  MPI_T_ERR_CANNOT_INIT,
  MPI_T_ERR_INVALID,
  MPI_T_ERR_INVALID_INDEX,
  MPI_T_ERR_INVALID_ITEM,
  MPI_T_ERR_INVALID_NAME,
  MPI_T_ERR_INVALID_HANDLE,
  MPI_T_ERR_INVALID_SESSION,
  MPI_T_ERR_OUT_OF_HANDLES,
  MPI_T_ERR_OUT_OF_SESSIONS,
  MPI_T_ERR_CVAR_SET_NOT_NOW,
  MPI_T_ERR_CVAR_SET_NEVER,
  MPI_T_ERR_PVAR_NO_STARTSTOP,
  MPI_T_ERR_PVAR_NO_WRITE,
  MPI_T_ERR_PVAR_NO_ATOMIC
};

enum {
  MPI_T_VERBOSITY_USER_BASIC,
  MPI_T_VERBOSITY_USER_DETAIL,
  MPI_T_VERBOSITY_USER_ALL,
  MPI_T_VERBOSITY_TUNER_BASIC,
  MPI_T_VERBOSITY_TUNER_DETAIL,
  MPI_T_VERBOSITY_TUNER_ALL,
  MPI_T_VERBOSITY_MPIDEV_BASIC,
  MPI_T_VERBOSITY_MPIDEV_DETAIL,
  MPI_T_VERBOSITY_MPIDEV_ALL
};

enum {
  MPI_T_BIND_NO_OBJECT,
  MPI_T_BIND_MPI_COMM,
  MPI_T_BIND_MPI_DATATYPE,
  MPI_T_BIND_MPI_ERRHANDLER,
  MPI_T_BIND_MPI_FILE,
  MPI_T_BIND_MPI_GROUP,
  MPI_T_BIND_MPI_OP,
  MPI_T_BIND_MPI_REQUEST,
  MPI_T_BIND_MPI_WIN,
  MPI_T_BIND_MPI_MESSAGE,
  MPI_T_BIND_MPI_INFO,
  MPI_T_BIND_MPI_SESSION
};

enum {
  MPI_T_SCOPE_CONSTANT,
  MPI_T_SCOPE_READONLY,
  MPI_T_SCOPE_LOCAL,
  MPI_T_SCOPE_GROUP,
  MPI_T_SCOPE_GROUP_EQ,
  MPI_T_SCOPE_ALL,
  MPI_T_SCOPE_ALL_EQ
};

enum {
  MPI_T_PVAR_CLASS_STATE,
  MPI_T_PVAR_CLASS_LEVEL,
  MPI_T_PVAR_CLASS_SIZE,
  MPI_T_PVAR_CLASS_PERCENTAGE,
  MPI_T_PVAR_CLASS_HIGHWATERMARK,
  MPI_T_PVAR_CLASS_LOWWATERMARK,
  MPI_T_PVAR_CLASS_COUNTER,
  MPI_T_PVAR_CLASS_AGGREGATE,
  MPI_T_PVAR_CLASS_TIMER,
  MPI_T_PVAR_CLASS_GENERIC
};

#include <mpit/mpi_t_events.h>

#ifdef __cplusplus
extern "C" {
#endif

MPIT_T_DECLARE(init_thread, int required, int *provided);
MPIT_T_DECLARE(finalize, void);

MPIT_T_DECLARE(enum_get_info, MPI_T_enum enumtype, int *num, char *name, int *name_len);
MPIT_T_DECLARE(enum_get_item, MPI_T_enum enumtype, int index, int *value, char *name,
               int *name_len);

MPIT_T_DECLARE(cvar_get_num, int *num);
MPIT_T_DECLARE(cvar_get_info, int index, char *name, int *name_len, int *verbosity,
               MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind,
               int *scope);
MPIT_T_DECLARE(cvar_get_index, const char *name, int *index);
MPIT_T_DECLARE(cvar_handle_alloc, int index, void *obj_handle, MPI_T_cvar_handle *handle,
               int *count);
MPIT_T_DECLARE(cvar_handle_free, MPI_T_cvar_handle *handle);
MPIT_T_DECLARE(cvar_read, MPI_T_cvar_handle handle, void *buf);
MPIT_T_DECLARE(cvar_write, MPI_T_cvar_handle handle, const void *buf);

MPIT_T_DECLARE(pvar_get_num, int *num);
MPIT_T_DECLARE(pvar_get_info, int index, char *name, int *name_len, int *verbosity, int *var_class,
               MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind,
               int *readonly, int *continuous, int *atomic);
MPIT_T_DECLARE(pvar_get_index, const char *name, int var_class, int *index);
MPIT_T_DECLARE(pvar_session_create, MPI_T_pvar_session *session);
MPIT_T_DECLARE(pvar_session_free, MPI_T_pvar_session *session);
MPIT_T_DECLARE(pvar_handle_alloc, MPI_T_pvar_session session, int index, void *obj_handle,
               MPI_T_pvar_handle *handle, int *count);
MPIT_T_DECLARE(pvar_handle_free, MPI_T_pvar_session session, MPI_T_pvar_handle *handle);
MPIT_T_DECLARE(pvar_start, MPI_T_pvar_session session, MPI_T_pvar_handle handle);
MPIT_T_DECLARE(pvar_stop, MPI_T_pvar_session session, MPI_T_pvar_handle handle);
MPIT_T_DECLARE(pvar_read, MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf);
MPIT_T_DECLARE(pvar_write, MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf);
MPIT_T_DECLARE(pvar_reset, MPI_T_pvar_session session, MPI_T_pvar_handle handle);
MPIT_T_DECLARE(pvar_readreset, MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf);

MPIT_T_DECLARE(category_get_num, int *num);
MPIT_T_DECLARE(category_get_info, int index, char *name, int *name_len, char *desc, int *desc_len,
               int *num_cvars, int *num_pvars, int *num_categories);
MPIT_T_DECLARE(category_get_index, const char *name, int *index);
MPIT_T_DECLARE(category_get_cvars, int index, int len, int indices[]);
MPIT_T_DECLARE(category_get_pvars, int index, int len, int indices[]);
MPIT_T_DECLARE(category_get_categories, int index, int len, int indices[]);
MPIT_T_DECLARE(category_changed, int *update_number);

#ifdef __cplusplus
}
#endif

#endif
