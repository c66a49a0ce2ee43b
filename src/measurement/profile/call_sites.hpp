// Metrics by call site: an MPI function, and the address in the application that called it.
#pragma once

#include <algorithm>

#include "measurement/base/thread_state.hpp"
#include "measurement/profile/callers.hpp"
#include "support/hash_index.hpp"

namespace mpit::measurement {

struct alignas(64) CallSite {
  SharedValue<uint64_t> address;
  SharedValue<Function> function;
  SharedValue<int> object_type;
  Counter calls, bytes, ticks, empty_polls, imbalance_ticks;
  SharedValue<uint64_t> live_objects;
};

/// The function and call site that a metric is charged to.
struct CallOrigin {
  Function function = Function::none;
  CallSite *site = nullptr;  // null while no tool collects call sites
};

class CallSites {
 public:
  static constexpr int capacity = 8192;

  void initialize() {
    addresses_.initialize();
    std::ranges::fill(last_address_, addresses_.get_sentinel());
  }
  void publish();

  /// The row of a call that the application has made before; otherwise null.
  CallSite *find(ReturnAddress caller, Function function) {
    Address *&cached = last_address_[std::to_underlying(function)];
    if (cached->key != make_key(caller.address, function)) [[unlikely]]
      cached = addresses_.find(make_key(caller.address, function));
    if (__builtin_expect(!cached->site, 0) && cached->depth > 0) {
      return addresses_.find(make_key(read_stack(caller.stack, cached->depth), function))->site;
    }
    return cached->site;
  }

  /// The row of any call. It may release the lock.
  CallSite *find_or_add(ReturnAddress caller, Function function) {
    CallSite *site = find(caller, function);
    return __builtin_expect(site != nullptr, 1) ? site : add(caller, function);
  }

  /// A row's index; -1 for null.
  int get_index(const CallSite *site) const { return site ? static_cast<int>(site - rows_) : -1; }

 private:
  /// A return address: the application's, with its row, or a binding's or mpit's own.
  struct Address : support::HashNode {
    CallSite *site = nullptr;
    int depth = -1;  // words of stack up to the application's return address; 0 if that varies
  };

  static uint64_t make_key(void *address, Function function) {
    return reinterpret_cast<uintptr_t>(address) ^ static_cast<uint64_t>(function) << 54;
  }
  [[gnu::no_sanitize_address]] static void *read_stack(void *stack, int depth) {
    return static_cast<void **>(stack)[depth - 1];
  }
  [[gnu::noinline]] CallSite *add(ReturnAddress caller, Function function);
  CallSite *get_row(void *address, Function function);
  Address &get_address(void *address, Function function);

  support::HashIndex<Address> addresses_;
  Address *last_address_[function_count]{};  // by function: a loop calls from where it last did
  SharedValue<int> row_count_;
  bool has_overflowed_ = false;
  CallSite rows_[capacity];
};

MPIT_HIDDEN extern constinit CallSites call_sites;

}  // namespace mpit::measurement
