#include "recorder/history.hpp"

#include <cmath>

#include "recorder/snapshot_values.hpp"

namespace mpit::recording {
namespace {

void round_times(Interval &interval) {
  interval.seconds = round_seconds(interval.seconds);
  interval.totals[Interval::mpi_seconds] = round_seconds(interval.totals[Interval::mpi_seconds]);
}

}  // namespace

Interval subtract(const Interval &later, const Interval &earlier) {
  Interval difference = later;
  difference.add(earlier, -1);
  round_times(difference);
  return difference;
}

TotalsReader::TotalsReader(const Session &session)
    : call_seconds_(session.open("mpit.mpi.call_seconds")) {
  static constexpr std::pair<Interval::Total, const char *> sources[] = {
      {Interval::mpi_seconds, "mpit.mpi.seconds"},
      {Interval::calls, "mpit.mpi.calls"},
      {Interval::sent_messages, "mpit.p2p.sent_messages"},
      {Interval::sent_bytes, "mpit.p2p.sent_bytes"},
      {Interval::received_bytes, "mpit.p2p.received_bytes"},
      {Interval::collective_bytes, "mpit.collective.bytes"},
      {Interval::rma_bytes, "mpit.rma.written_bytes"},
      {Interval::rma_bytes, "mpit.rma.read_bytes"},
      {Interval::io_bytes, "mpit.io.written_bytes"},
      {Interval::io_bytes, "mpit.io.read_bytes"}};
  for (const auto &[total, name] : sources) handles_.emplace_back(total, session.open(name));
}

Interval TotalsReader::read(double seconds, bool is_measuring) {
  Interval totals{seconds};
  for (const auto &[total, handle] : handles_) totals.totals[total] += handle.read().as<double>();
  // A call that returns between the two reads is missed until the next, and never counted twice.
  double &mpi_seconds = totals.totals[Interval::mpi_seconds];
  if (is_measuring) mpi_seconds += read_call_seconds();
  previous_mpi_seconds_ = mpi_seconds = std::max(mpi_seconds, previous_mpi_seconds_);
  return totals;
}

void Timeline::end_interval(const Interval &totals) {
  boundaries_.push_back(totals);
  if (boundaries_.size() < interval_limit) return;
  for (std::size_t i = 0; i < interval_limit / 2; i++) boundaries_[i] = boundaries_[2 * i + 1];
  boundaries_.resize(interval_limit / 2);
  interval_seconds_ *= 2;
}

void Timeline::add_to(schema::Snapshot &snapshot, const Interval &totals) const {
  Interval start;
  for (std::size_t i = 0; i <= boundaries_.size(); i++) {
    Interval end = i < boundaries_.size() ? boundaries_[i] : totals;
    // Microseconds take 10 bits fewer than nanoseconds.
    for (double *seconds : {&end.seconds, &end.totals[Interval::mpi_seconds]}) {
      *seconds = std::round(*seconds * 1e6) / 1e6;
    }
    snapshot.timeline.push_back(subtract(end, start));
    start = end;
  }
}

void Phases::enter(int level, const Interval &totals) {
  const bool has_row = by_level_.size() < level_limit || by_level_.contains(level_);
  schema::Phase &phase = has_row ? by_level_[level_] : overflow_;
  const Interval interval = subtract(totals, totals_at_entry_);
  phase.entries++;
  phase.add(interval);
  if (is_paused()) paused_seconds_ += interval.seconds;
  totals_at_entry_ = totals;
  level_ = level;
}

void Phases::add_to(schema::Snapshot &snapshot, const Interval &totals) const {
  snapshot.status.phase = level_;
  if (by_level_.empty()) return;
  Phases ended = *this;
  ended.enter(level_, totals);
  snapshot.status.paused_seconds = round_seconds(ended.paused_seconds_);
  for (const auto &[level, phase] : ended.by_level_) {
    snapshot.phases.emplace_back(phase).level = level;
  }
  if (ended.overflow_.entries > 0) {
    snapshot.phases.emplace_back(ended.overflow_).is_other = true;
    snapshot.notes.push_back({"the MPI_Pcontrol levels after the first " +
                              std::to_string(level_limit) + " are summed as one phase"});
  }
  std::ranges::for_each(snapshot.phases, round_times);
}

}  // namespace mpit::recording
