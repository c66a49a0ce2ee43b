#include "recorder/samples.hpp"

#include <cmath>

#include "recorder/snapshot_values.hpp"
#include "support/name_pattern.hpp"

namespace mpit::recording {
namespace {

struct Category {
  explicit Category(int index) {
    int variable_count = 0, child_count = 0;
    name = read_api_string([&](char *text, int *length) {
      return MPIT_Category_get_info(index, text, length, nullptr, nullptr, nullptr, &variable_count,
                                    &child_count);
    });
    variables.resize(variable_count, -1);
    children.resize(child_count, -1);
    MPIT_Category_get_perfvars(index, variable_count, variables.data());
    MPIT_Category_get_categories(index, child_count, children.data());
  }

  bool contains(int variable) const {
    return std::ranges::contains(variables, variable) ||
           std::ranges::any_of(children,
                               [&](int child) { return Category(child).contains(variable); });
  }

  std::string name;
  std::vector<int> variables, children;
};

}  // namespace

bool Samples::matches(const Variable &variable) const {
  const std::string &name = variable.name;
  if (support::matches_any_pattern(name, patterns_)) return true;
  // A provider's categories are the prefixes of its variables' names.
  for (std::size_t dot = name.find('.'); dot != name.npos; dot = name.find('.', dot + 1)) {
    if (support::matches_any_pattern(name.substr(0, dot), patterns_)) return true;
  }
  if (!variable.is_from_mpi_library()) return false;
  int category_count = 0;
  MPIT_Category_get_num(&category_count);
  for (int index = 0; index < category_count; index++) {
    const Category category(index);
    if (support::matches_any_pattern(category.name, patterns_) &&
        category.contains(variable.index)) {
      return true;
    }
  }
  return false;
}

bool Samples::select(const Variable &variable) {
  if (!has_patterns() || variable.datatype == MPIT_CHAR || !matches(variable)) return false;
  const std::scoped_lock lock(mutex_);
  if (series_.size() < variable_limit) series_.try_emplace(variable.index, variable);
  const bool has_series = series_.contains(variable.index);
  has_overflowed_ |= !has_series;
  return has_series;
}

void Samples::Point::merge(const Point &later) {
  *this = {std::max(seconds, later.seconds), later.value, std::fmin(minimum, later.minimum),
           std::fmax(maximum, later.maximum)};
}

void Samples::Series::append(const Point &point) {
  if (!points.empty() && std::floor(point.seconds / interval_seconds) <=
                             std::floor(points.back().seconds / interval_seconds)) {
    points.back().merge(point);
  } else {
    points.push_back(point);
  }
}

void Samples::add_reading(const Variable &variable, double seconds, Quantity value) {
  value = round_if_timer(variable, value);
  const std::scoped_lock lock(mutex_);
  Series &series = series_.at(variable.index);
  series.append({std::round(seconds * 1e6) / 1e6, value, value, value});
  while (series.points.size() > point_limit) {
    series.interval_seconds *= 2;
    for (const Point &point : std::exchange(series.points, {})) series.append(point);
  }
}

void Samples::add_to(schema::Snapshot &snapshot) const {
  const std::scoped_lock lock(mutex_);
  for (const auto &[index, series] : series_) {
    const auto get_column = [&](auto member) {
      std::vector<SparseArray::Element> elements;
      elements.reserve(series.points.size());
      for (int row = 0; const Point &point : series.points) {
        elements.push_back({row++, point.*member});
      }
      return SparseArray(std::move(elements));
    };
    snapshot.samples.push_back({series.variable.name, static_cast<int>(series.points.size()),
                                get_column(&Point::seconds), get_column(&Point::value),
                                get_column(&Point::minimum), get_column(&Point::maximum)});
    if (!std::ranges::contains(snapshot.variables, series.variable.name, &schema::Variable::name)) {
      add_description(snapshot, series.variable);
    }
  }
  if (has_overflowed_) {
    snapshot.notes.push_back({"only the first " + std::to_string(variable_limit) +
                              " variables that match the sample patterns are sampled"});
  }
  if (has_patterns() && series_.empty()) {
    snapshot.notes.push_back({"no performance variable matches the sample patterns"});
  }
}

}  // namespace mpit::recording
