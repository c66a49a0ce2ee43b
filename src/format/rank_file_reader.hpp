// Reads format version 1, which has a file of JSON Lines for each rank.
#pragma once

#include <optional>

#include "format/record_files.hpp"

namespace mpit {

/// The N of a `file_name` "rank-N.jsonl".
std::optional<int> parse_rank_file_name(std::string_view file_name);

/// Reads the valid lines of the file of `rank`. Throws FormatError or std::system_error if there
/// are none to read.
FileContents read_rank_file(const std::string &file, int rank, schema::Detail detail);

}  // namespace mpit
