#include "launch/catalog.hpp"

#include <simdjson.h>

#include <algorithm>

#include "launch/background.hpp"
#include "launch/installation.hpp"
#include "launch/library_quirks.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

using Json = simdjson::dom::element;

/// Distinguishes the probe's output from that of the libraries.
bool is_probe_line(const std::string &line) { return line.starts_with(R"({"type":)"); }

std::string get_string(Json object, std::string_view key) {
  std::string_view value;
  return object[key].get(value) == simdjson::SUCCESS ? std::string(value) : "";
}

int get_int(Json object, std::string_view key) {
  std::int64_t value = 0;
  return object[key].get(value) == simdjson::SUCCESS ? static_cast<int>(value) : 0;
}

CatalogEntry parse_entry(Json object) {
  CatalogEntry entry{get_string(object, "type"),
                     get_string(object, "name"),
                     get_string(object, "description"),
                     get_string(object, "datatype"),
                     get_int(object, "count"),
                     get_int(object, "verbosity"),
                     get_string(object, "object"),
                     get_string(object, "scope"),
                     get_string(object, "class"),
                     {},
                     {}};
  if (entry.datatype == "logical") {
    entry.choices = {"false", "true"};
  } else if (entry.datatype == "string") {
    entry.choices = get_string_choices(entry.name, entry.description);
  } else if (entry.datatype == "enumeration") {
    for (const std::string_view choice : object["choices"]) entry.choices.emplace_back(choice);
  }
  if (object["value"].is_string()) entry.value = get_string(object, "value");
  return entry;
}

Catalog parse_catalog(const std::vector<std::string> &lines) {
  Catalog catalog;
  std::map<std::string, std::vector<std::size_t>> entries_by_kind;
  simdjson::dom::parser parser;
  for (const std::string &line : lines) {
    if (!is_probe_line(line)) continue;
    const Json object = parser.parse(line);
    if (const std::string kind = get_string(object, "type"); kind != "category") {
      entries_by_kind[kind].push_back(catalog.entries.size());
      catalog.entries.push_back(parse_entry(object));
      continue;
    }
    Category &category = catalog.categories.emplace_back(get_string(object, "name"),
                                                         get_string(object, "description"));
    for (const std::uint64_t index : object["category"]) category.categories.push_back(index);
    for (const auto &[kind, entries] : entries_by_kind) {
      for (const std::uint64_t index : object[kind]) category.entries.push_back(entries.at(index));
    }
  }
  return catalog;
}

/// Whether the environment variable would make the probe join a running job.
bool identifies_job(const Environment::value_type &variable) {
  return std::ranges::any_of(std::array{"PMI_", "PMIX_", "SLURM_", "OMPI_COMM_", "OMPI_MCA_ess",
                                        "OMPI_MCA_orte_", "MPI_LOCAL"},
                             [&](const char *prefix) {
                               return variable.first.starts_with(prefix) &&
                                      !variable.first.starts_with("PMIX_MCA_");
                             });
}

}  // namespace

const CatalogEntry *Catalog::find_control(const std::string &name) const {
  const auto found = std::ranges::find_if(entries, [&](const CatalogEntry &entry) {
    return entry.kind == "control" && entry.name == name;
  });
  return found == entries.end() ? nullptr : &*found;
}

std::expected<Catalog, std::string> probe_catalog(const MpiLibrary &library,
                                                  Environment environment, ProbeStage stage) {
  const bool after_init = stage == ProbeStage::after_init;
  Command command{get_probe_path(), library.path};
  environment.erase("MPIT_RECORD");
  if (after_init) {
    command.emplace_back("--init");
    std::erase_if(environment, identifies_job);
  }
  const ProcessResult result = run_in_background(command, environment, after_init ? 10 : 60);
  const std::vector<std::string> lines = text::split(result.output, '\n');
  std::string diagnostics;
  for (const std::string &line : lines) {
    if (!line.empty() && !is_probe_line(line)) diagnostics.append("\n  ") += line;
  }
  if (result.status != 0) return std::unexpected(diagnostics);
  Catalog catalog = parse_catalog(lines);
  catalog.library = library;
  catalog.stage = stage;
  catalog.diagnostics = diagnostics;
  return catalog;
}

Catalog load_catalog(const MpiLibrary &library, const Environment &environment) {
  auto catalog = probe_catalog(library, environment, ProbeStage::before_init);
  if (catalog) return *std::move(catalog);
  throw std::runtime_error(library.to_string() +
                           " fails to start with these settings and environment" + catalog.error());
}

Catalog select_catalog(const std::vector<MpiLibrary> &libraries, ProbeStage stage,
                       const std::function<bool(const Catalog &)> &is_suitable) {
  const Environment environment = get_current_environment();
  std::optional<Catalog> first;
  std::string errors;
  for (const MpiLibrary &library : libraries) {
    auto catalog = probe_catalog(library, environment, stage);
    if (!catalog && stage == ProbeStage::after_init) {
      catalog = probe_catalog(library, environment, ProbeStage::before_init);
    }
    if (!catalog) {
      errors += "\n" + library.to_string() + ':' + catalog.error();
    } else if (is_suitable(*catalog)) {
      return *std::move(catalog);
    } else if (!first) {
      first = *std::move(catalog);
    }
  }
  if (first) return *std::move(first);
  throw std::runtime_error("cannot read the MPI library's variables; --mpi selects another" +
                           errors);
}

}  // namespace mpit::launch
