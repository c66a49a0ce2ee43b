// Publishing the library's variables.
#pragma once

#include <memory>

#include "adapter/importer/handles.hpp"

namespace mpit::adapter::importer {

/// What the library says of a variable, in mpit's terms, before it is published.
struct ImportedVariable {
  std::string name;
  std::string description;
  Items items;  ///< Of its enumeration, if it has one.
  mpit_variable declaration{};
  std::unique_ptr<Variable> variable;
};

/// Each publishes the variable with the library's `index` and returns mpit's index, or -1 if the
/// library does not describe it at present. The first adds a variable of the process to
/// `shared_variables`.
int import_controlvar(const ToolFunctions &functions, mpit_provider provider, int index,
                      std::vector<Variable *> &shared_variables);
int import_perfvar(const ToolFunctions &functions, mpit_provider provider, int index);

}  // namespace mpit::adapter::importer
