#pragma once

#include "analysis/record.hpp"

namespace mpit {

/// Equal steps from the start of a job to its end, on which the ranks' timelines can be compared.
struct TimeGrid {
  explicit TimeGrid(const Record &record);

  /// The totals of all ranks in each step, with the step's length as `seconds`. Also passes each
  /// rank's own timeline to `visit`, as recorded and by step. A step's `seconds` are 0 once the
  /// timeline has ended.
  using Visitor = std::function<void(const Rank &, std::span<const Interval> timeline,
                                     std::span<const Interval> steps)>;
  std::vector<Interval> sum_over_ranks(const Record &record, const Visitor &visit) const;

  std::size_t steps = 0;
  double step_seconds = 0;

 private:
  std::vector<Interval> resample(std::span<const Interval> timeline) const;
};

}  // namespace mpit
