// <mpit/backend.h>, except for events.
#include <mpit/backend.h>

#include "api/arguments.hpp"
#include "core/lifecycle.hpp"
#include "core/registry/queries.hpp"
#include "core/sessions/controls.hpp"
#include "core/sessions/sessions.hpp"

using namespace mpit::api;
using namespace mpit::core;

namespace {

static_assert(MPIT_BACKEND_ALL_HANDLES == all_handles);

/// MPI_T has no logical datatype, so MPIT_LOGICAL is an int with this enumeration, indexed by
/// value.
constexpr MPIT_Datatype boolean_enumeration = first_enumeration - 1;
constexpr std::array<std::string_view, 2> boolean_items{"false", "true"};

MPIT_Datatype get_standard_enumeration(const Variable &variable) {
  if (variable.datatype == MPIT_LOGICAL) return boolean_enumeration;
  return variable.enumeration ? variable.datatype : MPIT_DATATYPE_NULL;
}

int check_kind(int kind) {
  if (const int code = check_initialized(standard_api)) return code;
  return kind >= 0 && kind < member_kinds ? MPIT_SUCCESS : MPIT_ERR_INVALID;
}

/// The common part of both allocations, around `action(const Variable &, MPIT_MPI_Resource,
/// uint64_t &id, int &count)`.
template <class Action>
int allocate(int kind, int index, const void *handle_ptr, void *handle, int *count, Action action) {
  const Variable *variable = find_variable(kind, index);
  if (!variable) return MPIT_ERR_INVALIDINDEX;
  if (!count) return MPIT_ERR_INVALID;
  MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
  if (variable->bind) [[unlikely]]
    if (const int code = resolve_handle(handle_ptr, variable->bind, resource)) return code;
  return create_handle(handle,
                       [&](uint64_t &id) { return action(*variable, resource, id, *count); });
}

// Out of line, so that the fast paths need no stack frame.

[[gnu::noinline]] int set_perfvar_running(uint64_t session, uint64_t handle, const int *codes,
                                          bool running) {
  return codes[set_running_slow(standard_api, session, handle, running)];
}

[[gnu::noinline, gnu::flatten]] int read_cvar(uint64_t handle, void *buf, const int *codes) {
  return codes[read_control(standard_api, handle, buf)];
}

[[gnu::noinline]] int read_perfvar(uint64_t session, uint64_t handle, void *buf, const int *codes) {
  return codes[read_perfvar_slow(standard_api, session, handle, buf)];
}

}  // namespace

int mpit_backend_init() { return initialize(standard_api); }

int mpit_backend_finalize() { return finalize(standard_api); }

int mpit_backend_check_initialized() { return check_initialized(standard_api); }

int mpit_backend_get_num(int kind, int *num) {
  const int code = check_kind(kind);
  return code ? code : count_entries(kind, num);
}

int mpit_backend_get_index(int kind, const char *name, int varclass, int *index) {
  if (const int code = check_kind(kind)) return code;
  if (kind != MPIT_KIND_PERFVAR) return find_index(kind, name, index);
  return find_index(name, index, [=](std::string_view requested) {
    return find_by_standard_name(requested, varclass);
  });
}

int mpit_backend_get_variable(int kind, int index, mpit_backend_variable *info) {
  if (const int code = check_initialized(standard_api)) return code;
  if (!info || (kind != MPIT_KIND_CONTROLVAR && kind != MPIT_KIND_PERFVAR)) return MPIT_ERR_INVALID;
  const Variable *variable = find_variable(kind, index);
  if (!variable) return MPIT_ERR_INVALIDINDEX;
  *info = {to_c_string(variable->standard_name()),
           to_c_string(variable->description),
           variable->api_types[standard_api],
           get_standard_enumeration(*variable),
           variable->verbosity,
           variable->bind,
           variable->scope,
           variable->varclass,
           variable->readonly,
           variable->continuous,
           variable->atomic};
  return MPIT_SUCCESS;
}

int mpit_backend_get_enum(MPIT_Datatype enumeration, int *num, mpit_string *name) {
  if (const int code = check_initialized(standard_api)) return code;
  const Enumeration *found = nullptr;
  if (enumeration != boolean_enumeration)
    if (const int code = get_enumeration(enumeration, found)) return code;
  store_output(num, static_cast<int>(found ? found->items.size() : boolean_items.size()));
  store_output(name, found ? to_c_string(found->name) : to_c_string("mpit.boolean"));
  return MPIT_SUCCESS;
}

int mpit_backend_get_enum_item(MPIT_Datatype enumeration, int item, int *value, mpit_string *name) {
  int count = 0;
  if (const int code = mpit_backend_get_enum(enumeration, &count, nullptr)) return code;
  if (item < 0 || item >= count) return MPIT_ERR_INVALIDITEM;
  const Enumeration *found = find_enumeration(enumeration);
  store_output(value, found ? found->items[item].value : item);
  store_output(name, to_c_string(found ? found->items[item].name : boolean_items[item]));
  return MPIT_SUCCESS;
}

