#include "measurement/profile/callers.hpp"

#include <dlfcn.h>
#include <strings.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>
#include <utility>

#include "support/modules.hpp"

namespace mpit::measurement {
namespace {

constexpr std::string_view binding_libraries[] = {
    "/libmpichfort", "/libmpichcxx",   "/libmpifort", "/libmpicxx",
    "/libmpi_mpifh", "/libmpi_usempi", "/libmpi_cxx"};
constexpr std::string_view binding_prefixes[] = {"mpi_",  "pmpi_",    "pmpir_",
                                                 "ompi_", "_ZNK3MPI", "_ZN3MPI"};

CallerKind look_up_caller(void *address) {
  const auto module = support::find_module(address);
  if (!module) return CallerKind::other;
  if (module->contains(reinterpret_cast<void *>(&look_up_caller))) return CallerKind::adapter;
  const std::string_view path = module->name;
  if (std::ranges::none_of(binding_libraries, [&](auto name) { return path.contains(name); })) {
    return CallerKind::other;
  }
  Dl_info symbol{};
  dladdr(address, &symbol);
  const bool is_mpi_function =
      symbol.dli_sname && std::ranges::any_of(binding_prefixes, [&](std::string_view prefix) {
        return strncasecmp(symbol.dli_sname, prefix.data(), prefix.size()) == 0;
      });
  return is_mpi_function ? CallerKind::binding : CallerKind::binding_helper;
}

/// An address and its kind share a word, so that nested calls need no lock. Collisions probe
/// linearly, because a lookup takes microseconds.
constexpr int cache_bits = 12;
constexpr uint64_t probe_count = 8;
constinit std::array<std::atomic<uint64_t>, (1 << cache_bits) + probe_count> cache{};

}  // namespace

CallerKind classify_caller(void *address) noexcept {
  const uint64_t key = reinterpret_cast<uintptr_t>(address);
  const uint64_t first_slot = key * 0x9e3779b97f4a7c15 >> (64 - cache_bits);
  uint64_t slot = first_slot;
  for (; slot < first_slot + probe_count; ++slot) {
    const uint64_t cached = cache[slot].load(std::memory_order_relaxed);
    if (cached >> 2 == key) return static_cast<CallerKind>(cached & 3);
    if (!cached) break;
  }
  const CallerKind kind = look_up_caller(address);
  cache[slot < first_slot + probe_count ? slot : first_slot].store(
      key << 2 | std::to_underlying(kind), std::memory_order_relaxed);
  return kind;
}

ReturnAddress find_application_frame(void *address) noexcept {
  struct Search {
    void *start;
    bool has_passed_start;
    ReturnAddress frame;
  } search{address, false, {}};

  _Unwind_Backtrace(
      [](_Unwind_Context *context, void *data) {
        auto &search = *static_cast<Search *>(data);
        auto *address = reinterpret_cast<void *>(_Unwind_GetIP(context));
        search.has_passed_start |= address == search.start;
        if (!search.has_passed_start || classify_caller(address) != CallerKind::other) {
          return _URC_NO_REASON;
        }
        search.frame = {address, reinterpret_cast<void *>(_Unwind_GetCFA(context))};
        return _URC_END_OF_STACK;
      },
      &search);
  return search.frame;
}

}  // namespace mpit::measurement
