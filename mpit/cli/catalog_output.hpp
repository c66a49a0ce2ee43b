#pragma once

#include "launch/catalog.hpp"

namespace mpit::cli {

/// For each entry of a catalog, whether to show it.
using Selection = std::vector<bool>;

/// Prints the selected entries under their categories. Without `long_format`, each description is
/// truncated to one line.
void print_catalog_tree(const launch::Catalog &catalog, const Selection &selection,
                        bool long_format);

void print_catalog_json(const launch::Catalog &catalog, const Selection &selection);

}  // namespace mpit::cli
