#include "recorder/library_variables.hpp"

#include "recorder/snapshot_values.hpp"

namespace mpit::recording {

void LibraryVariables::add(const Variable &variable) {
  const bool is_global = variable.bind == MPIT_BIND_GLOBAL;
  if (!is_global && variable.bind != MPIT_BIND_MPI_COMMUNICATOR) return;
  if (!is_global && variable.datatype == MPIT_CHAR) return;
  Entry entry{variable, samples_.select(variable)};
  if (is_global) entry.handles.emplace(MPIT_MPI_RESOURCE_NULL, session_.open(variable));
  if (entry.is_sampled) has_sampled_variables_ = true;
  const std::scoped_lock lock(entries_mutex_);
  entries_.push_back(std::move(entry));
}

void LibraryVariables::add_communicator(MPIT_MPI_Resource communicator, bool is_world) {
  if (!is_world && !has_sampled_variables_) return;
  const std::scoped_lock lock(entries_mutex_);
  for (Entry &entry : entries_) {
    if (entry.variable.bind == MPIT_BIND_GLOBAL || (!is_world && !entry.is_sampled)) continue;
    entry.handles.emplace(communicator, session_.open(entry.variable, communicator));
  }
}

void LibraryVariables::remove_communicator(MPIT_MPI_Resource communicator) {
  if (!has_sampled_variables_) return;
  const std::scoped_lock lock(entries_mutex_);
  for (Entry &entry : entries_) {
    const auto node = entry.handles.extract(communicator);
    if (!node || !entry.variable.has_history()) continue;
    entry.freed_total = entry.merge(entry.freed_total, node.mapped().read().get_sum());
  }
}

Quantity LibraryVariables::Entry::merge(std::optional<Quantity> total, Quantity value) const {
  if (!total) return value;
  return variable.has_history() ? variable.combine(*total, value) : *total + value;
}

Value LibraryVariables::Entry::read() const {
  if (variable.bind == MPIT_BIND_GLOBAL) return handles.begin()->second.read();
  std::optional<Quantity> total = freed_total;
  for (const auto &[communicator, handle] : handles) {
    if (const Value value = handle.read(); value.size() > 0) total = merge(total, value.get_sum());
  }
  if (!total) return {};
  Value value(MPIT_DOUBLE, 1);
  const auto number = static_cast<double>(*total);
  std::memcpy(value.data(), &number, sizeof number);
  return value;
}

void LibraryVariables::update(const Entry &entry, double seconds) {
  Value value = entry.read();
  if (value.size() == 0) return;
  if (entry.is_sampled) samples_.add_reading(entry.variable, seconds, value.get_sum());
  const std::scoped_lock lock(values_mutex_);
  values_.try_emplace(entry.variable.index, entry.variable, Value()).first->second.second =
      std::move(value);
}

void LibraryVariables::read_all(double seconds) {
  const std::scoped_lock lock(entries_mutex_);
  for (const Entry &entry : entries_) update(entry, seconds);
}

// A token bucket: sparse calls are all sampled, and frequent ones slow down by a bounded factor.
void LibraryVariables::sample(const std::function<double()> &get_seconds) {
  constexpr double max_time_share = 0.02, burst_seconds = 0.05;
  const double start = get_seconds();
  if (start < next_sample_seconds_.load(std::memory_order_relaxed)) return;
  const std::unique_lock lock(entries_mutex_, std::try_to_lock);
  if (!lock) return;
  for (const Entry &entry : entries_) {
    if (entry.is_sampled) update(entry, start);
  }
  // A thread that was descheduled meanwhile must not suspend sampling for long.
  const double end = get_seconds(), delay = std::min((end - start) / max_time_share, burst_seconds);
  next_sample_seconds_ = std::max(next_sample_seconds_.load(), end - burst_seconds / 2) + delay;
}

void LibraryVariables::add_to(schema::Snapshot &snapshot) const {
  const std::scoped_lock lock(values_mutex_);
  for (const auto &[index, entry] : values_) add_value(snapshot, entry.first, entry.second);
}

}  // namespace mpit::recording
