#pragma once

#include <memory>

#include "recorder/samples.hpp"

namespace mpit::recording {

/// The process-wide performance variables of mpit and of every other provider.
///
/// No lock is held while a variable is read: a provider's callback may wait for a lock of its own,
/// whose holder may be calling into the recorder.
class ProviderVariables {
 public:
  explicit ProviderVariables(Samples &samples) : samples_(samples) {}

  /// Starts to measure `variable`, unless it is bound to objects or is a column of a table. One
  /// that is published again, as by a reloaded plugin, continues from its last value. Thread-safe.
  void add(Variable variable);

  /// Whether add() was called for the variable at `index`. Thread-safe.
  bool contains(int index) const;

  /// Thread-safe.
  void set_measuring(bool is_measuring) { session_.set_measuring(is_measuring); }

  /// Reads the sampled variables. This and the next two are for one thread.
  void sample(double seconds) const;

  /// Reads mpit.place.* for add_to(). They open files, so this starts a thread for them.
  void read_placement();

  /// A post-mortem `snapshot` gets the previous values of other providers, whose callbacks may need
  /// the threads and descriptors of the process.
  void add_to(schema::Snapshot &snapshot);

 private:
  struct Entry {
    Value read() const;

    Variable variable;
    Handle handle;
    Value value_before_reload;
    bool is_sampled;
  };
  using Entries = std::map<int, std::shared_ptr<const Entry>>;  // by variable index

  Entries copy_entries(const Entries &entries) const;

  Samples &samples_;
  Session session_;
  mutable std::mutex mutex_;  // for the next two
  Entries entries_, sampled_entries_;
  std::map<int, Value> previous_values_;
};

}  // namespace mpit::recording
