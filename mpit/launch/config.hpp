// The syntax of settings, in a config file or after --set.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace mpit::launch {

inline constexpr std::size_t max_config_bytes = 1 << 20;

/// A value for a control variable.
struct Setting {
  std::string name, value;
  std::string origin{};  ///< the option, or FILE:LINE, for error messages

  bool operator==(const Setting &other) const { return name == other.name && value == other.value; }
};

using Settings = std::vector<Setting>;

/// Parses NAME=VALUE. The error is a message that starts with `origin`.
std::expected<Setting, std::string> parse_setting(std::string_view text, const std::string &origin);

/// Parses a config file's content. The error is a message that starts with `file_name`.
std::expected<Settings, std::string> parse_config(std::string_view text,
                                                  const std::string &file_name);

/// The line that parse_config reads as `setting`.
std::string format_config_line(const Setting &setting);

}  // namespace mpit::launch
