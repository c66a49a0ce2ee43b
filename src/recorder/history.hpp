// A rank's totals over time and by phase. Here, `totals` is the Interval since the start.
#pragma once

#include <map>

#include "format/schema.hpp"
#include "recorder/variable.hpp"

namespace mpit::recording {

/// The interval between two readings of the totals.
Interval subtract(const Interval &later, const Interval &earlier);

/// Reads the totals so far.
class TotalsReader {
 public:
  explicit TotalsReader(const Session &session);

  /// `seconds` is the time since the start. No total is less than at the previous reading.
  Interval read(double seconds, bool is_measuring);

  /// How long the MPI call in progress has run.
  double read_call_seconds() const { return call_seconds_.read().as<double>(); }

 private:
  Handle call_seconds_;
  std::vector<std::pair<Interval::Total, Handle>> handles_;
  double previous_mpi_seconds_ = 0;
};

/// Totals by interval, in bounded memory: at `interval_limit`, adjacent intervals are merged.
class Timeline {
 public:
  static constexpr std::size_t interval_limit = 128;

  /// When the current interval ends, in seconds since the start.
  double get_deadline() const {
    return (boundaries_.empty() ? 0 : boundaries_.back().seconds) + interval_seconds_;
  }

  void end_interval(const Interval &totals);

  /// The last interval ends with `totals`.
  void add_to(schema::Snapshot &snapshot, const Interval &totals) const;

 private:
  double interval_seconds_ = 0.01;
  std::vector<Interval> boundaries_;  // the totals at the end of each interval
};

/// Totals by the level of MPI_Pcontrol.
class Phases {
 public:
  static constexpr std::size_t level_limit = 64;

  int get_level() const { return level_; }
  bool is_paused() const { return level_ == 0; }

  /// Ends the current phase with `totals`, and starts one of `level`.
  void enter(int level, const Interval &totals);

  /// Sets the status's phase and paused time, and adds a row for each level if it ever changed.
  void add_to(schema::Snapshot &snapshot, const Interval &totals) const;

 private:
  int level_ = 1;
  Interval totals_at_entry_;
  std::map<int, schema::Phase> by_level_;
  schema::Phase overflow_;
  double paused_seconds_ = 0;
};

}  // namespace mpit::recording
