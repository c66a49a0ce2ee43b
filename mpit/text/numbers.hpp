// Human-readable numbers, with three significant digits.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "format/quantity.hpp"

namespace mpit::text {

std::string format_seconds(Quantity value);  ///< "250 us", "1.25 s", "2h 05m"
std::string format_bytes(Quantity value);    ///< "8 B", "4.00 MiB"
std::string format_count(Quantity value);    ///< "35,713"; "12.3 G" from a billion up
std::string format_percent(Quantity share);  ///< "4.2%" for 0.042

/// "1 rank", "2,048 ranks".
std::string format_quantity(Quantity number, std::string_view noun);

/// Ascending numbers as "0-3,8", truncated with "..." after five ranges.
std::string format_ranges(std::span<const int> numbers);

/// Ascending ranks as "rank 3", "ranks 0-3,8" or "512 ranks (0,8,16,24,...)".
std::string format_ranks(std::span<const int> ranks);

}  // namespace mpit::text
