#include <algorithm>

#include "cli/catalog_output.hpp"
#include "cli/subcommands.hpp"
#include "support/name_pattern.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::cli {
namespace {

using namespace launch;

Selection select_entries(const Catalog &catalog, const ListOptions &options) {
  Selection selection(catalog.entries.size(), options.patterns.empty());
  for (const Category &category : catalog.categories) {
    if (!support::matches_any_pattern(category.name, options.patterns)) continue;
    for (const std::size_t index : category.entries) selection[index] = true;
  }
  const auto max_verbosity =
      std::ranges::find(verbosity_names, options.verbosity) - verbosity_names.begin();
  for (std::size_t index = 0; index < selection.size(); index++) {
    const CatalogEntry &entry = catalog.entries[index];
    selection[index] =
        (selection[index] || support::matches_any_pattern(entry.name, options.patterns)) &&
        (options.kinds.empty() || std::ranges::contains(options.kinds, entry.kind)) &&
        entry.verbosity <= max_verbosity;
  }
  return selection;
}

void report_no_match(const Catalog &catalog, const std::vector<std::string> &patterns) {
  std::vector<std::string> names;
  names.reserve(catalog.entries.size());
  for (const CatalogEntry &entry : catalog.entries) names.push_back(entry.name);
  const auto is_match = [&](const std::string &name) {
    return support::matches_any_pattern(name, patterns);
  };
  if (patterns.empty() || std::ranges::any_of(names, is_match)) {
    text::print(stderr, "mpit: nothing of that kind and verbosity matches\n");
  } else {
    text::print(stderr, "mpit: nothing matches.{}\n", text::suggest_names(patterns[0], names));
  }
}

}  // namespace

int execute_list(const ListOptions &options) {
  constexpr int max_entries_in_long_format = 5;
  const Catalog catalog =
      select_catalog(find_mpi_libraries(options.job.command, options.job.mpi_library),
                     ProbeStage::after_init, [&](const Catalog &candidate) {
                       return std::ranges::contains(select_entries(candidate, options), true);
                     });
  if (!options.json)
    text::print(stderr, "mpit: the MPI library is {}\n", catalog.library.to_string());
  if (catalog.stage != ProbeStage::after_init) {
    text::print(stderr, "mpit: MPI_Init fails here, so the variables that it adds are omitted\n");
  }
  const Selection selection = select_entries(catalog, options);
  const auto match_count = std::ranges::count(selection, true);
  if (options.json) {
    print_catalog_json(catalog, selection);
  } else {
    print_catalog_tree(catalog, selection,
                       options.long_format || match_count <= max_entries_in_long_format);
  }
  if (match_count == 0) report_no_match(catalog, options.patterns);
  return match_count == 0 ? 1 : 0;
}

}  // namespace mpit::cli
