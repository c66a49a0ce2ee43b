// The spellings of a control variable's value that the environment and `--set` share.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace mpit::support {

/// ASCII only, whatever the application's locale.
inline char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

inline bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_upper, to_upper);
}

/// Accepts 0, 1, false, true, no, yes, off and on, in any letter case.
inline std::optional<bool> parse_logical(std::string_view text) {
  constexpr std::array words{"0", "1", "false", "true", "no", "yes", "off", "on"};
  for (std::size_t index = 0; index < words.size(); index++) {
    if (equals_ignoring_case(text, words[index])) return index % 2 == 1;
  }
  return std::nullopt;
}

}  // namespace mpit::support
