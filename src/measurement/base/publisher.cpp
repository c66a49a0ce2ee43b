#include "measurement/base/publisher.hpp"

#include "measurement/base/mode.hpp"

namespace mpit::measurement {

mpit_provider get_provider() {
  static mpit_provider provider = mpit_provider_create("mpit");
  return provider;
}

mpit_variable Publisher::declare(const char *name, const ValueLocation &location,
                                 const char *description) const {
  mpit_variable variable = location.variable;
  variable.struct_size = sizeof variable;
  variable.name = name;
  variable.description = description;
  variable.verbosity = verbosity;
  return variable;
}

void Publisher::add_switch(const char *name, SharedValue<int> &value, int scope, mpit_setter *set,
                           const char *description) const {
  mpit_variable variable = declare(name, value, description);
  variable.datatype = MPIT_LOGICAL;
  variable.scope = scope;
  variable.flags |= MPIT_FROM_ENVIRONMENT;
  variable.set = set;
  mpit_publish_controlvar(get_provider(), &variable);
}

void Publisher::add_category(const char *name, const char *description) {
  mpit_publish_category(get_provider(), name, description);
}

void Publisher::add_counter(const char *name, const ValueLocation &location,
                            const char *description) const {
  add_perfvar(MPIT_PERFVAR_CLASS_EVENT_COUNTER, declare(name, location, description));
}

void Publisher::add_bytes(const char *name, const ValueLocation &location,
                          const char *description) const {
  add_perfvar(MPIT_PERFVAR_CLASS_EVENT_AGGREGATE, declare(name, location, description));
}

void Publisher::add_timer(const char *name, const ValueLocation &location,
                          const char *description) const {
  mpit_variable variable = declare(name, location, description);
  variable.datatype = MPIT_DOUBLE;
  variable.flags |= MPIT_IN_TICKS;
  add_perfvar(MPIT_PERFVAR_CLASS_EVENT_TIMER, variable, &mode.clock);
}

void Publisher::add_generic(const char *name, const ValueLocation &location,
                            const char *description) const {
  add_perfvar(MPIT_PERFVAR_CLASS_GENERIC, declare(name, location, description));
}

void Publisher::add_level(const char *name, const ValueLocation &location, const char *description,
                          unsigned flags) const {
  mpit_variable variable = declare(name, location, description);
  variable.flags |= flags;
  mpit_publish_level(get_provider(), &variable);
}

void Publisher::add_perfvar(int varclass, mpit_variable variable, SubscriberCount *subscribers) {
  variable.varclass = varclass;
  variable.demand = subscribers ? &subscribers->value : nullptr;
  mpit_publish_perfvar(get_provider(), &variable);
}

}  // namespace mpit::measurement
