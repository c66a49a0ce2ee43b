// MPIT_*, except for most of the event functions.
#include <mpit.h>

#include "api/arguments.hpp"
#include "api/layer_hook.hpp"
#include "core/lifecycle.hpp"
#include "core/registry/queries.hpp"
#include "core/resources/watches.hpp"
#include "core/sessions/controls.hpp"
#include "core/sessions/sessions.hpp"

using namespace mpit::api;
using namespace mpit::core;

namespace {

constexpr std::array<std::string_view, MPIT_ERR_COUNT> error_strings{
    "success",
    "out of memory",
    "MPIT is not initialized",
    "MPIT cannot be initialized",
    "the datatype is predefined, not an enumeration",
    "invalid datatype",
    "invalid item of an enumeration",
    "invalid index",
    "invalid handle",
    "no more handles",
    "no more sessions",
    "invalid session",
    "the variable cannot be set now",
    "the variable can never be set",
    "the variable's provider has retired, or its object was destroyed",
    "the variable cannot be started or stopped",
    "the variable cannot be written or reset",
    "invalid category",
    "a null pointer or an invalid value",
    "invalid name",
    "invalid resource",
    "a category would contain itself",
    "the variable cannot be read and reset at once"};

// Attributes are a variable's index, tagged with its kind.
constexpr int get_attribute_tag(int kind) { return (0x4c + kind) << 24; }

const Variable *find_variable_by_attributes(int kind, int attributes) {
  return find_variable(kind, attributes ^ get_attribute_tag(kind));
}

template <class Action>
int if_initialized(Action &&action) {
  return is_initialized(draft_api) ? action() : MPIT_ERR_NOTINITIALIZED;
}

int describe_variable(int kind, int index, char *name, int *name_len, int *verbosity, int *varclass,
                      MPIT_Datatype *datatype, int *count, char *desc, int *desc_len, int *bind,
                      int *attributes) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  const Variable *variable = find_variable(kind, index);
  if (!variable) return MPIT_ERR_INVALIDINDEX;
  if (is_negative(name_len) || is_negative(desc_len)) return MPIT_ERR_INVALID;
  store_string(variable->name, name, name_len);
  store_string(variable->description, desc, desc_len);
  store_output(verbosity, variable->verbosity);
  store_output(varclass, variable->varclass);
  store_output(datatype, variable->datatype);
  store_output(count, variable->count);
  store_output(bind, variable->bind);
  store_output(attributes, index ^ get_attribute_tag(kind));
  return MPIT_SUCCESS;
}

template <class Property>
int get_attribute(int kind, int attributes, int *output, Property property) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  const Variable *variable = find_variable_by_attributes(kind, attributes);
  return variable ? store_result(output, property(*variable)) : MPIT_ERR_INVALID;
}

int check_datatype(MPIT_Datatype datatype) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  const bool known = is_predefined(datatype) || find_enumeration(datatype);
  return known ? MPIT_SUCCESS : MPIT_ERR_INVALIDDATATYPE;
}

/// Out of line, so that the fast path needs no stack frame.
[[gnu::noinline]] int read_control_out_of_line(uint64_t id, void *buf) {
  return read_control(draft_api, id, buf);
}

int get_entry_count(int kind, int *num) {
  return if_initialized([&] { return count_entries(kind, num); });
}

int get_entry_index(int kind, const char *name, int *index) {
  return if_initialized([&] { return find_index(kind, name, index); });
}

int get_category_members(int category, int kind, int len, int *indices) {
  int written = 0;
  return if_initialized([&] { return list_members(category, kind, len, indices, written); });
}

template <class Callback, class Add>
int create_watch(Callback *callback, MPIT_Watch *watch, Add &&add) {
  return if_initialized([&] { return callback ? create_handle(watch, add) : MPIT_ERR_INVALID; });
}

}  // namespace

// Initialisation

MPIT_DEFINE(Init, void) {
  bind_mpi_layer();
  return initialize(draft_api);
}

MPIT_DEFINE(Finalize, void) { return finalize(draft_api); }

MPIT_DEFINE(Tool_attach, MPIT_Tool *tool) {
  bind_mpi_layer();
  return create_handle(tool, attach_tool);
}

MPIT_DEFINE(Tool_detach, MPIT_Tool *tool) {
  return if_initialized([&] { return destroy_handle(tool, detach_tool); });
}

MPIT_DEFINE(Error_string, int code, char *text, int *text_len) {
  if (code < 0 || code >= MPIT_ERR_COUNT || is_negative(text_len)) return MPIT_ERR_INVALID;
  store_string(error_strings[code], text, text_len);
  return MPIT_SUCCESS;
}

