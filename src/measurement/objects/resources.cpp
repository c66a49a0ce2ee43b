#include "measurement/objects/resources.hpp"

#include "measurement/base/publisher.hpp"
#include "measurement/objects/request_table.hpp"

namespace mpit::measurement {
namespace {

constinit HandleSizes handle_sizes{};

template <class... Types>
struct Tables {
  static void initialize() { (table<Types>.initialize(), ...); }

  static Object *find(uint64_t key, int type) {
    Object *found = nullptr;
    ((found = type == Types::type ? table<Types>.find(key) : found), ...);
    return found;
  }
};
using AllTables = Tables<Communicator, Datatype, ErrorHandler, File, Group, Info, Message, Operator,
                         Session, Window>;

MPIT_MPI_Resource resolve(void * /*context*/, const void *handle_ptr, int type) noexcept try {
  uint64_t key = 0;
  std::memcpy(&key, handle_ptr, type == File::type ? handle_sizes.file : handle_sizes.other);
  const LockGuard locked;
  Object *object = type == Request::type ? requests.find_oldest(key) : AllTables::find(key, type);
  const bool is_held = object && object->ownership != Ownership::null;
  return is_held ? get_id(*object) : MPIT_MPI_RESOURCE_NULL;
} catch (const std::bad_alloc &) {
  return MPIT_MPI_RESOURCE_NULL;
}

}  // namespace

void initialize_objects(HandleSizes sizes) {
  handle_sizes = sizes;
  AllTables::initialize();
  requests.initialize();
  static_assert(sizeof(SubscriberCount) == sizeof(int));
  mpit_own_objects(get_provider(), resolve, nullptr, &events.object_subscribers[0].value);
}

}  // namespace mpit::measurement
