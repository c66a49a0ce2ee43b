#include "text/numbers.hpp"

#include <array>
#include <cmath>
#include <cstdint>

#include "support/json_writer.hpp"
#include "text/format.hpp"

namespace mpit::text {
namespace {

constexpr Quantity integer_limit = 18446744073709551616.0L;

bool is_integer(Quantity value) {
  return std::abs(value) < integer_limit &&
         static_cast<Quantity>(static_cast<std::uint64_t>(std::abs(value))) == std::abs(value);
}

std::string format_three_digits(Quantity value) {
  const Quantity size = std::abs(value);
  return text::format("{:.{}f}", static_cast<double>(value),
                      size < 9.995   ? 2
                      : size < 99.95 ? 1
                                     : 0);
}

std::string format_scaled(Quantity value, int step, std::span<const char *const> units) {
  std::size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); unit++) value /= step;
  return text::format("{} {}", format_three_digits(value), units[unit]);
}

}  // namespace

std::string format_seconds(Quantity value) {
  if (!std::isfinite(value)) return format_number(value);
  if (value < 0) return "-" + format_seconds(-value);
  if (value == 0) return "0 s";
  if (value < 999.5) return format_scaled(value * 1e9, 1000, std::array{"ns", "us", "ms", "s"});
  const double minutes = std::round(static_cast<double>(value) / 60);
  if (minutes < 60) return format_three_digits(value / 60) + " min";
  return text::format("{:.0f}h {:02.0f}m", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string format_bytes(Quantity value) {
  if (std::abs(value) < 999.5) return text::format("{:.0f} B", static_cast<double>(value));
  return format_scaled(value, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string format_count(Quantity value) {
  if (!std::isfinite(value)) return format_number(value);
  if (value < 0) return "-" + format_count(-value);
  if (value >= 1e9) return format_scaled(value, 1000, std::array{"", "k", "M", "G", "T", "P", "E"});
  if (value < 100 && !is_integer(value)) return text::format("{:.3g}", static_cast<double>(value));
  std::string digits = std::to_string(std::llround(value));
  for (auto index = std::ssize(digits) - 3; index > 0; index -= 3) digits.insert(index, ",");
  return digits;
}

std::string format_percent(Quantity share) {
  const auto value = static_cast<double>(share * 100);
  return text::format("{:.{}f}%", value, value != 0 && std::abs(value) < 9.95 ? 1 : 0);
}

std::string format_quantity(Quantity number, std::string_view noun) {
  return text::format("{} {}{}", format_count(number), noun, number == 1 ? "" : "s");
}

std::string format_ranges(std::span<const int> numbers) {
  constexpr int max_ranges = 5;
  std::string list;
  for (std::size_t first = 0, range_count = 0; first < numbers.size(); range_count++) {
    if (range_count > 0) list += ',';
    if (range_count == max_ranges) return list + "...";
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) last++;
    list += std::to_string(numbers[first]);
    if (last > first) list += text::format("-{}", numbers[last]);
    first = last + 1;
  }
  return list;
}

std::string format_ranks(std::span<const int> ranks) {
  const std::string list = format_ranges(ranks);
  if (list.ends_with("..."))
    return text::format("{} ({})", format_quantity(ranks.size(), "rank"), list);
  return (ranks.size() == 1 ? "rank " : "ranks ") + list;
}

}  // namespace mpit::text
