#include "recorder/settings.hpp"

namespace mpit::recording {

Settings::Settings(std::span<const std::string> assignments) {
  for (const std::string &assignment : assignments) {
    const std::size_t separator = assignment.find('=');
    if (separator == assignment.npos) continue;
    const std::string name = assignment.substr(0, separator);
    settings_.emplace_back(Variable::get_control(name),
                           Setting{name, assignment.substr(separator + 1), {}, {}});
  }
}

bool Settings::has_binding(int resource_type) const {
  return std::ranges::contains(settings_, resource_type,
                               [](const auto &entry) { return entry.first.bind; });
}

void Settings::apply_to(MPIT_MPI_Resource object, int resource_type) {
  for (auto &[variable, setting] : settings_) {
    if (variable.bind != resource_type) continue;
    try {
      if (object != MPIT_MPI_RESOURCE_NULL) write_control(variable, object, setting.requested);
      std::string value = read_control(variable, object);
      const std::scoped_lock lock(mutex_);
      setting.value = std::move(value);
    } catch (const std::runtime_error &error) {
      const std::scoped_lock lock(mutex_);
      setting.error = error.what();
    }
  }
}

void Settings::add_to(schema::Snapshot &snapshot) const {
  const std::scoped_lock lock(mutex_);
  for (const auto &[variable, setting] : settings_) snapshot.settings.push_back(setting);
}

}  // namespace mpit::recording
