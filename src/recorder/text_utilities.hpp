#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mpit::recording {

/// The nonempty fields of `text`.
std::vector<std::string> split_string(std::string_view text, char separator);

/// Two lowercase digits for each byte.
std::string format_hexadecimal(std::string_view bytes);

/// The contents of a file under /proc, or an empty string. It opens a descriptor, so the calling
/// thread must have a private table.
std::string read_process_file(const std::string &path);

}  // namespace mpit::recording
