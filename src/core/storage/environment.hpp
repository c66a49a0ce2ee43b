// A control variable's initial value, from the environment.
#pragma once

#include <vector>

#include "core/registry/variables.hpp"

namespace mpit::core {

/// Parses `text` into contiguous elements. Letter case and surrounding whitespace matter only in a
/// string. Throws a DeclarationError that lists the legal values.
std::vector<std::byte> parse_value(const Variable &variable, std::string_view text);

/// A variable's value in the environment. It is read before the variable is published, because
/// reading may run out of memory, and applied afterwards, because publishing may fail.
class EnvironmentSetting {
 public:
  /// `aliases` is the member of mpit_variable, and may be null.
  EnvironmentSetting(const Variable &variable, const char *aliases);

  /// Sets the variable, or records the error on its provider.
  void apply() const;

 private:
  const Variable &variable_;
  std::vector<std::byte> value_;
  std::string error_message_;
};

}  // namespace mpit::core
