#pragma once

#include <map>
#include <string>

namespace mpit::launch {

using Environment = std::map<std::string, std::string>;

/// A copy of this process's environment.
Environment get_current_environment();

/// The value of `name`, or an empty string if it is not set.
std::string get_value(const Environment &environment, const std::string &name);

}  // namespace mpit::launch
