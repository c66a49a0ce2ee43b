#include "recorder/snapshot_values.hpp"

#include <cmath>

namespace mpit::recording {

double round_seconds(Quantity seconds) {
  const auto exact = static_cast<double>(seconds);
  return std::abs(exact) < 1e9 ? std::round(exact * 1e9) / 1e9 : exact;
}

Quantity round_if_timer(const Variable &variable, Quantity number) {
  const bool is_timer = variable.variable_class == MPIT_PERFVAR_CLASS_EVENT_TIMER;
  return is_timer ? round_seconds(number) : number;
}

void add_description(schema::Snapshot &snapshot, const Variable &variable) {
  snapshot.variables.push_back({variable.name, std::string(get_class_name(variable.variable_class)),
                                get_performance_description(variable.index)});
}

void add_value(schema::Snapshot &snapshot, const Variable &variable, const Value &value) {
  if (value.size() == 0) return;
  const bool includes_zeros = snapshot.status.rank == 0;
  if (value.is_text()) {
    std::string text = value.to_string();
    if (text.empty()) return;
    snapshot.texts.push_back({variable.name, std::move(text)});
  } else if (value.size() == 1 && !variable.name.starts_with("mpit.peer.")) {
    if (value.at(0) == 0 && !includes_zeros) return;
    snapshot.values.push_back({variable.name, round_if_timer(variable, value.at(0))});
    if (variable.name == "mpit.mpi.seconds")
      snapshot.status.mpi_seconds = round_seconds(value.at(0));
  } else {
    std::vector<SparseArray::Element> elements;
    value.for_each_nonzero([&](int index) {
      if (index < limits::ranks)
        elements.push_back({index, round_if_timer(variable, value.at(index))});
    });
    if (elements.empty() && !includes_zeros) return;
    snapshot.arrays.push_back(
        {variable.name, std::min(value.size(), limits::ranks), SparseArray(std::move(elements))});
    if (value.size() > limits::ranks) {
      snapshot.notes.push_back({"only the first " + std::to_string(limits::ranks) +
                                " elements of " + variable.name + " are recorded"});
    }
  }
  if (!variable.is_from_mpit()) add_description(snapshot, variable);
}

}  // namespace mpit::recording
