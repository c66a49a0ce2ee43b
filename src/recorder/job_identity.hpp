#pragma once

#include "format/schema.hpp"

namespace mpit::recording {

/// The path in `directory` of the host file of the rank with this `status`.
///
/// Ranks send no messages, so they derive the job's directory from what their launcher tells all of
/// them. If that is the same for two jobs, the reader separates them by start time.
std::string get_host_file_path(const std::string &directory, const schema::Status &status);

/// A number that no other process on this host has had.
std::uint64_t create_writer_id();

}  // namespace mpit::recording
