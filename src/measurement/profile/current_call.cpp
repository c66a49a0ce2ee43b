#include "measurement/profile/current_call.hpp"

#include <cstring>
#include <new>

#include "measurement/base/mode.hpp"
#include "measurement/base/publisher.hpp"
#include "measurement/profile/totals.hpp"

namespace mpit::measurement {
namespace {

struct CurrentCall {
  uint32_t function = 0;
  uint64_t ticks = 0;
};

CurrentCall get_call(const ThreadState &thread) {
  const auto function = static_cast<uint32_t>(get_function(thread.entry.get()));
  if (function >= function_count) return {};
  const uint64_t start_ticks = thread.call_start_ticks.get();
  return {function, start_ticks ? get_ticks_since(start_ticks) : 0};
}

/// The reading thread's own call if it is in one, as a sampler's may be; otherwise any thread's.
CurrentCall get_current_call() {
  CurrentCall found = get_call(*this_thread);
  for (const ThreadState *thread = ThreadState::get_first(); thread && !found.function;
       thread = thread->get_next()) {
    found = get_call(*thread);
  }
  return found;
}

template <auto get_value>
int read_value(void * /*context*/, void * /*object*/, void *value) {
  const auto result = get_value(get_current_call());
  std::memcpy(value, &result, sizeof result);
  return MPIT_SUCCESS;
}

int get_state(CurrentCall call) {
  return std::to_underlying(function_infos[call.function].category);
}
uint32_t get_function_index(CurrentCall call) { return call.function; }
double get_call_seconds(CurrentCall call) {
  return static_cast<double>(call.ticks) * mpit_seconds_per_tick();
}

/// A handle on mpi.time_share. The share is of its own lifetime, as only then is the clock read.
struct TimeShare {
  uint64_t open_ticks = mpit_ticks();
  uint64_t initial_ticks_in_mpi = totals.ticks.get();

  static int open(void * /*context*/, void * /*object*/, void **handle, int *count) {
    *handle = new (std::nothrow) TimeShare;
    *count = 1;
    return *handle ? MPIT_SUCCESS : MPIT_ERR_MEMORY;
  }

  static void close(void * /*context*/, void *handle) { delete static_cast<TimeShare *>(handle); }

  static int read(void * /*context*/, void *handle, void *value) {
    const auto &start = *static_cast<TimeShare *>(handle);
    const uint64_t ticks_in_mpi =
        totals.ticks.get() - start.initial_ticks_in_mpi + get_current_call().ticks;
    const double share =
        std::min(1.0, static_cast<double>(ticks_in_mpi) /
                          static_cast<double>(get_ticks_since(start.open_ticks) + 1));
    std::memcpy(value, &share, sizeof share);
    return MPIT_SUCCESS;
  }
};

}  // namespace

void publish_current_call() {
  const Publisher basic{};
  const Publisher detailed{MPIT_VERBOSITY_USER_DETAILED};

  static constexpr mpit_delegate time_share{
      .struct_size = sizeof time_share,
      .open = TimeShare::open,
      .close = TimeShare::close,
      .read = TimeShare::read,
  };
  mpit_variable share = basic.declare(
      "mpi.time_share", {MPIT_DOUBLE, nullptr},
      "Share of the time since the handle was allocated that was spent in MPI, from 0 to 1");
  share.delegate = &time_share;
  share.flags = MPIT_READONLY | MPIT_CONTINUOUS;
  Publisher::add_perfvar(MPIT_PERFVAR_CLASS_RESOURCE_PERCENTAGE, share, &mode.clock);

  const char *const state_names[] = {
      "outside", "point_to_point", "waiting", "collective", "one_sided", "io", "other"};
  const MPIT_Datatype states =
      mpit_publish_enum(get_provider(), "mpi.states", std::size(state_names), state_names, nullptr);
  Publisher::add_perfvar(MPIT_PERFVAR_CLASS_STATE,
                         basic.declare("mpi.state", {states, read_value<get_state>},
                                       "The kind of MPI call in progress"));

  std::array<const char *, function_count> function_names{};
  std::ranges::transform(function_infos, function_names.begin(), &FunctionInfo::name);
  const MPIT_Datatype all_functions = mpit_publish_enum(
      get_provider(), "mpi.functions", function_count, function_names.data(), nullptr);
  Publisher::add_perfvar(
      MPIT_PERFVAR_CLASS_STATE,
      detailed.declare("mpi.function", {all_functions, read_value<get_function_index>},
                       "The MPI function in progress"));
  Publisher::add_perfvar(
      MPIT_PERFVAR_CLASS_GENERIC,
      detailed.declare("mpi.call_seconds", {MPIT_DOUBLE, read_value<get_call_seconds>},
                       "Seconds that the MPI call in progress has run; 0 outside MPI"),
      &mode.clock);
}

}  // namespace mpit::measurement
