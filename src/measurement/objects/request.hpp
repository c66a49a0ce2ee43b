// What is kept for a request. Everything here needs the measurement lock.
#pragma once

#include "measurement/objects/communicator.hpp"
#include "measurement/profile/totals.hpp"

namespace mpit::measurement {

/// What a request does.
struct Operation {
  /// What there is to count when it starts or completes.
  enum Kind : uint8_t {
    other,
    comm_duplicate,  // MPI_Comm_idup
    send,            // it has a datatype and a communicator, as a receive has
    // A wait's time is attributed to these first.
    receive,
    receive_without_status,  // the MPI library reports neither source nor size
    collective,
    file_read,
    file_write,
  };

  Kind kind = other;
  bool is_persistent = false;
  uint16_t wildcards = 0;  // of a persistent receive, as Assertion bits
  int peer = no_peer;  // a send's world rank; a receive's source or a collective's root, as posted
  int tag = 0;
  uint64_t bytes = 0;  // as posted
  IntrusivePtr<Datatype> datatype;
  IntrusivePtr<Communicator> comm;
};

/// What only some requests need, kept apart so that a send's or receive's is quick to create.
struct RequestDetails {
  IntrusivePtr<Object> object;  // the window, file, message, datatype or communicator that it uses
  IntrusivePtr<Operator> op;
  uint64_t sequence = 0;  // among its communicator's collectives
  std::vector<std::pair<IntrusivePtr<Datatype>, uint64_t>> datatypes;  // each with its bytes
};

inline std::unique_ptr<RequestDetails> make_details(Object &object) {
  return std::make_unique<RequestDetails>(RequestDetails{.object = &object});
}

/// Requests are created by the million, so one is reused without being constructed again. A vacant
/// one has no ID, creation site, operation or details. Its counters continue, since tools see only
/// differences.
struct Request : Object {
  static constexpr int type = MPIT_MPI_RESOURCE_TYPE_REQUEST;

  Request() { resource_type = type; }
  ~Request() = delete;

  enum State : uint8_t { vacant, held, claimed, removing };

  Function function = Function::none;  // that created it
  State state = removing;
  bool is_pending = false;  // started, and not yet completed
  bool is_counted = false;  // its completion was counted already, in MPI_Request_get_status
  /// `send` or `receive` for a pending message that is neither persistent, counted nor cancelled,
  /// and has no details. One test of this then stands for all of those.
  Operation::Kind fast_path_kind = Operation::other;
  union {
    Operation operation;
  };
  std::unique_ptr<RequestDetails> details;

  // The list of live requests with the same handle, which RequestTable maintains.
  Request *head = nullptr;  // null in the head itself
  Request *next = nullptr;
  Request **tail = &next;           // in the head
  Request *last_claimed = nullptr;  // in the head: unlinked, but tools still find it

  Counter starts, polls;
  uint64_t start_ticks = 0;  // for message events; set only together with an ID
  bool is_cancelling = false;

  /// The call that created it, which its bytes are charged to.
  CallOrigin get_origin() const { return {function, creation_site}; }

  void set_pending() {
    is_pending = true;
    is_counted = false;
    totals.pending_requests.increment();
  }

  void clear_pending() {
    is_pending = false;
    is_cancelling = false;
    start_ticks = 0;
    totals.pending_requests.decrement();
  }
};

}  // namespace mpit::measurement
