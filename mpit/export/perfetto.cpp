
#include <cmath>

#include "analysis/time_grid.hpp"
#include "export/exports.hpp"
#include "text/format.hpp"

namespace mpit {
namespace {

constexpr std::array<std::string_view, Interval::names.size()> track_names{
    "time in MPI (%)",  "MPI calls/s",        "sent messages/s",   "sent bytes/s",
    "received bytes/s", "collective bytes/s", "one-sided bytes/s", "file bytes/s"};

/// A viewer shows a few hundred processes at most: here, those least and most in MPI.
std::vector<const Rank *> select_ranks(const Record &record) {
  constexpr std::ptrdiff_t ranks_per_extreme = 128;
  std::vector<const Rank *> ranks;
  ranks.reserve(record.ranks.size());
  for (const Rank &rank : record.ranks) ranks.push_back(&rank);
  if (std::ssize(ranks) <= 2 * ranks_per_extreme) return ranks;
  std::stable_sort(ranks.begin(), ranks.end(), [&](auto *a, auto *b) {
    return record.get_mpi_seconds(*a) < record.get_mpi_seconds(*b);
  });
  ranks.erase(ranks.begin() + ranks_per_extreme, ranks.end() - ranks_per_extreme);
  return ranks;
}

void write_event(JsonWriter &json, int pid, std::string_view type, std::string_view title,
                 double seconds, std::string_view key, const auto &value) {
  json.object([&] {
    json.member("ph", type);
    json.member("name", title);
    json.member("pid", pid);
    json.member("ts", std::round(seconds * 1e6));
    json.key("args").object([&] { json.member(key, value); });
  });
}

/// A counter track for each sampled variable. A track can hold only finite values.
void write_samples(JsonWriter &json, int pid, const Record &record, const Rank &rank) {
  for (const SampleSeries &series : rank.samples) {
    for (const SampleSeries::Point &point : series.points) {
      if (!std::isfinite(point.value)) continue;
      write_event(json, pid, "C", record.variables[series.variable], point.seconds, "value",
                  point.value);
    }
  }
}

/// The tracks of `ranks` ranks together, as one process.
void write_process(JsonWriter &json, int pid, const std::string &name,
                   const std::vector<Interval> &timeline, std::size_t ranks) {
  write_event(json, pid, "M", "process_name", 0, "name", name);
  for (std::size_t track = 0; track < track_names.size(); track++) {
    const auto total = static_cast<Interval::Total>(track);
    const auto is_zero = [&](const Interval &interval) { return interval.totals[total] == 0; };
    if (std::all_of(timeline.begin(), timeline.end(), is_zero)) continue;
    const double scale = total == Interval::mpi_seconds ? ratio(100, ranks) : 1;
    double time = 0;
    for (const Interval &interval : timeline) {
      write_event(json, pid, "C", track_names[track], time, "value",
                  interval.get_rate(total) * scale);
      time += interval.seconds;
    }
    write_event(json, pid, "C", track_names[track], time, "value", 0);
  }
}

}  // namespace

void write_perfetto(std::ostream &out, const Record &record) {
  const std::vector<const Rank *> ranks = select_ranks(record);
  std::map<const Rank *, std::vector<Interval>> timelines;
  for (const Rank *rank : ranks) timelines[rank];
  const std::vector<Interval> totals = TimeGrid(record).sum_over_ranks(
      record, [&](const Rank &rank, std::span<const Interval> timeline, auto) {
        if (timelines.contains(&rank)) timelines[&rank].assign_range(timeline);
      });
  JsonWriter json(out);
  json.object([&] {
    json.key("traceEvents").list([&] {
      write_process(json, 1, "all ranks", totals, record.ranks.size());
      for (const Rank *rank : ranks) {
        write_process(json, rank->rank + 2, text::format("rank {} ({})", rank->rank, rank->host),
                      timelines[rank], 1);
        write_samples(json, rank->rank + 2, record, *rank);
      }
    });
  });
}

}  // namespace mpit
