// Detects a candidate that changes the program's results.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mpit::tuning {

/// The parts of a program's output that are the same in all baseline runs.
///
/// Lines are compared in any order, because ranks interleave them. Decimal numbers may differ by
/// rounding. Lines that mention times or rates are ignored, because tuning changes them.
class OutputModel {
 public:
  void add_baseline(std::string_view output);

  /// A line that `output` lacks, adds or changes in those parts, or nothing if it agrees.
  std::optional<std::string> find_mismatch(std::string_view output) const;

 private:
  struct Number {
    long double value;
    long double tolerance;
    std::size_t line_index;  ///< in LineGroup::lines
  };

  /// The lines that are equal except for their numbers.
  struct LineGroup {
    std::vector<std::string> lines;
    /// For each position in the line, its numbers in ascending order. Empty if they vary.
    std::vector<std::vector<Number>> columns;
  };

  /// By the line with a placeholder for each number.
  using LineGroups = std::map<std::string, LineGroup>;

  static LineGroups parse(std::string_view output);
  static const Number *find_difference(const std::vector<Number> &expected,
                                       const std::vector<Number> &actual);

  std::optional<LineGroups> stable_groups_;
  bool has_varying_lines_ = false;
};

}  // namespace mpit::tuning
