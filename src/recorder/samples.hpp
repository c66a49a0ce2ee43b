#pragma once

#include <map>
#include <mutex>

#include "format/schema.hpp"
#include "recorder/variable.hpp"

namespace mpit::recording {

/// The values over time of the variables that the user selected, in bounded memory. Thread-safe.
class Samples {
 public:
  static constexpr std::size_t variable_limit = 256, point_limit = 256;
  static constexpr double initial_interval_seconds = 0.01;

  explicit Samples(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {}

  bool has_patterns() const { return !patterns_.empty(); }

  /// Starts a series if a pattern matches the name of `variable` or of a category that contains it.
  /// Returns whether it has one.
  bool select(const Variable &variable);

  /// Adds a reading, at `seconds` since the start, of a variable that was selected.
  void add_reading(const Variable &variable, double seconds, Quantity value);

  void add_to(schema::Snapshot &snapshot) const;

 private:
  struct Point {
    void merge(const Point &later);

    double seconds;
    Quantity value, minimum, maximum;
  };

  /// Has at most one point for each multiple of the interval, which doubles at `point_limit`.
  struct Series {
    void append(const Point &point);

    Variable variable;
    double interval_seconds = initial_interval_seconds;
    std::vector<Point> points{};
  };

  bool matches(const Variable &variable) const;

  const std::vector<std::string> patterns_;
  mutable std::mutex mutex_;
  std::map<int, Series> series_;  // by variable index
  bool has_overflowed_ = false;
};

}  // namespace mpit::recording
