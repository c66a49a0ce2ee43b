// <mpit/provider.h>.
#include <mpit/provider.hpp>

#include "api/layer_hook.hpp"
#include "core/registry/declarations.hpp"
#include "core/resources/resources.hpp"
#include "core/resources/watches.hpp"
#include "core/storage/counters.hpp"
#include "core/storage/environment.hpp"
#include "core/storage/levels.hpp"
#include "support/clock.hpp"

using namespace mpit::core;

// Providers

mpit_provider mpit_provider_create(const char *name) {
  mpit::api::bind_mpi_layer();
  return create_provider(name);
}

int mpit_provider_error(mpit_provider provider, const char **reason) {
  if (const Provider *owner = find_provider(provider)) return owner->error(reason);
  if (reason)
    *reason = "provider is invalid: mpit_provider_create rejected its name, or ran out of memory";
  return MPIT_ERR_INVALID;
}

int mpit_provider_retire(mpit_provider provider) {
  Provider *owner = find_provider(provider);
  if (!owner) return MPIT_ERR_INVALID;
  owner->retire();
  return MPIT_SUCCESS;
}

int mpit_provider_on_refresh(mpit_provider provider, void (*refresh)(void *), void *context) {
  return declare(provider, nullptr,
                 [&](Provider &owner) { add_refresh_hook(owner, refresh, context); });
}

int mpit_provider_on_init(mpit_provider provider, int (*init)(void *), void *context) {
  return declare(provider, nullptr, [&](Provider &owner) { add_init_hook(owner, init, context); });
}

int mpit_provider_set_environment_prefixes(mpit_provider provider, const char *prefixes) {
  return declare(provider, nullptr, [&](Provider &owner) {
    require(prefixes, "mpit_provider_set_environment_prefixes: prefixes is null");
    owner.set_environment_prefixes(prefixes);
  });
}

void *mpit_provider_allocate(mpit_provider provider, size_t size) {
  void *memory = nullptr;
  declare(provider, nullptr, [&](Provider &owner) { memory = owner.allocate(size); });
  return memory;
}

double mpit_seconds_per_tick() { return mpit::support::seconds_per_tick(); }

// Variables

int mpit_publish_controlvar(mpit_provider provider, const mpit_variable *variable) {
  return publish_declared(provider, variable, [](Provider &owner, const mpit_variable &declared) {
    auto made = make_controlvar(owner, declared);
    std::optional<EnvironmentSetting> setting;
    if (declared.flags & MPIT_FROM_ENVIRONMENT) setting.emplace(*made, declared.aliases);
    const int index = publish(MPIT_KIND_CONTROLVAR, std::move(made));
    if (setting) setting->apply();
    return index;
  });
}

int mpit_publish_perfvar(mpit_provider provider, const mpit_variable *variable) {
  return publish_declared(provider, variable, [](Provider &owner, const mpit_variable &declared) {
    const int index = publish(MPIT_KIND_PERFVAR, make_perfvar(owner, declared));
    notify_perfvar_watches(index);
    return index;
  });
}

MPIT_Datatype mpit_publish_enum(mpit_provider provider, const char *name, int count,
                                const char *const names[], const int values[]) {
  MPIT_Datatype datatype = MPIT_DATATYPE_NULL;
  declare(provider, name, [&](Provider &owner) {
    datatype = publish_enumeration(owner, name, count, names, values);
  });
  return datatype;
}

// Variables that mpit stores

mpit_counter mpit_publish_counter(mpit_provider provider, const mpit_variable *variable) {
  mpit_counter counter{};
  publish_declared(provider, variable, [&](Provider &owner, const mpit_variable &declared) {
    auto made = make_counter(owner, declared);
    CellReservation cells(made->count);
    made->cell = cells.first();
    const int index = publish(MPIT_KIND_PERFVAR, std::move(made));
    cells.keep();
    counter.cell = cells.first();
    notify_perfvar_watches(index);
    return index;
  });
  return counter;
}

mpit_counter mpit_counter_create(mpit_provider provider, const char *name,
                                 const char *description) {
  const mpit_variable variable = mpit::Provider::declaration(name, description);
  return mpit_publish_counter(provider, &variable);
}

void mpit_counter_add_first(mpit_counter counter, uint64_t amount) {
  add_without_cells(counter.cell, amount);
}

mpit_timer mpit_timer_create(mpit_provider provider, const char *name, const char *description) {
  mpit_variable variable = mpit::Provider::declaration(name, description);
  variable.flags = MPIT_IN_TICKS | MPIT_PERMANENT;
  variable.demand = static_cast<int *>(mpit_provider_allocate(provider, sizeof(int)));
  if (!variable.demand) return {};
  return {mpit_publish_counter(provider, &variable), variable.demand};
}

mpit_control mpit_control_create(mpit_provider provider, const char *name, int initial,
                                 const char *description) {
  auto *value = static_cast<int *>(mpit_provider_allocate(provider, sizeof(int)));
  if (!value) return {nullptr, initial};
  *value = initial;
  mpit_variable variable = mpit::Provider::declaration(name, description);
  variable.datatype = MPIT_INT;
  variable.flags = MPIT_PERMANENT | MPIT_FROM_ENVIRONMENT;
  variable.address = value;
  return {mpit_publish_controlvar(provider, &variable) < 0 ? nullptr : value, initial};
}

// Levels

int mpit_publish_level(mpit_provider provider, const mpit_variable *variable) {
  return publish_declared(provider, variable, [](Provider &owner, const mpit_variable &declared) {
    auto variables = make_level(owner, declared);
    const int first = publish(MPIT_KIND_PERFVAR, variables);
    for (int i = 0; i < static_cast<int>(variables.size()); ++i) notify_perfvar_watches(first + i);
    return first;
  });
}

void mpit_level_passed(mpit_level *level, uint64_t value) {
  if (level) update_marks(*level, value);
}

// Categories

int mpit_publish_category(mpit_provider provider, const char *name, const char *description) {
  int index = -1;
  declare(provider, name,
          [&](Provider &owner) { index = publish_category(owner, name, description); });
  return index;
}

int mpit_category_add(mpit_provider provider, int category, int kind, int index) {
  return declare(provider, nullptr, [&](Provider &) { add_to_category(category, kind, index); });
}

// Objects

int mpit_own_objects(mpit_provider provider, mpit_resolver *resolve, void *context,
                     int watchers[MPIT_MPI_RESOURCE_TYPE_COUNT]) {
  return declare(provider, nullptr,
                 [&](Provider &owner) { own_objects(owner, resolve, context, watchers); });
}

MPIT_MPI_Resource mpit_object_identify(int resource_type, void *object) {
  return identify_object(resource_type, object);
}

int mpit_object_report(MPIT_MPI_Resource resource, int state) {
  return report_object(resource, state);
}

int mpit_object_create(int resource_type, void *object, MPIT_MPI_Resource *resource) {
  if (!is_object_type(resource_type) || !object || !resource) return MPIT_ERR_INVALID;
  *resource = identify_object(resource_type, object);
  return *resource ? report_object(*resource, MPIT_RESOURCE_LIVE) : MPIT_ERR_MEMORY;
}

void mpit_report_finalize() { notify_finalize_watches(); }
