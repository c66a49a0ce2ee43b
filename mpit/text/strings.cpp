#include "text/strings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <ranges>
#include <utility>

namespace mpit::text {
namespace {

/// Includes the no-break and zero-width spaces of text copied from a web page.
constexpr std::array<std::string_view, 8> whitespace{" ",      "\t",     "\f",     "\x1a",
                                                     "\u00a0", "\u202f", "\u200b", "\ufeff"};

std::string convert_case(std::string_view text, int (*convert)(int)) {
  std::string result(text);
  for (char &byte : result) byte = static_cast<char>(convert(static_cast<unsigned char>(byte)));
  return result;
}

/// Levenshtein distance, except that deleting a prefix or suffix of `text` costs little.
double get_edit_distance(std::string_view pattern, std::string_view text) {
  constexpr double affix_cost = 0.05;
  std::vector<double> row(text.size() + 1);
  for (std::size_t j = 0; j < row.size(); j++) row[j] = affix_cost * static_cast<double>(j);
  for (const char letter : pattern) {
    double diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); j++) {
      const double replaced = std::exchange(diagonal, row[j]) + (letter == text[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return std::ranges::fold_left(
      row, row[0], [](double best, double cost) { return std::min(best + affix_cost, cost); });
}

}  // namespace

std::string_view trim_whitespace(std::string_view text) {
  for (std::size_t previous_size = 0; previous_size != text.size();) {
    previous_size = text.size();
    for (const std::string_view space : whitespace) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string to_lower(std::string_view text) { return convert_case(text, std::tolower); }

std::string to_upper(std::string_view text) { return convert_case(text, std::toupper); }

std::vector<std::string> split(std::string_view text, char separator) {
  if (text.empty()) return {""};
  return std::views::split(text, separator) | std::ranges::to<std::vector<std::string>>();
}

std::string join(std::span<const std::string> fields, std::string_view separator) {
  return std::views::join_with(fields, separator) | std::ranges::to<std::string>();
}

std::string quote_for_shell(std::string_view text) {
  const auto is_safe = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) ||
           std::string_view("_-+./:,").contains(byte);
  };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return std::string(text);
  return '\'' + join(split(text, '\''), R"('\'')") + '\'';
}

std::string suggest_names(std::string_view name, std::span<const std::string> known_names) {
  constexpr std::size_t max_name_length = 128, max_suggestions = 3;
  const std::string pattern = to_lower(name.substr(0, max_name_length));
  std::multimap<double, std::string> by_distance;
  for (const std::string &known : known_names) {
    const double distance = get_edit_distance(pattern, to_lower(known));
    if (2 * distance <= static_cast<double>(pattern.size())) by_distance.emplace(distance, known);
  }
  std::vector<std::string> names;
  for (const auto &[distance, known] : by_distance | std::views::take(max_suggestions)) {
    if (distance < by_distance.begin()->first + 2) names.push_back(known);
  }
  return names.empty() ? "" : " Did you mean " + join(names, " or ") + '?';
}

}  // namespace mpit::text