int mpit_backend_get_category(int index, mpit_backend_category *info) {
  if (const int code = check_initialized(standard_api)) return code;
  const Category *category = find_category(index);
  if (!category) return MPIT_ERR_INVALIDINDEX;
  if (!info) return MPIT_ERR_INVALID;
  info->name = to_c_string(category->name);
  info->description = to_c_string(category->current_description());
  for (int kind = 0; kind < member_kinds; ++kind)
    info->member_counts[kind] = category->members[kind].size();
  return MPIT_SUCCESS;
}

int mpit_backend_get_category_members(int index, int kind, int len, int indices[]) {
  int written = 0;
  const int code = check_kind(kind);
  return code ? code : list_members(index, kind, len, indices, written);
}

int mpit_backend_get_category_version(int *version) {
  if (const int code = check_initialized(standard_api)) return code;
  if (!version) return MPIT_ERR_INVALID;
  refresh_providers();
  *version = get_category_version();
  return MPIT_SUCCESS;
}

int mpit_backend_get_resource(const void *handle_ptr, int resource_type,
                              MPIT_MPI_Resource *resource) {
  if (const int code = check_initialized(standard_api)) return code;
  return resource ? resolve_handle(handle_ptr, resource_type, *resource) : MPIT_ERR_INVALID;
}

[[gnu::flatten]] int mpit_backend_cvar_alloc(int index, const void *handle_ptr, void *handle,
                                             int *count, const int *codes) {
  if (const int code = check_initialized(standard_api)) return codes[code];
  return codes[allocate(MPIT_KIND_CONTROLVAR, index, handle_ptr, handle, count, [](auto &...rest) {
    return allocate_control_handle(standard_api, rest...);
  })];
}

int mpit_backend_cvar_free(void *handle, uint64_t null, const int *codes) {
  if (const int code = check_initialized(standard_api)) return codes[code];
  const auto free = [](uint64_t id) { return free_control_handle(standard_api, id); };
  return codes[destroy_handle(handle, free, null)];
}

int mpit_backend_cvar_read(uint64_t handle, void *buf, const int *codes) {
  return try_read_control_fast(standard_api, handle, buf) ? 0 : read_cvar(handle, buf, codes);
}

int mpit_backend_cvar_write(uint64_t handle, const void *buf, const int *codes) {
  return codes[write_control(standard_api, handle, buf)];
}

[[gnu::flatten]] int mpit_backend_session_create(void *session, const int *codes) {
  if (const int code = check_initialized(standard_api)) return codes[code];
  return codes[create_handle(session,
                             [](uint64_t &id) { return create_session(standard_api, id); })];
}

[[gnu::flatten]] int mpit_backend_session_free(void *session, uint64_t null, const int *codes) {
  if (const int code = check_initialized(standard_api)) return codes[code];
  const auto free = [](uint64_t id) { return free_session(standard_api, id); };
  return codes[destroy_handle(session, free, null)];
}

int mpit_backend_pvar_alloc(uint64_t session, int index, const void *handle_ptr, void *handle,
                            int *count, const int *codes) {
  if (const int code = check_session(standard_api, session)) return codes[code];
  return codes[allocate(MPIT_KIND_PERFVAR, index, handle_ptr, handle, count, [=](auto &...rest) {
    return allocate_perfvar_handle(standard_api, session, rest...);
  })];
}

int mpit_backend_pvar_free(uint64_t session, void *handle, uint64_t null, const int *codes) {
  if (const int code = check_session(standard_api, session)) return codes[code];
  const auto free = [=](uint64_t id) { return free_perfvar_handle(standard_api, session, id); };
  return codes[destroy_handle(handle, free, null)];
}

int mpit_backend_pvar_start(uint64_t session, uint64_t handle, const int *codes) {
  return try_set_running_fast(standard_api, session, handle, true)
             ? 0
             : set_perfvar_running(session, handle, codes, true);
}

int mpit_backend_pvar_stop(uint64_t session, uint64_t handle, const int *codes) {
  return try_set_running_fast(standard_api, session, handle, false)
             ? 0
             : set_perfvar_running(session, handle, codes, false);
}

int mpit_backend_pvar_reset(uint64_t session, uint64_t handle, const int *codes) {
  return codes[reset_perfvar(standard_api, session, handle)];
}

int mpit_backend_pvar_read(uint64_t session, uint64_t handle, void *buf, const int *codes) {
  if (try_read_perfvar_fast(standard_api, session, handle, buf)) return 0;
  return read_perfvar(session, handle, buf, codes);
}

int mpit_backend_pvar_write(uint64_t session, uint64_t handle, const void *buf, const int *codes) {
  return codes[write_perfvar(standard_api, session, handle, buf)];
}

int mpit_backend_pvar_readreset(uint64_t session, uint64_t handle, void *buf, const int *codes) {
  return codes[readreset_perfvar(standard_api, session, handle, buf)];
}
