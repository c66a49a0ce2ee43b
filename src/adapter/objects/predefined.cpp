#include "adapter/objects/predefined.hpp"

#include "adapter/library/handles.hpp"

namespace mpit::adapter {
namespace {

/// Some names stand for the handle of another, and an older library lacks some.
template <class T>
void add_predefined(uint64_t key) {
  if (key != 0 && !table<T>.find(key)) table<T>.add(key, Ownership::predefined);
}

template <class... Classes>
void add_null_objects() {
  ((table<Classes>.add(HandleTraits<Classes>::get_null(), Ownership::null).is_described = true),
   ...);
}

}  // namespace

void add_predefined_objects() {
  add_null_objects<Communicator, Datatype, ErrorHandler, File, Group, Info, Message, Operator,
                   Session, Window>();
#define MPIT_PREDEFINED(Class, handle) add_predefined<Class>(get_key<Handle<Class>>(handle));
  MPIT_PREDEFINED_HANDLES
#ifdef MPIT_PREDEFINED_RANGES
#define MPIT_PREDEFINED_RANGE(Class, first, last) \
  for (uint64_t key = first; key <= last; ++key) add_predefined<Class>(key);
  MPIT_PREDEFINED_RANGES
#endif
  table<Communicator>.find(MPI_COMM_WORLD)->set_name("MPI_COMM_WORLD");
  table<Communicator>.find(MPI_COMM_SELF)->set_name("MPI_COMM_SELF");
}

}  // namespace mpit::adapter
