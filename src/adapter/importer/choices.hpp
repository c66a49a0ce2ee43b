// MPICH's choices, such as its collective algorithms, are plain ints whose names stand only in the
// description: one line "name - explanation" for each, numbered from 0.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mpit::adapter::importer {

struct Choices {
  std::vector<std::string> names;  ///< In the order of their numbers.
  std::string description;         ///< With each choice on a line of its own.
};

/// Finds the choices in a description. There are none unless every name and number is certain.
Choices parse_choices(std::string_view description);

}  // namespace mpit::adapter::importer
