#include "recorder/provider_variables.hpp"

#include "recorder/snapshot_values.hpp"
#include "recorder/threads.hpp"

namespace mpit::recording {
namespace {

bool is_table_column(std::string_view name) {
  return name.starts_with("mpit.site.") ||
         (name.starts_with("mpit.wait.") && name != "mpit.wait.best_seconds");
}

bool is_placement(const Variable &variable) {
  return variable.name.starts_with("mpit.place.") && !variable.is_cumulative();
}

}  // namespace

void ProviderVariables::add(Variable variable) {
  if (variable.bind != MPIT_BIND_GLOBAL || is_table_column(variable.name)) return;
  const int index = variable.index;
  std::unique_lock lock(mutex_);
  const auto previous = entries_.contains(index) ? entries_[index] : nullptr;
  lock.unlock();
  Value value_before_reload = previous ? previous->read() : Value();
  Handle handle = session_.open(variable);
  const bool is_sampled = !is_placement(variable) && samples_.select(variable);
  const auto entry = std::make_shared<const Entry>(std::move(variable), std::move(handle),
                                                   std::move(value_before_reload), is_sampled);
  lock.lock();
  entries_[index] = entry;
  if (is_sampled) sampled_entries_[index] = entry;
  lock.unlock();
}

bool ProviderVariables::contains(int index) const {
  const std::scoped_lock lock(mutex_);
  return entries_.contains(index);
}

Value ProviderVariables::Entry::read() const {
  Value value = handle.read();
  value.accumulate(value_before_reload, variable);
  return value;
}

ProviderVariables::Entries ProviderVariables::copy_entries(const Entries &entries) const {
  const std::scoped_lock lock(mutex_);
  return entries;
}

void ProviderVariables::sample(double seconds) const {
  for (const auto &[index, entry] : copy_entries(sampled_entries_)) {
    const Value value = entry->read();
    if (value.size() > 0) samples_.add_reading(entry->variable, seconds, value.get_sum());
  }
}

void ProviderVariables::read_placement() {
  run_with_private_descriptors([&] {
    for (const auto &[index, entry] : copy_entries(entries_)) {
      if (is_placement(entry->variable)) previous_values_[index] = entry->read();
    }
  });
}

void ProviderVariables::add_to(schema::Snapshot &snapshot) {
  for (const auto &[index, entry] : copy_entries(entries_)) {
    const Variable &variable = entry->variable;
    if (is_placement(variable) || (snapshot.status.is_post_mortem && !variable.is_from_mpit())) {
      add_value(snapshot, variable, previous_values_[index]);
    } else if (variable.is_from_mpit()) {
      add_value(snapshot, variable, entry->read());
    } else {
      add_value(snapshot, variable, previous_values_[index] = entry->read());
    }
  }
}

}  // namespace mpit::recording
