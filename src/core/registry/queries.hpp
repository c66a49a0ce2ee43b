// The registry queries that both tool APIs share.
#pragma once

#include "core/registry/registry.hpp"

namespace mpit::core {

/// Counts the entries of a kind, after the providers' refresh callbacks have run.
inline int count_entries(int kind, int *num) {
  if (!num) return MPIT_ERR_INVALID;
  refresh_providers();
  *num = catalogs[kind].size();
  return MPIT_SUCCESS;
}

/// Returns the index of the result of `find(std::string_view)`. A miss is retried after a refresh.
template <class Find>
int find_index(const char *name, int *index, Find &&find) {
  if (!name || !index) return MPIT_ERR_INVALID;
  const Entry *entry = find(name);
  if (!entry) [[unlikely]] {
    refresh_providers();
    entry = find(name);
    if (!entry) return MPIT_ERR_INVALIDNAME;
  }
  *index = entry->index;
  return MPIT_SUCCESS;
}

inline int find_index(int kind, const char *name, int *index) {
  return find_index(name, index,
                    [=](std::string_view requested) { return catalogs[kind].find(requested); });
}

/// Writes the first `len` members of one kind, or all if there are fewer, and counts them.
inline int list_members(int category, int kind, int len, int *indices, int &written) {
  const Category *parent = find_category(category);
  if (!parent) return MPIT_ERR_INVALIDCATEGORY;
  if (len < 0 || (len > 0 && !indices)) return MPIT_ERR_INVALID;
  const auto members = parent->members[kind].items();
  written = std::min(len, static_cast<int>(members.size()));
  std::copy_n(members.begin(), written, indices);
  return MPIT_SUCCESS;
}

}  // namespace mpit::core
