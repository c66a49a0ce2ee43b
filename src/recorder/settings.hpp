#pragma once

#include <mutex>

#include "format/schema.hpp"
#include "recorder/variable.hpp"

namespace mpit::recording {

/// The control variables that the user set, and their outcomes. Variables of the process were set
/// through the environment; one that is bound to objects is set here, on each at its creation.
///
/// Reads and writes may call MPI, so only add_to() is for the recorder's thread.
class Settings {
 public:
  /// Each of `assignments` is NAME=VALUE.
  explicit Settings(std::span<const std::string> assignments);

  /// Whether any is bound to objects of this MPIT_MPI_RESOURCE_TYPE_*.
  bool has_binding(int resource_type) const;

  /// Sets those that are bound to `resource_type` on a new `object`, and reads them back.
  void apply_to(MPIT_MPI_Resource object, int resource_type);

  /// Reads back those of the process.
  void read_back() { apply_to(MPIT_MPI_RESOURCE_NULL, MPIT_BIND_GLOBAL); }

  void add_to(schema::Snapshot &snapshot) const;

 private:
  std::vector<std::pair<Variable, Setting>> settings_;
  mutable std::mutex mutex_;  // for the values and errors
};

}  // namespace mpit::recording
