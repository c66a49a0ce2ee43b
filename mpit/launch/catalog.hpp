// The variables and events that mpit and an MPI library provide.
#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "launch/mpi_library.hpp"

namespace mpit::launch {

/// A variable or an event. Members that do not apply to its kind are empty.
struct CatalogEntry {
  std::string kind;  ///< "control", "performance" or "event"
  std::string name, description;
  std::string datatype;  ///< a C type, "logical", "string" or "enumeration"
  int count = 0;
  int verbosity = 0;        ///< from 0 to 8
  std::string object_type;  ///< that it is bound to; empty for the process
  std::string scope, variable_class;
  std::vector<std::string> choices;
  std::optional<std::string> value;
};

struct Category {
  std::string name, description;
  std::vector<std::size_t> entries, categories;  ///< indices into the catalog
};

/// MPI_Init adds variables, but on some systems it fails without a launcher.
enum class ProbeStage : bool { before_init, after_init };

struct Catalog {
  /// The control variable with exactly this name, or null.
  const CatalogEntry *find_control(const std::string &name) const;

  MpiLibrary library;
  ProbeStage stage = ProbeStage::before_init;
  std::vector<CatalogEntry> entries;
  std::vector<Category> categories;
  std::string diagnostics;  ///< what the libraries printed; each line starts with "\n  "
};

/// Reads the catalog in a separate process with `environment`. If that process fails, the error
/// holds its diagnostics.
std::expected<Catalog, std::string> probe_catalog(const MpiLibrary &library,
                                                  Environment environment, ProbeStage stage);

/// probe_catalog before MPI_Init. Throws std::runtime_error if it fails.
Catalog load_catalog(const MpiLibrary &library, const Environment &environment);

/// The catalog of the first of `libraries` that loads and satisfies `is_suitable`, or else of the
/// first that loads. A library that fails after MPI_Init is probed before it instead.
/// Throws std::runtime_error if none loads.
Catalog select_catalog(const std::vector<MpiLibrary> &libraries, ProbeStage stage,
                       const std::function<bool(const Catalog &)> &is_suitable);

}  // namespace mpit::launch
