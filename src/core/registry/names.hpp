// The rules for names and descriptions.
#pragma once

#include <string>
#include <string_view>

namespace mpit::core {

inline constexpr size_t max_name_length = 1023;
inline constexpr size_t max_description_length = 65535;

/// Joins a provider's name and a relative one, either of which may be empty.
std::string qualify(std::string_view provider, std::string_view name);

/// The same for a name that is to be published. Throws a DeclarationError if it is invalid.
std::string make_full_name(std::string_view provider, const char *name);

/// Null is the empty description. Throws a DeclarationError if it is too long.
std::string copy_description(const char *description);

/// Truncates `text` and replaces its control characters, for a one-line message.
std::string make_excerpt(std::string_view text);

}  // namespace mpit::core
