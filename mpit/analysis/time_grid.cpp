#include "analysis/time_grid.hpp"

namespace mpit {

TimeGrid::TimeGrid(const Record &record) {
  constexpr std::size_t max_steps = 128;
  steps = std::min(record.timeline_interval_count, max_steps);
  step_seconds = ratio(record.timeline_seconds, steps);
  if (step_seconds == 0) steps = 0;
}

std::vector<Interval> TimeGrid::resample(std::span<const Interval> timeline) const {
  std::vector<Interval> grid(steps);
  double start = 0;
  std::size_t step = 0;
  for (const Interval &interval : timeline) {
    const double end = start + interval.seconds;
    for (; step < steps; step++) {
      const double step_end = step_seconds * static_cast<double>(step + 1);
      const double overlap = std::min(end, step_end) - std::max(start, step_end - step_seconds);
      if (overlap > 0) grid[step].add(interval, overlap / interval.seconds);
      if (step_end > end) break;
    }
    start = end;
  }
  return grid;
}

std::vector<Interval> TimeGrid::sum_over_ranks(const Record &record, const Visitor &visit) const {
  std::vector<Interval> totals(steps);
  read_timelines(record, [&](const Rank &rank, std::span<const Interval> timeline) {
    const std::vector<Interval> rank_steps = resample(timeline);
    visit(rank, timeline, rank_steps);
    for (std::size_t step = 0; step < steps; step++) totals[step].add(rank_steps[step]);
  });
  for (Interval &total : totals) total.seconds = step_seconds;
  return totals;
}

}  // namespace mpit
