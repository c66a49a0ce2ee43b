#include "launch/tuning/parameters.hpp"

#include <map>
#include <ranges>

#include "launch/library_quirks.hpp"
#include "launch/settings.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::tuning {
namespace {

std::vector<std::string> get_other_choices(const launch::CatalogEntry &variable) {
  std::vector<std::string> choices = variable.choices;
  std::erase(choices, variable.value);
  return choices;
}

}  // namespace

TuningParameter parse_parameter(const std::string &argument, const launch::Catalog &catalog) {
  const bool has_values = argument.contains('=');
  const auto setting = launch::parse_setting(has_values ? argument : argument + '=', "--vary");
  if (!setting) throw std::runtime_error(setting.error());
  const launch::CatalogEntry &variable = launch::resolve_variable(*setting, catalog);
  if (!has_values) {
    if (!variable.choices.empty()) return {variable.name, get_other_choices(variable)};
    throw std::runtime_error(text::format(
        "--vary: {0} has no list of choices; give values, as in {0}=1,2", variable.name));
  }
  TuningParameter parameter{variable.name, {}};
  for (const std::string &value : text::split(setting->value, ',')) {
    const launch::Setting candidate{variable.name, std::string(text::trim_whitespace(value)),
                                    setting->origin};
    parameter.values.push_back(
        launch::validate_settings({candidate}, catalog).settings.back().value);
  }
  return parameter;
}

std::vector<TuningParameter> select_parameters(const Record &record,
                                               const launch::Catalog &catalog) {
  double total_seconds = 0;
  for (const Rank &rank : record.ranks) total_seconds += rank.get_measured_seconds();
  std::multimap<double, TuningParameter, std::greater<>> by_share;
  for (const launch::CatalogEntry &variable : catalog.entries) {
    const auto function = launch::get_selected_collective(variable.name);
    if (!function || variable.choices.empty()) continue;
    const double share = ratio(record.get_sum("mpit." + *function + ".seconds"), total_seconds);
    if (share < min_time_share) continue;
    const auto reason =
        text::format("{} takes {} of the time", *function, text::format_percent(share));
    by_share.emplace(share, TuningParameter{variable.name, get_other_choices(variable), reason});
  }
  return by_share | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace mpit::tuning
