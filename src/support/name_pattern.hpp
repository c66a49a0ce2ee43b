#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <span>
#include <string>

namespace mpit::support {

/// Whether one of `patterns` matches `name`, ignoring case. A pattern with "*", "?" or "[" is a
/// glob for the whole name; any other matches a substring.
inline bool matches_any_pattern(const std::string &name, std::span<const std::string> patterns) {
  return std::ranges::any_of(patterns, [&](const std::string &pattern) {
    const bool is_glob = pattern.find_first_of("*?[") != std::string::npos;
    const std::string glob = is_glob ? pattern : '*' + pattern + '*';
    return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  });
}

}  // namespace mpit::support
