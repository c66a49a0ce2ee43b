#include "measurement/startup.hpp"

#include <mutex>

#include "measurement/base/events.hpp"
#include "measurement/base/notes.hpp"
#include "measurement/base/publisher.hpp"
#include "measurement/objects/variables.hpp"
#include "measurement/placement/placement.hpp"
#include "measurement/profile/current_call.hpp"
#include "measurement/profile/waits.hpp"

namespace mpit::measurement {
namespace {

void publish_version() {
  mpit_variable version =
      Publisher{}.declare("version", ValueLocation{MPIT_VERSION}, "mpit's version, a string");
  version.scope = MPIT_SCOPE_CONSTANT;
  mpit_publish_controlvar(get_provider(), &version);
}

// Many tools print a line for each element of every variable, so these are there only on request.
void publish_table_switch() {
  static SharedValue<int> is_on;
  const auto set = [](void * /*context*/, void * /*object*/, const void *value) -> int {
    if (!*static_cast<const int *>(value)) return is_on.get() ? MPIT_ERR_SETNEVER : MPIT_SUCCESS;
    static std::once_flag once;
    std::call_once(once, [] {
      call_sites.publish();
      waits.publish();
      publish_communicator_metrics();
    });
    return MPIT_SUCCESS;
  };
  Publisher{MPIT_VERBOSITY_TUNER_DETAILED}.add_switch(
      "show_tables", is_on, MPIT_SCOPE_LOCAL, set,
      "Whether the tables mpit.site and mpit.wait, with thousands of rows, and the array "
      "mpit.comm.figures are among the variables. Once on, it stays on");
}

}  // namespace

void start_measurement(const FunctionSet &functions, HandleSizes handle_sizes) {
  ThreadState::initialize();
  initialize_objects(handle_sizes);
  call_sites.initialize();
  waits.initialize();
  publish_version();

  // Scalars come before arrays, for tools that take only the first few variables.
  publish_totals();
  publish_current_call();
  publish_object_variables();
  publish_function_metrics(functions);
  publish_placement();
  publish_communicator_names();
  publish_notes();
  publish_size_histograms();
  publish_table_switch();
  publish_events();
}

void set_world(int rank, int size) {
  allocate_peers(size);
  totals.rank.set(rank);
  totals.size.set(size);
  const UnlockGuard unlocked;
  publish_peers(size);
  publish_communicator_members(size);
}

}  // namespace mpit::measurement
