// The search space of `mpit tune`.
#pragma once

#include "analysis/record.hpp"
#include "launch/catalog.hpp"

namespace mpit::tuning {

/// A collective is tuned if it takes at least this fraction of the ranks' time.
inline constexpr double min_time_share = 0.02;

/// A control variable, and the values to try.
struct TuningParameter {
  std::string name;
  std::vector<std::string> values;
  std::string reason{};  ///< why it was selected, unless the user named it
};

/// Parses the argument of --vary: NAME=A,B,C, or NAME for all its other choices.
/// Throws std::runtime_error for an invalid name or value.
TuningParameter parse_parameter(const std::string &argument, const launch::Catalog &catalog);

/// The algorithm variables of the collectives that reach min_time_share, by descending time.
std::vector<TuningParameter> select_parameters(const Record &record,
                                               const launch::Catalog &catalog);

}  // namespace mpit::tuning