// Datatypes

MPIT_DEFINE(Datatype_get_class, MPIT_Datatype datatype, int *datatypeclass) {
  if (const int code = check_datatype(datatype)) return code;
  return store_result(datatypeclass, is_predefined(datatype) ? MPIT_DATATYPECLASS_PREDEFINED
                                                             : MPIT_DATATYPECLASS_ENUMERATION);
}

MPIT_DEFINE(Datatype_get_size, MPIT_Datatype datatype, int *size) {
  if (const int code = check_datatype(datatype)) return code;
  return store_result(size, static_cast<int>(get_size(datatype)));
}

MPIT_DEFINE(Datatype_enum_get_info, MPIT_Datatype datatype, int *num, char *name, int *name_len) {
  const Enumeration *enumeration = nullptr;
  if (const int code = if_initialized([&] { return get_enumeration(datatype, enumeration); }))
    return code;
  if (is_negative(name_len)) return MPIT_ERR_INVALID;
  store_output(num, static_cast<int>(enumeration->items.size()));
  store_string(enumeration->name, name, name_len);
  return MPIT_SUCCESS;
}

MPIT_DEFINE(Datatype_enum_get_item, MPIT_Datatype datatype, int item, char *name, int *name_len) {
  const Enumeration *enumeration = nullptr;
  if (const int code = if_initialized([&] { return get_enumeration(datatype, enumeration); }))
    return code;
  if (static_cast<size_t>(item) >= enumeration->items.size()) return MPIT_ERR_INVALIDITEM;
  if (is_negative(name_len)) return MPIT_ERR_INVALID;
  store_string(enumeration->items[item].name, name, name_len);
  return MPIT_SUCCESS;
}

// Resources

MPIT_DEFINE(Get_resource, const void *handle_ptr, int resource_type, MPIT_MPI_Resource *resource) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  if (!resource || !is_object_type(resource_type)) return MPIT_ERR_INVALID;
  return resolve_handle(handle_ptr, resource_type, *resource);
}

MPIT_DEFINE(Resource_get_type, MPIT_MPI_Resource resource, int *resource_type) {
  int type = 0;
  int state = 0;
  const int code = if_initialized([&] { return describe_resource(resource, type, state); });
  return code ? code : store_result(resource_type, type);
}

MPIT_DEFINE(Resource_get_state, MPIT_MPI_Resource resource, int *state) {
  int type = 0;
  int current = 0;
  const int code = if_initialized([&] { return describe_resource(resource, type, current); });
  return code ? code : store_result(state, current);
}

MPIT_DEFINE(Resource_watch, int resource_type, MPIT_Resource_callback *callback, void *user_data,
            MPIT_Watch *watch) {
  return create_watch(callback, watch, [&](uint64_t &id) {
    return is_object_type(resource_type) ? watch_resources(resource_type, callback, user_data, id)
                                         : MPIT_ERR_INVALID;
  });
}

MPIT_DEFINE(Finalize_watch, MPIT_Finalize_callback *callback, void *user_data, MPIT_Watch *watch) {
  return create_watch(callback, watch,
                      [&](uint64_t &id) { return watch_finalize(callback, user_data, id); });
}

MPIT_DEFINE(Perfvar_watch, MPIT_Perfvar_callback *callback, void *user_data, MPIT_Watch *watch) {
  return create_watch(callback, watch,
                      [&](uint64_t &id) { return watch_perfvars(callback, user_data, id); });
}

MPIT_DEFINE(Watch_free, MPIT_Watch *watch) {
  return if_initialized([&] { return destroy_handle(watch, free_watch); });
}

// Control variables

MPIT_DEFINE(Controlvar_get_num, int *num) { return get_entry_count(MPIT_KIND_CONTROLVAR, num); }

MPIT_DEFINE(Controlvar_get_info, int index, char *name, int *name_len, int *verbosity,
            MPIT_Datatype *datatype, int *count, char *desc, int *desc_len, int *bind,
            MPIT_Controlvar_attributes *attributes) {
  return describe_variable(MPIT_KIND_CONTROLVAR, index, name, name_len, verbosity, nullptr,
                           datatype, count, desc, desc_len, bind, attributes);
}

MPIT_DEFINE(Controlvar_attr_get_scope, MPIT_Controlvar_attributes attributes, int *scope) {
  return get_attribute(MPIT_KIND_CONTROLVAR, attributes, scope, [](const Variable &variable) {
    if (variable.readonly) return MPIT_SCOPE_READONLY;
    return variable.scope == MPIT_SCOPE_LOCAL ? MPIT_SCOPE_LOCAL : MPIT_SCOPE_GLOBAL;
  });
}

