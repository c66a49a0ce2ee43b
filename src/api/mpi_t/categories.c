#include "binding.h"

MPIT_T_DEFINE(category_get_num, int *num) {
  return mpit_t_codes[mpit_backend_get_num(MPIT_KIND_CATEGORY, num)];
}

MPIT_T_DEFINE(category_get_info, int index, char *name, int *name_len, char *desc, int *desc_len,
              int *num_cvars, int *num_pvars, int *num_categories) {
  mpit_backend_category info;
  const int code = mpit_backend_get_category(index, &info);
  if (code) return mpit_t_codes[code];
  if (is_invalid_length(name, name_len) || is_invalid_length(desc, desc_len))
    return MPI_T_ERR_INVALID;
  copy_string(info.name, name, name_len);
  copy_string(info.description, desc, desc_len);
  STORE_OUTPUT(num_cvars, info.member_counts[MPIT_KIND_CONTROLVAR]);
  STORE_OUTPUT(num_pvars, info.member_counts[MPIT_KIND_PERFVAR]);
  STORE_OUTPUT(num_categories, info.member_counts[MPIT_KIND_CATEGORY]);
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(category_get_num_events, int index, int *num) {
  mpit_backend_category info;
  const int code = mpit_backend_get_category(index, &info);
  if (code) return mpit_t_codes[code];
  if (!num) return MPI_T_ERR_INVALID;
  *num = info.member_counts[MPIT_KIND_EVENT];
  return MPI_SUCCESS;
}

MPIT_T_DEFINE(category_get_index, const char *name, int *index) {
  return mpit_t_codes[mpit_backend_get_index(MPIT_KIND_CATEGORY, name, 0, index)];
}

MPIT_T_DEFINE(category_get_cvars, int index, int len, int indices[]) {
  return mpit_t_codes[mpit_backend_get_category_members(index, MPIT_KIND_CONTROLVAR, len, indices)];
}

MPIT_T_DEFINE(category_get_pvars, int index, int len, int indices[]) {
  return mpit_t_codes[mpit_backend_get_category_members(index, MPIT_KIND_PERFVAR, len, indices)];
}

MPIT_T_DEFINE(category_get_events, int index, int len, int indices[]) {
  return mpit_t_codes[mpit_backend_get_category_members(index, MPIT_KIND_EVENT, len, indices)];
}

MPIT_T_DEFINE(category_get_categories, int index, int len, int indices[]) {
  return mpit_t_codes[mpit_backend_get_category_members(index, MPIT_KIND_CATEGORY, len, indices)];
}

MPIT_T_DEFINE(category_changed, int *update_number) {
  return mpit_t_codes[mpit_backend_get_category_version(update_number)];
}
