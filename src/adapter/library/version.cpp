#include "adapter/library/version.hpp"

#include <charconv>

namespace mpit::adapter {
namespace {

constexpr std::string_view digits = "0123456789", separators = " \t:,";

std::string_view trim_separators(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  return text.substr(0, text.find_last_not_of(separators) + 1);
}

/// The index of the first word that is a number, possibly after a "v".
size_t find_number(std::string_view line) {
  for (size_t index = 1; (index = line.find_first_of(digits, index)) != line.npos; ++index) {
    const size_t start = line[index - 1] == 'v' ? index - 1 : index;
    if (start > 0 && separators.contains(line[start - 1])) return start;
  }
  return line.size();
}

}  // namespace

// "MPICH Version:\t4.0.2", "Open MPI v4.1.4, package", "MPI VERSION : CRAY MPICH version 8.1.27"
LibraryVersion parse_library_version(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const size_t number_index = find_number(line);
  std::string_view number = line.substr(number_index);
  if (number.starts_with('v')) number.remove_prefix(1);
  number = number.substr(0, number.find_first_of(separators));

  std::string_view name = trim_separators(line.substr(0, number_index));
  name.remove_prefix(name.rfind(':') + 1);
  if (name.ends_with("Version") || name.ends_with("version"))
    name.remove_suffix(sizeof "version" - 1);

  LibraryVersion library{std::string{trim_separators(name)}, std::string{number}};
  std::from_chars(number.begin(), number.end(), library.major);
  return library;
}

Quirks get_quirks(const LibraryVersion &library) {
  if (library.name != "Open MPI") return {};
  return {.is_supported = library.major >= 3,
          .reads_settings_once = false,
          .destroys_tools_at_finalize = false,
          .holds_components_for_tools = true,
          .shares_thread_level_with_tools = true,
          .needs_init_for_info = library.major < 5,
          .has_isendrecv_status = true,
          .has_linear_rank_search = true};
}

}  // namespace mpit::adapter
