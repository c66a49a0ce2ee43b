#pragma once

#include "analysis/record.hpp"

namespace mpit {

/// Sentences that qualify the record's metrics: missing ranks, damaged files, how a partial job
/// ended, other jobs, and what the ranks themselves reported.
std::vector<std::string> get_notes(const Record &record);

/// Why an MPI process that used `directory` could not be recorded. Empty if there was none.
std::string read_unrecorded_reason(const std::filesystem::path &directory);

}  // namespace mpit
