// What is kept for each type of object, other than communicators and requests.
#pragma once

#include <vector>

#include "measurement/objects/object_table.hpp"
#include "measurement/objects/trampolines.hpp"

namespace mpit::measurement {

struct Communicator;

struct Datatype : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_DATATYPE;
  static constexpr bool needs_description = true;

  uint64_t size = 0;
  Counter uses, bytes;
  IntrusivePtr<Datatype> base;                 // what it is derived from,
  std::vector<IntrusivePtr<Datatype>> fields;  // or, for a struct, these

  void count_use(uint64_t moved_bytes) {
    uses.add();
    bytes.add(moved_bytes);
  }
};

struct Operator : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_OPERATOR;

  Counter uses;
};

struct Group : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_GROUP;

  Counter uses;
};

struct Info : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_INFO;
};

struct ErrorHandler : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_ERRORHANDLER;

  Counter invocations;
  Trampoline trampoline;
};

struct Session : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_SESSION;

  IntrusivePtr<ErrorHandler> error_handler;
};

struct Message : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_MESSAGE;

  IntrusivePtr<Communicator> comm;  // null for MPI_MESSAGE_NO_PROC
};

struct Window : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_WINDOW;

  Counter written_bytes, read_bytes;
  Counter ticks;  // in synchronisation calls
  IntrusivePtr<ErrorHandler> error_handler;
  IntrusivePtr<Communicator> comm;
};

struct File : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_FILE;

  Counter written_bytes, read_bytes, ticks;
  IntrusivePtr<ErrorHandler> error_handler;
  IntrusivePtr<Communicator> comm;
  IntrusivePtr<Datatype> etype, filetype;

  /// The split collective read in progress.
  struct SplitRead {
    CallOrigin origin;
    IntrusivePtr<Datatype> datatype;
    uint64_t buffer_bytes = 0;
  } split_read;
};

}  // namespace mpit::measurement
