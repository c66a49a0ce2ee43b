#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mpit::text {

/// `text` without leading and trailing whitespace, including Unicode spaces and byte order marks.
std::string_view trim_whitespace(std::string_view text);

/// ASCII case conversion.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// The fields of `text`, including empty ones. An empty `text` has one empty field.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(std::span<const std::string> fields, std::string_view separator);

/// `text` as one POSIX shell word, quoted only if necessary.
std::string quote_for_shell(std::string_view text);

/// " Did you mean A or B?", with the `known_names` nearest to `name` by edit distance. Empty if
/// none is near.
std::string suggest_names(std::string_view name, std::span<const std::string> known_names);

}  // namespace mpit::text
