// Facts about control variables that MPI_T does not report. A variable's name identifies its
// library.
#pragma once

#include <optional>
#include <string>

#include "launch/config.hpp"

namespace mpit::launch {

/// The environment variable that sets the process-wide control variable `variable`.
std::string get_environment_name(const std::string &variable);

/// The legal values of a string variable; empty if it is not known to have a fixed list.
std::vector<std::string> get_string_choices(const std::string &variable,
                                            const std::string &description);

/// The MPI function whose algorithm `variable` selects, if there is one.
std::optional<std::string> get_selected_collective(const std::string &variable);

/// Whether the algorithm `setting` selects gives wrong results for a non-commutative operator.
bool requires_commutative_operator(const Setting &setting);

/// The settings without which the library ignores `variable`.
Settings get_prerequisites(const std::string &variable);

}  // namespace mpit::launch
