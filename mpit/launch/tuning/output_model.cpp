#include "launch/tuning/output_model.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "text/strings.hpp"

namespace mpit::tuning {
namespace {

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// Coarsely printed times can be equal in all baseline runs, so they cannot be learned.
bool mentions_performance(std::string line) {
  constexpr std::array<std::string_view, 21> keywords{
      "time",    "times",   "timing", "runtime", "walltime", "wall",   "elapsed",
      "seconds", "second",  "sec",    "secs",    "s",        "ms",     "us",
      "usec",    "latency", "flops",  "mflops",  "gflops",   "tflops", "performance"};
  std::ranges::replace_if(line, [](unsigned char c) { return !std::isalpha(c) && c != '\''; }, ' ');
  return std::ranges::any_of(text::split(text::to_lower(line), ' '), [&](std::string_view word) {
    return std::ranges::contains(keywords, word);
  });
}

/// 0 for an integer. Otherwise one unit of the last printed digit, plus the rounding error of a
/// reordered sum, which is all there is to a residual near zero.
long double get_tolerance(std::string_view digits, long double value) {
  constexpr long double relative_error = 1e-6, absolute_error = 1e-12;
  const std::size_t exponent_start = std::min(digits.find_first_of("eE"), digits.size());
  const std::size_t point = digits.find('.');
  if (point == digits.npos && exponent_start == digits.size()) return 0;
  long double exponent = 0;
  if (exponent_start < digits.size()) {
    exponent = std::strtold(std::string(digits.substr(exponent_start + 1)).c_str(), nullptr);
  }
  if (point != digits.npos) exponent -= static_cast<long double>(exponent_start - point - 1);
  // With few digits, one unit is a real difference.
  const long double last_digit = std::min(std::pow(10.0L, exponent), std::abs(value) * 1e-3L);
  return last_digit + std::abs(value) * relative_error + absolute_error;
}

}  // namespace

OutputModel::LineGroups OutputModel::parse(std::string_view output) {
  LineGroups groups;
  for (const std::string &line : text::split(output, '\n')) {
    if (mentions_performance(line)) continue;
    std::string pattern;
    std::vector<Number> numbers;
    for (const char *cursor = line.data(), *end = cursor + line.size(); cursor != end;) {
      const char *start = cursor++;
      long double value = 0;
      if (is_digit(*start) || (*start == '-' && is_digit(*cursor))) {
        cursor = std::from_chars(start, end, value).ptr;
        numbers.emplace_back(value, get_tolerance({start, cursor}, value), 0);
        pattern += '\n';
      } else if (*start != ' ') {  // Padding depends on the numbers' widths.
        pattern += *start;
      }
    }
    if (pattern.empty()) continue;
    LineGroup &group = groups[pattern];
    group.columns.resize(numbers.size());
    for (std::size_t index = 0; index < numbers.size(); index++) {
      numbers[index].line_index = group.lines.size();
      group.columns[index].push_back(numbers[index]);
    }
    group.lines.push_back(line);
  }
  for (auto &[pattern, group] : groups) {
    for (auto &column : group.columns) std::ranges::sort(column, {}, &Number::value);
  }
  return groups;
}

const OutputModel::Number *OutputModel::find_difference(const std::vector<Number> &expected,
                                                        const std::vector<Number> &actual) {
  const auto [in_expected, in_actual] =
      std::ranges::mismatch(expected, actual, [](const Number &a, const Number &b) {
        return std::abs(a.value - b.value) <= std::max(a.tolerance, b.tolerance);
      });
  return in_expected == expected.end() ? nullptr : &*in_actual;
}

void OutputModel::add_baseline(std::string_view output) {
  const LineGroups groups = parse(output);
  if (!stable_groups_) stable_groups_ = groups;
  std::erase_if(*stable_groups_, [&](const auto &entry) {
    const auto found = groups.find(entry.first);
    const bool varies =
        found == groups.end() || found->second.lines.size() != entry.second.lines.size();
    has_varying_lines_ |= varies;
    return varies;
  });
  has_varying_lines_ |= groups.size() != stable_groups_->size();
  for (auto &[pattern, stable] : *stable_groups_) {
    const LineGroup &group = groups.at(pattern);
    for (std::size_t index = 0; index < stable.columns.size(); index++) {
      if (find_difference(stable.columns[index], group.columns[index])) stable.columns[index] = {};
    }
  }
}

std::optional<std::string> OutputModel::find_mismatch(std::string_view output) const {
  if (!stable_groups_) return std::nullopt;
  const LineGroups groups = parse(output);
  for (const auto &[pattern, group] : groups) {
    if (!has_varying_lines_ && !stable_groups_->contains(pattern)) return group.lines.front();
  }
  for (const auto &[pattern, stable] : *stable_groups_) {
    const auto found = groups.find(pattern);
    if (found == groups.end() || found->second.lines.size() != stable.lines.size()) {
      return stable.lines.front();
    }
    const LineGroup &group = found->second;
    for (std::size_t index = 0; index < stable.columns.size(); index++) {
      if (const Number *number = find_difference(stable.columns[index], group.columns[index])) {
        return group.lines[number->line_index];
      }
    }
  }
  return std::nullopt;
}

}  // namespace mpit::tuning
