#include "core/resources/resources.hpp"

#include <algorithm>

#include "core/base/slots.hpp"
#include "core/resources/watches.hpp"

namespace mpit::core {

namespace {

// Before and after the three states that tools see.
constexpr int unreported = MPIT_RESOURCE_LIVE - 1;
constexpr int released = MPIT_RESOURCE_DESTROYED + 1;

struct Resource : Slot, Owner {
  std::atomic<int> stage{released};
  std::atomic<void *> object{nullptr};
};

constinit std::array<SlotTable<Resource>, MPIT_MPI_RESOURCE_TYPE_COUNT - 1> tables;

int get_type(MPIT_MPI_Resource resource) {
  return static_cast<int>(resource >> tag_shift) - resource_tag;
}

Resource *find_slot(MPIT_MPI_Resource resource) {
  const int type = get_type(resource);
  return is_object_type(type) ? tables[type - 1].at(resource) : nullptr;
}

/// Attached to the provider that owns the objects, so that it is removed when that retires.
class Resolver : public Attachment {
 public:
  Resolver(Provider &provider, mpit_resolver *resolve, void *context)
      : provider_(provider), resolve_(resolve), context_(context) {}

  MPIT_MPI_Resource resolve(const void *handle_ptr, int type) const {
    MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
    provider_.unless_retired([&] {
      return translate_exceptions([&] {
        resource = resolve_(context_, handle_ptr, type);
        return MPIT_SUCCESS;
      });
    });
    return resource;
  }

 private:
  void on_detach(bool /*is_owner_shutdown*/) override;

  Provider &provider_;
  mpit_resolver *resolve_;
  void *context_;
};

constinit std::atomic<const Resolver *> resolver{nullptr};
constinit std::forward_list<std::shared_ptr<Resolver>> *all_resolvers = nullptr;

void Resolver::on_detach(bool /*is_owner_shutdown*/) {
  const GlobalLock lock;
  mirror_watch_counts(nullptr);
  resolver.store(nullptr, release);
}

}  // namespace

void own_objects(Provider &provider, mpit_resolver *resolve, void *context, int *watch_counts) {
  require(resolve, "mpit_own_objects: resolve is null");
  const int code = provider.unless_retired([&] {
    auto next = std::make_shared<Resolver>(provider, resolve, context);
    {
      const GlobalLock lock;
      require(!resolver.load(relaxed), "mpit_own_objects: another provider owns the objects");
      if (!all_resolvers) all_resolvers = new std::forward_list<std::shared_ptr<Resolver>>;
      all_resolvers->push_front(next);
      mirror_watch_counts(watch_counts);
      resolver.store(next.get(), release);
    }
    next->attach(provider, nullptr);
    return MPIT_SUCCESS;
  });
  require(code == MPIT_SUCCESS, "the provider has retired");
}

MPIT_MPI_Resource identify_object(int type, void *object) {
  if (!is_object_type(type) || !object) return MPIT_MPI_RESOURCE_NULL;
  const GlobalLock lock;
  Resource *slot = tables[type - 1].allocate();
  if (!slot) return MPIT_MPI_RESOURCE_NULL;
  slot->object.store(object, release);
  slot->stage.store(unreported, release);
  return slot->issue(resource_tag + type);
}

int report_object(MPIT_MPI_Resource resource, int state) {
  if (state < MPIT_RESOURCE_LIVE || state > MPIT_RESOURCE_DESTROYED) return MPIT_ERR_INVALID;
  Resource *slot = find_slot(resource);
  const int type = get_type(resource);
  for (int reached = unreported; reached != state;) {
    {
      const GlobalLock lock;
      if (!slot || !slot->is(resource)) return MPIT_ERR_INVALIDRESOURCE;
      const int stage = slot->stage.load(relaxed);
      if (stage >= state) return MPIT_ERR_INVALID;
      reached = stage < MPIT_RESOURCE_FREED ? std::min<int>(state, MPIT_RESOURCE_FREED) : state;
      slot->stage.store(reached, release);
    }
    notify_resource_watches(type, resource, reached);
  }
  if (state != MPIT_RESOURCE_DESTROYED) return MPIT_SUCCESS;

  slot->stage.store(released, release);
  slot->shut_down();
  const GlobalLock lock;
  slot->revoke();
  tables[type - 1].deallocate(*slot);
  return MPIT_SUCCESS;
}

int resolve_handle(const void *handle_ptr, int type, MPIT_MPI_Resource &resource) {
  const Resolver *current = resolver.load(acquire);
  if (!current || !handle_ptr) return MPIT_ERR_INVALIDRESOURCE;
  const MPIT_MPI_Resource found = current->resolve(handle_ptr, type);
  if (get_type(found) != type) return MPIT_ERR_INVALIDRESOURCE;
  const Resource *slot = find_slot(found);
  if (!slot || slot->stage.load(acquire) > MPIT_RESOURCE_FREED || !slot->is(found))
    return MPIT_ERR_INVALIDRESOURCE;
  resource = found;
  return MPIT_SUCCESS;
}

int describe_resource(MPIT_MPI_Resource resource, int &type, int &state) {
  const Resource *slot = find_slot(resource);
  if (!slot || !slot->has_issued(resource)) return MPIT_ERR_INVALIDRESOURCE;
  const int stage = slot->stage.load(acquire);
  type = get_type(resource);
  state = std::clamp<int>(slot->is(resource) ? stage : released, MPIT_RESOURCE_LIVE,
                          MPIT_RESOURCE_DESTROYED);
  return MPIT_SUCCESS;
}

ObjectGuard::ObjectGuard(MPIT_MPI_Resource resource, int type, int latest_state)
    : succeeded_(type == MPIT_MPI_RESOURCE_TYPE_GLOBAL) {
  Resource *slot = !succeeded_ && get_type(resource) == type ? find_slot(resource) : nullptr;
  const auto is_valid = [&] {
    return slot->stage.load(acquire) <= latest_state && slot->is(resource);
  };
  if (!slot || !is_valid()) return;
  guard_.emplace(slot->readers);
  object_ = slot->object.load(acquire);
  owner_ = slot;
  succeeded_ = is_valid();
}

}  // namespace mpit::core
