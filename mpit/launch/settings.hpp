// Validation of the user's settings before the job starts.
#pragma once

#include "launch/catalog.hpp"
#include "launch/config.hpp"

namespace mpit::launch {

/// The settings of `config_files`, then the NAME=VALUE `assignments`, not yet validated.
/// Throws std::runtime_error for an unreadable file or a syntax error.
Settings read_settings(const std::vector<std::string> &config_files,
                       const std::vector<std::string> &assignments);

/// The control variable that `setting` names, in any letter case or by its environment variable.
/// Throws std::runtime_error for an unknown name, with the nearest names.
const CatalogEntry &resolve_variable(const Setting &setting, const Catalog &catalog);

/// `settings` with `overrides` replacing those of the same name.
Settings merge_settings(Settings settings, const Settings &overrides);

/// This process's environment, plus the `settings` that are not bound to objects.
Environment make_environment(const Settings &settings, const Catalog &catalog);

struct ValidatedSettings {
  Settings settings;  ///< in canonical spelling, unique, and after their prerequisites
  Catalog catalog;    ///< with those values applied
};

/// The catalog of the first of `libraries` that has all the variables that `settings` name, or else
/// of the first. Throws std::runtime_error.
Catalog select_catalog_for(const Settings &settings, const std::vector<MpiLibrary> &libraries);

/// Checks each name and value against `initial_catalog`, and reads them back in a probe process.
/// Throws std::runtime_error for an invalid setting.
ValidatedSettings validate_settings(const Settings &requested, const Catalog &initial_catalog);

}  // namespace mpit::launch