MPIT_DEFINE(Controlvar_get_index, const char *name, int *index) {
  return get_entry_index(MPIT_KIND_CONTROLVAR, name, index);
}

MPIT_DEFINE(Controlvar_handle_allocate, int index, MPIT_MPI_Resource resource,
            MPIT_Controlvar_handle *handle) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  const Variable *variable = find_variable(MPIT_KIND_CONTROLVAR, index);
  if (!variable) return MPIT_ERR_INVALIDINDEX;
  int count = 0;
  return create_handle(handle, [&](uint64_t &id) {
    return allocate_control_handle(draft_api, *variable, resource, id, count);
  });
}

MPIT_DEFINE(Controlvar_handle_get_count, MPIT_Controlvar_handle handle, int *count) {
  int elements = 0;
  const int code =
      if_initialized([&] { return count_control_elements(draft_api, get_id(handle), elements); });
  return code ? code : store_result(count, elements);
}

MPIT_DEFINE(Controlvar_handle_free, MPIT_Controlvar_handle *handle) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  return destroy_handle(handle, [](uint64_t id) { return free_control_handle(draft_api, id); });
}

MPIT_DEFINE(Controlvar_read, MPIT_Controlvar_handle handle, void *buf) {
  if (try_read_control_fast(draft_api, get_id(handle), buf)) return MPIT_SUCCESS;
  return read_control_out_of_line(get_id(handle), buf);
}

MPIT_DEFINE(Controlvar_write, MPIT_Controlvar_handle handle, const void *buf) {
  return write_control(draft_api, get_id(handle), buf);
}

// Performance variables

MPIT_DEFINE(Perfvar_get_num, int *num) { return get_entry_count(MPIT_KIND_PERFVAR, num); }

MPIT_DEFINE(Perfvar_get_info, int index, char *name, int *name_len, int *verbosity, int *varclass,
            MPIT_Datatype *datatype, int *count, char *desc, int *desc_len, int *bind,
            MPIT_Perfvar_attributes *attributes) {
  return describe_variable(MPIT_KIND_PERFVAR, index, name, name_len, verbosity, varclass, datatype,
                           count, desc, desc_len, bind, attributes);
}

MPIT_DEFINE(Perfvar_attr_get_readonly, MPIT_Perfvar_attributes attributes, int *readonly) {
  return get_attribute(MPIT_KIND_PERFVAR, attributes, readonly,
                       [](const Variable &variable) { return variable.readonly; });
}

MPIT_DEFINE(Perfvar_attr_get_continuous, MPIT_Perfvar_attributes attributes, int *continuous) {
  return get_attribute(MPIT_KIND_PERFVAR, attributes, continuous,
                       [](const Variable &variable) { return variable.continuous; });
}

MPIT_DEFINE(Perfvar_get_index, const char *name, int *index) {
  return get_entry_index(MPIT_KIND_PERFVAR, name, index);
}

MPIT_DEFINE(Perfvar_session_create, MPIT_Perfvar_session *session) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  return create_handle(session, [](uint64_t &id) { return create_session(draft_api, id); });
}

MPIT_DEFINE(Perfvar_session_free, MPIT_Perfvar_session *session) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  return destroy_handle(session, [](uint64_t id) { return free_session(draft_api, id); });
}

MPIT_DEFINE(Perfvar_handle_allocate, MPIT_Perfvar_session session, int index,
            MPIT_MPI_Resource resource, MPIT_Perfvar_handle *handle) {
  if (const int code = check_session(draft_api, get_id(session))) return code;
  const Variable *variable = find_variable(MPIT_KIND_PERFVAR, index);
  if (!variable) return MPIT_ERR_INVALIDINDEX;
  int count = 0;
  return create_handle(handle, [&](uint64_t &id) {
    return allocate_perfvar_handle(draft_api, get_id(session), *variable, resource, id, count);
  });
}

MPIT_DEFINE(Perfvar_handle_get_count, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle,
            int *count) {
  int elements = 0;
  const int code = count_perfvar_elements(draft_api, get_id(session), get_id(handle), elements);
  return code ? code : store_result(count, elements);
}

MPIT_DEFINE(Perfvar_handle_free, MPIT_Perfvar_session session, MPIT_Perfvar_handle *handle) {
  if (const int code = check_session(draft_api, get_id(session))) return code;
  return destroy_handle(
      handle, [&](uint64_t id) { return free_perfvar_handle(draft_api, get_id(session), id); });
}

