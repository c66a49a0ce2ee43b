#include "measurement/profile/call_sites.hpp"

#include "measurement/base/mode.hpp"
#include "measurement/base/notes.hpp"
#include "measurement/base/publisher.hpp"

namespace mpit::measurement {
namespace {

/// A binding that uses more words of stack is unwound at each call. A cached depth can be wrong
/// once, and so must not reach past the top of the stack.
constexpr ptrdiff_t max_cached_depth = 256;

/// Unwinding takes a microsecond, so it is done once: the application's return address lies at the
/// same depth of the stack next time.
[[gnu::no_sanitize_address]] int get_depth(ReturnAddress frame, void *stack) {
  auto **top = static_cast<void **>(frame.stack);
  const ptrdiff_t depth = top - static_cast<void **>(stack);
  const bool is_usable = depth > 0 && depth <= max_cached_depth && top[-1] == frame.address;
  return is_usable ? static_cast<int>(depth) : 0;
}

}  // namespace

constinit CallSites call_sites;

CallSite *CallSites::add(ReturnAddress caller, Function function) {
  const int cached_depth = addresses_.find(make_key(caller.address, function))->depth;
  const ReturnAddress frame = run_unlocked([&] {
    const bool is_application = classify_caller(caller.address) == CallerKind::other;
    return is_application ? caller : find_application_frame(caller.address);
  });
  if (frame.address != caller.address) {
    const int depth = frame.stack ? get_depth(frame, caller.stack) : 0;
    const bool is_constant = cached_depth < 0 || depth == cached_depth;
    get_address(caller.address, function).depth = is_constant ? depth : 0;
  }
  return get_row(frame.address, function);
}

CallSites::Address &CallSites::get_address(void *address, Function function) {
  const uint64_t key = make_key(address, function);
  Address *found = addresses_.find(key);
  if (found != addresses_.get_sentinel()) return *found;
  auto *added = new Address{{key}};
  addresses_.insert(added);
  return *added;
}

CallSite *CallSites::get_row(void *address, Function function) {
  Address &entry = get_address(address, function);
  if (entry.site) return entry.site;

  CallSite *site = &rows_[row_count_.value];
  const bool is_full = row_count_.value >= capacity - static_cast<int>(function_count);
  if (is_full && address) {
    if (!std::exchange(has_overflowed_, true)) {
      add_note("The table of call sites is full, so later sites share one row for each function.");
    }
    site = get_row(nullptr, function);
  } else {
    site->address.set(reinterpret_cast<uintptr_t>(address));
    site->function.set(function);
    row_count_.set_with_release(row_count_.value + 1);
  }
  return entry.site = site;
}

void CallSites::publish() {
  const Publisher tuner{MPIT_VERBOSITY_TUNER_DETAILED};
  Publisher::add_category(
      "site", "A table with a row for each call site, gathered while mpit.site.calls is started");
  tuner.add_generic("site.count", row_count_, "Number of rows in use");
  const auto column = [&](auto member) { return ValueLocation{rows_, capacity, member}; };
  tuner.add_generic("site.address", column(&CallSite::address),
                    "Return address in the application; 0 in a row for the sites that did not fit");
  tuner.add_generic("site.function", column(&CallSite::function),
                    "The function called, as an item of the enumeration of mpit.mpi.function");
  tuner.add_generic(
      "site.object_type", column(&CallSite::object_type),
      "Resource type of the objects made here; that of the process if there are none");
  tuner.add_generic("site.live", column(&CallSite::live_objects),
                    "Number of objects and requests made here, and not yet freed or completed");
  Publisher::add_perfvar(MPIT_PERFVAR_CLASS_EVENT_COUNTER,
                         tuner.declare("site.calls", column(&CallSite::calls), "Number of calls"),
                         &mode.call_sites);
  tuner.add_bytes("site.bytes", column(&CallSite::bytes),
                  "Bytes moved by the operations made here");
  tuner.add_timer("site.seconds", column(&CallSite::ticks), "Seconds in the calls");
  tuner.add_counter("site.empty_polls", column(&CallSite::empty_polls),
                    "Number of tests and probes that found nothing");
  tuner.add_timer("site.imbalance_seconds", column(&CallSite::imbalance_ticks),
                  "Seconds waiting for the last rank; 0 while mpit.sync_collectives is off");
}

}  // namespace mpit::measurement
