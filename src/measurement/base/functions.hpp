// The MPI functions that are counted. Their IDs are the same for every MPI library.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace mpit::measurement {

/// An item of the enumeration of mpit.mpi.function.
enum class Function : uint32_t {
  none,
#define MPIT_COUNTED_FUNCTION(name, ...) name,
#include "functions/counted.inc"
#undef MPIT_COUNTED_FUNCTION
  internal,  // marks a thread whose calls are not the application's
};

constexpr uint32_t function_count = std::to_underlying(Function::internal);

/// A function and the index of the symbol that was called, in one word so that one store sets both.
enum class EntryPoint : uint32_t {};

constexpr EntryPoint make_entry_point(Function function, uint32_t symbol_index = 0) {
  return EntryPoint{symbol_index << 16 | std::to_underlying(function)};
}
constexpr Function get_function(EntryPoint entry) {
  return Function{std::to_underlying(entry) & 0xffff};
}
constexpr uint32_t get_symbol_index(EntryPoint entry) { return std::to_underlying(entry) >> 16; }

constexpr EntryPoint outside_mpi = make_entry_point(Function::none);

/// An item of the enumeration of mpit.mpi.state.
enum class CallCategory : uint8_t {
  outside,
  point_to_point,
  waiting,
  collective,
  one_sided,
  io,
  other
};

struct FunctionInfo {
  const char *name;
  CallCategory category;
  bool moves_data;
};

inline constexpr std::array<FunctionInfo, function_count> function_infos{{
    {"none", CallCategory::outside, false},
#define MPIT_COUNTED_FUNCTION(name, category, moves_data) \
  {"MPI_" #name, CallCategory::category, moves_data},
#include "functions/counted.inc"
#undef MPIT_COUNTED_FUNCTION
}};

}  // namespace mpit::measurement
