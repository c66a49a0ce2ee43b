#include "analysis/samples.hpp"

#include <cmath>
#include <limits>

namespace mpit {

std::vector<SampledVariable> get_sampled_variables(const Record &record) {
  std::map<std::string, std::vector<SampledVariable::RankSeries>> by_name;
  for (const Rank &rank : record.ranks) {
    for (const SampleSeries &series : rank.samples) {
      Quantity maximum = std::numeric_limits<Quantity>::lowest();
      for (const auto &point : series.points) {
        if (std::isfinite(point.maximum)) maximum = std::max(maximum, point.maximum);
      }
      by_name[record.variables[series.variable]].emplace_back(rank.rank, &series, maximum);
    }
  }
  std::vector<SampledVariable> variables;
  variables.reserve(by_name.size());
  for (auto &[name, ranks] : by_name) variables.emplace_back(name, std::move(ranks));
  return variables;
}

}  // namespace mpit
