// The MPI handle of each class of object.
#pragma once

#include "adapter/library/library.hpp"
#include "measurement/objects/request.hpp"

namespace mpit::adapter {

using namespace measurement;

template <class T>
struct HandleTraits;

#define MPIT_HANDLE_TRAITS(Class, Type, null_handle) \
  template <>                                        \
  struct HandleTraits<Class> {                       \
    using Handle = Type;                             \
    static Handle get_null() { return null_handle; } \
  }
MPIT_HANDLE_TRAITS(Communicator, MPI_Comm, MPI_COMM_NULL);
MPIT_HANDLE_TRAITS(Datatype, MPI_Datatype, MPI_DATATYPE_NULL);
MPIT_HANDLE_TRAITS(ErrorHandler, MPI_Errhandler, MPI_ERRHANDLER_NULL);
MPIT_HANDLE_TRAITS(File, MPI_File, MPI_FILE_NULL);
MPIT_HANDLE_TRAITS(Group, MPI_Group, MPI_GROUP_NULL);
MPIT_HANDLE_TRAITS(Info, MPI_Info, MPI_INFO_NULL);
MPIT_HANDLE_TRAITS(Message, MPI_Message, MPI_MESSAGE_NULL);
MPIT_HANDLE_TRAITS(Operator, MPI_Op, MPI_OP_NULL);
MPIT_HANDLE_TRAITS(Session, MPI_Session, MPI_SESSION_NULL);
MPIT_HANDLE_TRAITS(Window, MPI_Win, MPI_WIN_NULL);
#undef MPIT_HANDLE_TRAITS

template <class T>
using Handle = HandleTraits<T>::Handle;

template <class T>
Handle<T> get_handle(const T &object) {
  return get_handle_as<Handle<T>>(object);
}

}  // namespace mpit::adapter
