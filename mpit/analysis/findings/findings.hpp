// Performance problems detected in a record. doc/reports.md states the rules and their thresholds.
#pragma once

#include <string>
#include <vector>

#include "analysis/record.hpp"

namespace mpit {

struct Finding {
  std::string kind{};
  /// The subtype: "measured" or "estimated", the type of a leaked object, and so on.
  std::string detail{};
  double seconds = 0;  ///< lost, summed over `ranks`
  Quantity bytes = 0;
  Quantity count = 0;        ///< of waits, messages, polls, objects or violations
  std::vector<int> ranks{};  ///< affected, ascending
  std::vector<int> peers{};  ///< that they wait for or send to, ascending
  int comm_group = -1;
  int site = -1;
  std::string message{};
  std::string advice{};
};

/// Ordered by descending `seconds`, then by descending severity.
std::vector<Finding> compute_findings(const Record &record);

}  // namespace mpit