MPIT_DEFINE(Perfvar_start, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle) {
  if (try_set_running_fast(draft_api, get_id(session), get_id(handle), true)) return MPIT_SUCCESS;
  return set_running_slow(draft_api, get_id(session), get_id(handle), true);
}

MPIT_DEFINE(Perfvar_stop, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle) {
  if (try_set_running_fast(draft_api, get_id(session), get_id(handle), false)) return MPIT_SUCCESS;
  return set_running_slow(draft_api, get_id(session), get_id(handle), false);
}

MPIT_DEFINE(Perfvar_read, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle, void *buf) {
  if (try_read_perfvar_fast(draft_api, get_id(session), get_id(handle), buf)) return MPIT_SUCCESS;
  return read_perfvar_slow(draft_api, get_id(session), get_id(handle), buf);
}

MPIT_DEFINE(Perfvar_write, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle,
            const void *buf) {
  return write_perfvar(draft_api, get_id(session), get_id(handle), buf);
}

MPIT_DEFINE(Perfvar_reset, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle) {
  return reset_perfvar(draft_api, get_id(session), get_id(handle));
}

MPIT_DEFINE(Perfvar_readreset, MPIT_Perfvar_session session, MPIT_Perfvar_handle handle,
            void *buf) {
  return readreset_perfvar(draft_api, get_id(session), get_id(handle), buf);
}

// Events; the other functions are in events.cpp

MPIT_DEFINE(Event_get_num, int *num) { return get_entry_count(MPIT_KIND_EVENT, num); }

MPIT_DEFINE(Event_get_index, const char *name, int *index) {
  return get_entry_index(MPIT_KIND_EVENT, name, index);
}

// Categories

MPIT_DEFINE(Category_get_num, int *num) { return get_entry_count(MPIT_KIND_CATEGORY, num); }

MPIT_DEFINE(Category_get_info, int index, char *name, int *name_len, char *desc, int *desc_len,
            int *num_controlvars, int *num_perfvars, int *num_categories) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  const Category *category = find_category(index);
  if (!category) return MPIT_ERR_INVALIDINDEX;
  if (is_negative(name_len) || is_negative(desc_len)) return MPIT_ERR_INVALID;
  store_string(category->name, name, name_len);
  store_string(category->current_description(), desc, desc_len);
  store_output(num_controlvars, category->members[MPIT_KIND_CONTROLVAR].size());
  store_output(num_perfvars, category->members[MPIT_KIND_PERFVAR].size());
  store_output(num_categories, category->members[MPIT_KIND_CATEGORY].size());
  return MPIT_SUCCESS;
}

MPIT_DEFINE(Category_get_index, const char *name, int *index) {
  return get_entry_index(MPIT_KIND_CATEGORY, name, index);
}

MPIT_DEFINE(Category_get_controlvars, int cat_index, int len, int indices[]) {
  return get_category_members(cat_index, MPIT_KIND_CONTROLVAR, len, indices);
}

MPIT_DEFINE(Category_get_perfvars, int cat_index, int len, int indices[]) {
  return get_category_members(cat_index, MPIT_KIND_PERFVAR, len, indices);
}

MPIT_DEFINE(Category_get_categories, int cat_index, int len, int indices[]) {
  return get_category_members(cat_index, MPIT_KIND_CATEGORY, len, indices);
}

MPIT_DEFINE(Category_get_events, int cat_index, int len, int indices[]) {
  return get_category_members(cat_index, MPIT_KIND_EVENT, len, indices);
}

MPIT_DEFINE(Category_get_num_events, int cat_index, int *num) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  const Category *category = find_category(cat_index);
  if (!category) return MPIT_ERR_INVALIDCATEGORY;
  return store_result(num, category->members[MPIT_KIND_EVENT].size());
}

MPIT_DEFINE(Category_get_contents, int cat_index, int len, int kinds[], int indices[]) {
  if (!is_initialized(draft_api)) return MPIT_ERR_NOTINITIALIZED;
  int total = 0;
  for (const int kind : {MPIT_KIND_CONTROLVAR, MPIT_KIND_PERFVAR, MPIT_KIND_CATEGORY}) {
    int *rest = kinds && indices ? indices + total : nullptr;
    int written = 0;
    if (const int code = list_members(cat_index, kind, len - total, rest, written)) return code;
    if (written) std::fill_n(kinds + total, written, kind);
    total += written;
  }
  return MPIT_SUCCESS;
}
