// The functions that libmpit-mpi exports. The loader and the adapters index their tables alike.
#pragma once

#include <cstdint>
#include <iterator>

namespace mpit {

/// In alphabetical order, each followed by its profiling twin.
enum class Symbol : uint16_t {
#define MPIT_SYMBOL(name) name, P##name,
#include "functions/symbols.inc"
#undef MPIT_SYMBOL
  count
};

constexpr auto symbol_count = static_cast<uint32_t>(Symbol::count);

constexpr bool is_profiling_symbol(uint32_t index) { return index % 2 == 1; }

/// The names of the twins. Characters rather than pointers, which would need relocation.
inline constexpr char profiling_symbol_names[symbol_count / 2][40] = {
#define MPIT_SYMBOL(name) "P" #name,
#include "functions/symbols.inc"
#undef MPIT_SYMBOL
};

constexpr const char *get_symbol_name(uint32_t index) {
  return profiling_symbol_names[index / 2] + (is_profiling_symbol(index) ? 0 : 1);
}

/// Differs between two builds whose indices differ.
constexpr uint64_t symbol_digest = [] {
  uint64_t digest = 0;
  for (const auto &name : profiling_symbol_names) {
    for (const char character : name) digest = digest * 131 + character;
  }
  return digest;
}();

}  // namespace mpit
