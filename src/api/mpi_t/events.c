#include "binding.h"

/* Sources */

MPIT_T_DEFINE(source_get_num, int *num) { return mpit_t_codes[mpit_backend_get_source_num(num)]; }

MPIT_T_DEFINE(source_get_info, int index, char *name, int *name_len, char *desc, int *desc_len,
              MPI_T_source_order *ordering, MPI_Count *ticks_per_second, MPI_Count *max_ticks,
              MPI_Info *info) {
  mpit_backend_source source;
  int code = mpit_backend_get_source(index, &source);
  if (code) return mpit_t_codes[code];
  if (is_invalid_length(name, name_len) || is_invalid_length(desc, desc_len))
    return MPI_T_ERR_INVALID;
  code = mpit_t_create_info(info);
  if (code) return mpit_t_codes[code];
  copy_string(source.name, name, name_len);
  copy_string(source.description, desc, desc_len);
  STORE_OUTPUT(ordering, source.ordered ? MPI_T_SOURCE_ORDERED : MPI_T_SOURCE_UNORDERED);
  STORE_OUTPUT(ticks_per_second, source.ticks_per_second);
  STORE_OUTPUT(max_ticks, source.max_ticks);
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(source_get_timestamp, int index, MPI_Count *timestamp) {
  if (!timestamp) return get_argument_error(MPIT_ERR_INVALID);
  int64_t now;
  const int code = mpit_backend_get_source_timestamp(index, &now);
  if (!code) *timestamp = now;
  return code == MPIT_ERR_INVALIDVAR ? MPI_T_ERR_NOT_SUPPORTED : mpit_t_codes[code];
}

/* Types of event */

MPIT_T_DEFINE(event_get_num, int *num) {
  return mpit_t_codes[mpit_backend_get_num(MPIT_KIND_EVENT, num)];
}

MPIT_T_DEFINE(event_get_info, int index, char *name, int *name_len, int *verbosity,
              MPI_Datatype datatypes[], MPI_Aint displacements[], int *num_elements,
              MPI_T_enum *enumtype, MPI_Info *info, char *desc, int *desc_len, int *bind) {
  mpit_backend_event event;
  int code = mpit_backend_get_event(index, &event);
  if (code) return mpit_t_codes[code];
  if (is_invalid_length(name, name_len) || is_invalid_length(desc, desc_len) ||
      is_invalid_length(datatypes, num_elements) || is_invalid_length(displacements, num_elements))
    return MPI_T_ERR_INVALID;
  code = mpit_t_create_info(info);
  if (code) return mpit_t_codes[code];
  const int capacity = num_elements && (datatypes || displacements) ? *num_elements : 0;
  for (int i = 0; i < capacity && i < event.element_count; i++) {
    MPIT_Datatype datatype = MPIT_DATATYPE_NULL;
    int offset = 0;
    mpit_backend_get_event_element(index, i, &datatype, &offset);
    if (datatypes) datatypes[i] = mpit_t_get_datatype(datatype);
    if (displacements) displacements[i] = offset;
  }
  STORE_OUTPUT(num_elements, event.element_count);
  STORE_OUTPUT(verbosity, mpit_t_verbosities[event.verbosity]);
  STORE_OUTPUT(enumtype, to_enum_handle(event.element_names));
  STORE_OUTPUT(bind, mpit_t_bindings[event.bind]);
  copy_string(event.name, name, name_len);
  copy_string(event.description, desc, desc_len);
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(event_get_index, const char *name, int *index) {
  return mpit_t_codes[mpit_backend_get_index(MPIT_KIND_EVENT, name, 0, index)];
}

/* Invoking a tool's callbacks */

#define REGISTRATION(handle) FROM_CORE(MPI_T_event_registration, handle)
#define SAFETY(level) ((MPI_T_cb_safety)mpit_t_safeties[level])

static void call_event(mpit_backend_callback callback, uint64_t instance, uint64_t registration,
                       int safety, void *user_data) {
  ((MPI_T_event_cb_function *)callback)(FROM_CORE(MPI_T_event_instance, instance),
                                        REGISTRATION(registration), SAFETY(safety), user_data);
}

static void call_dropped(mpit_backend_callback callback, int64_t count, uint64_t registration,
                         int source, int safety, void *user_data) {
  ((MPI_T_event_dropped_cb_function *)callback)(count, REGISTRATION(registration), source,
                                                SAFETY(safety), user_data);
}

static void call_freed(mpit_backend_callback callback, uint64_t registration, int safety,
                       void *user_data) {
  ((MPI_T_event_free_cb_function *)callback)(REGISTRATION(registration), SAFETY(safety), user_data);
}

static const mpit_backend_invokers invokers = {call_event, call_dropped, call_freed};

/* Registrations */

MPIT_T_DEFINE(event_handle_alloc, int index, void *obj_handle, MPI_Info info,
              MPI_T_event_registration *registration) {
  if (!registration) return get_argument_error(MPIT_ERR_INVALID);
  uint64_t id;
  int code = mpit_t_check_info(info);
  if (!code) code = mpit_backend_event_alloc(index, obj_handle, &invokers, &id);
  if (!code) *registration = REGISTRATION(id);
  return mpit_t_codes[code];
}

MPIT_T_DEFINE(event_register_callback, MPI_T_event_registration registration,
              MPI_T_cb_safety safety, MPI_Info info, void *user_data,
              MPI_T_event_cb_function *callback) {
  int code = mpit_t_check_info(info);
  if (!code)
    code = mpit_backend_event_register_callback(TO_CORE(registration),
                                                MPIT_T_FIND(mpit_t_safeties, safety),
                                                (mpit_backend_callback)callback, user_data);
  return mpit_t_codes[code];
}

MPIT_T_DEFINE(event_set_dropped_handler, MPI_T_event_registration registration,
              MPI_T_event_dropped_cb_function *handler) {
  return mpit_t_codes[mpit_backend_event_set_dropped_handler(TO_CORE(registration),
                                                             (mpit_backend_callback)handler)];
}

MPIT_T_DEFINE(event_handle_free, MPI_T_event_registration registration, void *user_data,
              MPI_T_event_free_cb_function *callback) {
  return mpit_t_codes[mpit_backend_event_free(TO_CORE(registration),
                                              (mpit_backend_callback)callback, user_data)];
}

/* Hints. mpit uses none, and the standard returns only those that are used. */

static int check_callback(MPI_T_event_registration registration, MPI_T_cb_safety safety) {
  const int code = mpit_backend_check_registration(TO_CORE(registration));
  return code || MPIT_T_FIND(mpit_t_safeties, safety) >= 0 ? code : MPIT_ERR_INVALID;
}

static int set_info(MPI_T_event_registration registration, MPI_T_cb_safety safety, MPI_Info info) {
  const int code = check_callback(registration, safety);
  return mpit_t_codes[code ? code : mpit_t_check_info(info)];
}

static int get_info(MPI_T_event_registration registration, MPI_T_cb_safety safety, MPI_Info *info) {
  int code = check_callback(registration, safety);
  if (!code) code = info ? mpit_t_create_info(info) : MPIT_ERR_INVALID;
  return mpit_t_codes[code];
}

MPIT_T_DEFINE(event_handle_set_info, MPI_T_event_registration registration, MPI_Info info) {
  return set_info(registration, MPI_T_CB_REQUIRE_NONE, info);
}

MPIT_T_DEFINE(event_handle_get_info, MPI_T_event_registration registration, MPI_Info *info) {
  return get_info(registration, MPI_T_CB_REQUIRE_NONE, info);
}

MPIT_T_DEFINE(event_callback_set_info, MPI_T_event_registration registration,
              MPI_T_cb_safety safety, MPI_Info info) {
  return set_info(registration, safety, info);
}

MPIT_T_DEFINE(event_callback_get_info, MPI_T_event_registration registration,
              MPI_T_cb_safety safety, MPI_Info *info) {
  return get_info(registration, safety, info);
}

/* Instances */

MPIT_T_DEFINE(event_read, MPI_T_event_instance instance, int element_index, void *buffer) {
  return mpit_t_codes[mpit_backend_event_read(TO_CORE(instance), element_index, buffer)];
}

MPIT_T_DEFINE(event_copy, MPI_T_event_instance instance, void *buffer) {
  return mpit_t_codes[mpit_backend_event_copy(TO_CORE(instance), buffer)];
}

MPIT_T_DEFINE(event_get_timestamp, MPI_T_event_instance instance, MPI_Count *timestamp) {
  int64_t ticks = 0;
  const int code = mpit_backend_event_get_timestamp(TO_CORE(instance), timestamp ? &ticks : NULL);
  if (!code) *timestamp = ticks;
  return mpit_t_codes[code];
}

MPIT_T_DEFINE(event_get_source, MPI_T_event_instance instance, int *source_index) {
  return mpit_t_codes[mpit_backend_event_get_source(TO_CORE(instance), source_index)];
}
