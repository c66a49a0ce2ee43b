// What a reader accepts. doc/record-format.md lists these too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace mpit {

namespace limits {
inline constexpr int format_version = 2;
inline constexpr std::uint64_t host_file_bytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t json_file_bytes = 256 << 20;
inline constexpr std::size_t line_bytes = 32 << 20;
inline constexpr std::size_t nesting = 16;
inline constexpr int ranks = 1 << 22;         ///< and elements of an array
inline constexpr std::size_t rows = 1 << 16;  ///< of one table of a rank
inline constexpr std::size_t name_bytes = 1 << 16;
inline constexpr double amount = 1e20;  ///< any count, size or time
}  // namespace limits

/// Input that violates the format or a limit.
class FormatError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace mpit
