// Built without exceptions. It publishes while it is loaded, and retires while it is unloaded.
#include <mpit/provider.hpp>

namespace {

unsigned long long steps = 0;

const mpit::Provider plugin{"plugin"};
const mpit::Counter work = plugin.counter("work", "Steps, and 1 for loading");
const bool loaded = [] {
  work.add();
  plugin.expose("steps", MPIT_PERFVAR_CLASS_EVENT_COUNTER, &steps, "Steps");
  plugin.compute("halves", MPIT_PERFVAR_CLASS_GENERIC, [] { return 2 * steps; }, "Half steps");
  return true;
}();
const mpit::Level busy = plugin.level("busy", "Steps under way");

}  // namespace

extern "C" void plugin_work(int count) {
  if (!loaded) return;
  busy.add(count);
  work.add(count);
  steps += count;
  busy.subtract(count);
}
