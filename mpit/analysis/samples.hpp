#pragma once

#include "analysis/record.hpp"

namespace mpit {

/// A variable that was recorded over time.
struct SampledVariable {
  struct RankSeries {
    int rank;
    const SampleSeries *series;
    Quantity maximum;  ///< of its finite readings
  };

  std::string name;
  std::vector<RankSeries> ranks;  ///< ascending
};

/// Ordered by name. The result points into `record`.
std::vector<SampledVariable> get_sampled_variables(const Record &record);

}  // namespace mpit
