#include "launch/environment.hpp"

#include <unistd.h>

#include <cstring>

namespace mpit::launch {

Environment get_current_environment() {
  Environment environment;
  for (char **entry = environ; *entry; entry++) {
    if (const char *equals = std::strchr(*entry, '=')) {
      environment.emplace(std::string_view(*entry, equals - *entry), equals + 1);
    }
  }
  return environment;
}

std::string get_value(const Environment &environment, const std::string &name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

}  // namespace mpit::launch
