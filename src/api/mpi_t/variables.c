#include <limits.h>

#include "binding.h"

/* Enumerations */

static MPIT_Datatype to_core_enumeration(MPI_T_enum handle) {
  return TO_CORE(handle) <= INT_MAX ? (MPIT_Datatype)TO_CORE(handle) : MPIT_DATATYPE_NULL;
}

MPIT_T_DEFINE(enum_get_info, MPI_T_enum enumtype, int *num, char *name, int *name_len) {
  int items;
  mpit_string text;
  const int code = mpit_backend_get_enum(to_core_enumeration(enumtype), &items, &text);
  if (code) return mpit_t_codes[code];
  if (is_invalid_length(name, name_len)) return MPI_T_ERR_INVALID;
  STORE_OUTPUT(num, items);
  copy_string(text, name, name_len);
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(enum_get_item, MPI_T_enum enumtype, int index, int *value, char *name,
              int *name_len) {
  int number;
  mpit_string text;
  const int code = mpit_backend_get_enum_item(to_core_enumeration(enumtype), index, &number, &text);
  if (code) return mpit_t_codes[code];
  if (is_invalid_length(name, name_len)) return MPI_T_ERR_INVALID;
  STORE_OUTPUT(value, number);
  copy_string(text, name, name_len);
  return MPI_SUCCESS;
}

/* Stores the outputs that control and performance variables share. */
static inline int describe_variable(const mpit_backend_variable *info, char *name, int *name_len,
                                    int *verbosity, MPI_Datatype *datatype, MPI_T_enum *enumtype,
                                    char *desc, int *desc_len, int *bind) {
  if (is_invalid_length(name, name_len) || is_invalid_length(desc, desc_len))
    return MPIT_ERR_INVALID;
  STORE_OUTPUT(verbosity, mpit_t_verbosities[info->verbosity]);
  STORE_OUTPUT(datatype, mpit_t_get_datatype(info->datatype));
  STORE_OUTPUT(enumtype, to_enum_handle(info->enumeration));
  STORE_OUTPUT(bind, mpit_t_bindings[info->bind]);
  copy_string(info->name, name, name_len);
  copy_string(info->description, desc, desc_len);
  return MPIT_SUCCESS;
}

/* Control variables */

MPIT_T_DEFINE(cvar_get_num, int *num) {
  return mpit_t_codes[mpit_backend_get_num(MPIT_KIND_CONTROLVAR, num)];
}

MPIT_T_DEFINE(cvar_get_info, int index, char *name, int *name_len, int *verbosity,
              MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind,
              int *scope) {
  mpit_backend_variable info;
  int code = mpit_backend_get_variable(MPIT_KIND_CONTROLVAR, index, &info);
  if (!code)
    code = describe_variable(&info, name, name_len, verbosity, datatype, enumtype, desc, desc_len,
                             bind);
  if (code) return mpit_t_codes[code];
  STORE_OUTPUT(scope, mpit_t_scopes[info.scope]);
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(cvar_get_index, const char *name, int *index) {
  return mpit_t_codes[mpit_backend_get_index(MPIT_KIND_CONTROLVAR, name, 0, index)];
}

MPIT_T_DEFINE(cvar_handle_alloc, int index, void *obj_handle, MPI_T_cvar_handle *handle,
              int *count) {
  return mpit_backend_cvar_alloc(index, obj_handle, handle, count, mpit_t_codes);
}

MPIT_T_DEFINE(cvar_handle_free, MPI_T_cvar_handle *handle) {
  return mpit_backend_cvar_free(handle, TO_CORE(MPI_T_CVAR_HANDLE_NULL), mpit_t_codes);
}

MPIT_T_DEFINE(cvar_read, MPI_T_cvar_handle handle, void *buf) {
  return mpit_backend_cvar_read(TO_CORE(handle), buf, mpit_t_codes);
}

MPIT_T_DEFINE(cvar_write, MPI_T_cvar_handle handle, const void *buf) {
  return mpit_backend_cvar_write(TO_CORE(handle), buf, mpit_t_codes);
}

/* Performance variables */

MPIT_T_DEFINE(pvar_get_num, int *num) {
  return mpit_t_codes[mpit_backend_get_num(MPIT_KIND_PERFVAR, num)];
}

MPIT_T_DEFINE(pvar_get_info, int index, char *name, int *name_len, int *verbosity, int *var_class,
              MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind,
              int *readonly, int *continuous, int *atomic) {
  mpit_backend_variable info;
  int code = mpit_backend_get_variable(MPIT_KIND_PERFVAR, index, &info);
  if (!code)
    code = describe_variable(&info, name, name_len, verbosity, datatype, enumtype, desc, desc_len,
                             bind);
  if (code) return mpit_t_codes[code];
  STORE_OUTPUT(var_class, mpit_t_classes[info.varclass]);
  STORE_OUTPUT(readonly, info.readonly);
  STORE_OUTPUT(continuous, info.continuous);
  STORE_OUTPUT(atomic, info.atomic);
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(pvar_get_index, const char *name, int var_class, int *index) {
  const int varclass = MPIT_T_FIND(mpit_t_classes, var_class);
  if (varclass < 0) return get_argument_error(MPIT_ERR_INVALIDNAME);
  return mpit_t_codes[mpit_backend_get_index(MPIT_KIND_PERFVAR, name, varclass, index)];
}

MPIT_T_DEFINE(pvar_session_create, MPI_T_pvar_session *session) {
  return mpit_backend_session_create(session, mpit_t_codes);
}

MPIT_T_DEFINE(pvar_session_free, MPI_T_pvar_session *session) {
  return mpit_backend_session_free(session, TO_CORE(MPI_T_PVAR_SESSION_NULL), mpit_t_codes);
}

MPIT_T_DEFINE(pvar_handle_alloc, MPI_T_pvar_session session, int index, void *obj_handle,
              MPI_T_pvar_handle *handle, int *count) {
  return mpit_backend_pvar_alloc(TO_CORE(session), index, obj_handle, handle, count, mpit_t_codes);
}

MPIT_T_DEFINE(pvar_handle_free, MPI_T_pvar_session session, MPI_T_pvar_handle *handle) {
  return mpit_backend_pvar_free(TO_CORE(session), handle, TO_CORE(MPI_T_PVAR_HANDLE_NULL),
                                mpit_t_codes);
}

/* Only MPI_T_PVAR_ALL_HANDLES may convert to MPIT_BACKEND_ALL_HANDLES. */
static inline uint64_t to_core_handle(MPI_T_pvar_handle handle) {
  if (handle == MPI_T_PVAR_ALL_HANDLES) return MPIT_BACKEND_ALL_HANDLES;
  return TO_CORE(handle) == MPIT_BACKEND_ALL_HANDLES ? 0 : TO_CORE(handle);
}

MPIT_T_DEFINE(pvar_start, MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return mpit_backend_pvar_start(TO_CORE(session), to_core_handle(handle), mpit_t_codes);
}

MPIT_T_DEFINE(pvar_stop, MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return mpit_backend_pvar_stop(TO_CORE(session), to_core_handle(handle), mpit_t_codes);
}

MPIT_T_DEFINE(pvar_reset, MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return mpit_backend_pvar_reset(TO_CORE(session), to_core_handle(handle), mpit_t_codes);
}

MPIT_T_DEFINE(pvar_read, MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf) {
  return mpit_backend_pvar_read(TO_CORE(session), TO_CORE(handle), buf, mpit_t_codes);
}

MPIT_T_DEFINE(pvar_write, MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf) {
  return mpit_backend_pvar_write(TO_CORE(session), TO_CORE(handle), buf, mpit_t_codes);
}

MPIT_T_DEFINE(pvar_readreset, MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf) {
  return mpit_backend_pvar_readreset(TO_CORE(session), TO_CORE(handle), buf, mpit_t_codes);
}
