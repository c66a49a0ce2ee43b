// The exported MPI functions. Each is one jump through a table, and so serves every ABI.
#include <utility>

#include "loader/binding.hpp"

// The integer argument registers. Arguments on the stack stay in place across a tail call.
#ifdef __x86_64__
#define MPIT_PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f
#define MPIT_ARGUMENTS a, b, c, d, e, f
#else
#define MPIT_PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h
#define MPIT_ARGUMENTS a, b, c, d, e, f, g, h
#endif

namespace mpit::loader {
namespace {

using Word = intptr_t;
using Function = int (*)(MPIT_PARAMETERS);

/// The target sees the application's return address, as on every later call.
template <uint32_t index>
int resolve_and_jump(MPIT_PARAMETERS) {
  const auto target =
      reinterpret_cast<Function>(resolve_symbol(index, __builtin_return_address(0)));
  [[clang::musttail]] return target(MPIT_ARGUMENTS);
}

constinit Function jump_table[symbol_count] = {
#define MPIT_SYMBOL(name)                             \
  resolve_and_jump<std::to_underlying(Symbol::name)>, \
      resolve_and_jump<std::to_underlying(Symbol::P##name)>,
#include "functions/symbols.inc"
#undef MPIT_SYMBOL
};

}  // namespace

void set_jump_target(uint32_t index, void *target) {
  __atomic_store_n(&jump_table[index], reinterpret_cast<Function>(target), __ATOMIC_RELEASE);
}

#define MPIT_STUB(name)                                                                      \
  extern "C" [[gnu::visibility("default")]] int name(MPIT_PARAMETERS) {                      \
    [[clang::musttail]] return jump_table[std::to_underlying(Symbol::name)](MPIT_ARGUMENTS); \
  }
#define MPIT_SYMBOL(name) MPIT_STUB(name) MPIT_STUB(P##name)
#include "functions/symbols.inc"

}  // namespace mpit::loader
