#pragma once

#include <functional>

#include "recorder/samples.hpp"

namespace mpit::recording {

/// The MPI library's own performance variables. Accessing them may call MPI, so every function but
/// add_to() is for the application's threads.
///
/// A variable that is bound to communicators has one value: the sum over its elements, combined
/// over the communicators. It covers MPI_COMM_WORLD, and every communicator if it is sampled.
class LibraryVariables {
 public:
  explicit LibraryVariables(Samples &samples) : samples_(samples) {}

  /// Starts to measure `variable`, if it is bound to the process or to communicators.
  void add(const Variable &variable);

  void add_communicator(MPIT_MPI_Resource communicator, bool is_world);
  void remove_communicator(MPIT_MPI_Resource communicator);

  void set_measuring(bool is_measuring) { session_.set_measuring(is_measuring); }
  bool has_sampled_variables() const { return has_sampled_variables_; }

  /// Reads the variables, at `seconds` since the start.
  void read_all(double seconds);

  /// Reads the sampled ones, unless another thread is reading or that has taken more than its share
  /// of the time. `get_seconds()` is the time since the start.
  void sample(const std::function<double()> &get_seconds);

  /// Adds the values that were read last.
  void add_to(schema::Snapshot &snapshot) const;

 private:
  struct Entry {
    Value read() const;
    Quantity merge(std::optional<Quantity> total, Quantity value) const;

    Variable variable;
    bool is_sampled;
    std::map<MPIT_MPI_Resource, Handle> handles{};
    std::optional<Quantity> freed_total{};  // of the communicators that were freed
  };

  void update(const Entry &entry, double seconds);

  Samples &samples_;
  Session session_;
  std::atomic<bool> has_sampled_variables_ = false;
  std::atomic<double> next_sample_seconds_ = -1;

  std::mutex entries_mutex_;
  std::vector<Entry> entries_;

  mutable std::mutex values_mutex_;  // is never held across a call into the library
  std::map<int, std::pair<Variable, Value>> values_;  // by variable index
};

}  // namespace mpit::recording
