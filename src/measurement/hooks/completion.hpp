// The hooks that start a persistent request and complete any request.
#pragma once

#include "measurement/hooks/collectives.hpp"
#include "measurement/hooks/data_access.hpp"
#include "measurement/hooks/messages.hpp"
#include "measurement/objects/request_table.hpp"

namespace mpit::measurement {

/// MPI_Start has started a claimed request.
inline void on_request_start(const Call &call, Request &request) {
  const Operation &operation = request.operation;
  if (!operation.is_persistent || request.is_pending) return;
  request.starts.add();
  request.set_pending();
  if (operation.kind == Operation::send) {
    on_send(call, request.get_origin(), *operation.comm, *operation.datatype,
            {operation.peer, operation.tag, operation.bytes}, [&] { return &request; });
  } else if (operation.kind == Operation::receive) {
    if (operation.wildcards) [[unlikely]]
      on_wildcard_receive(*operation.comm, operation.wildcards);
    on_receive_start(call, &request);
  } else if (operation.kind == Operation::collective) {
    request.details->sequence =
        on_collective_begin(call, request.function, operation.comm.get(), operation.peer).sequence;
    on_collective(request.get_origin(), operation, *request.details);
  }
}

/// MPI_Cancel was called on a pending request.
inline void on_request_cancel(Request &request) {
  request.is_cancelling = true;
  request.fast_path_kind = Operation::other;
}

/// An MPI status, which the adapter decodes on demand. It is false if the operation failed.
template <class T>
concept StatusView = requires(const T &status) {
  static_cast<bool>(status);
  { status.get_source() } -> std::same_as<int>;
  { status.get_tag() } -> std::same_as<int>;
  { status.get_bytes() } -> std::same_as<uint64_t>;
  { status.is_cancelled() } -> std::same_as<bool>;
};

/// What a status says of a message that arrived on `comm`.
Envelope get_envelope(const Communicator &comm, StatusView auto status) {
  return {comm.peers[status.get_source()], status.get_tag(), status.get_bytes()};
}

/// What a call does to the requests that it finds complete.
enum class Completion : uint8_t {
  wait,     // blocks for them, and ends them
  test,     // ends them
  inspect,  // leaves them to a later call
};

/// Completes a claimed, pending request. `ticks` is the request's share of the call's time.
template <Completion completion>
class CompletionHandler {
 public:
  /// Counts any request, and returns whether it was removed. `has_handle` says whether the MPI
  /// library has left the application a handle to it.
  static bool complete(const Call &call, Request &request, StatusView auto status, uint64_t ticks,
                       bool has_handle) noexcept {
    if (!request.is_counted) count(call, request, status, ticks);
    if (completion != Completion::inspect) return end(request, !status, has_handle);
    request.is_counted = true;
    request.fast_path_kind = Operation::other;
    return false;
  }

  /// Counts and removes a successful request whose `fast_path_kind` is `receive`.
  static void complete_receive_fast(const Call &call, Request &request, StatusView auto status,
                                    uint64_t ticks) {
    count_receive(call, request, status, ticks);
    end_fast(request);
  }

  /// The same for `send`.
  static void complete_send_fast(const Call &call, Request &request, uint64_t ticks) {
    count_send(call, request, ticks);
    end_fast(request);
  }

 private:
  /// Counts what a request moved and the time it took. One that failed received nothing.
  static void count(const Call &call, Request &request, StatusView auto status, uint64_t ticks) {
    const Operation::Kind kind = request.operation.kind;
    if (kind == Operation::receive) {
      if (status) count_receive(call, request, status, ticks);
    } else if (kind == Operation::send && !request.is_cancelling) {
      count_send(call, request, ticks);
    } else if (kind != Operation::other) {
      count_rare(call, request, status, ticks);
    }
  }

  static void count_time(const Call &call, Wait::Kind kind, uint64_t ticks, Communicator &comm,
                         const Envelope &message) {
    if (!ticks) [[unlikely]]
      return;
    comm.ticks.add(ticks);
    if (completion == Completion::wait) on_blocked(call, kind, ticks, comm, message);
  }

  static void count_send(const Call &call, const Request &request, uint64_t ticks) {
    const Operation &operation = request.operation;
    count_time(call, Wait::send, ticks, *operation.comm, {operation.peer, 0, operation.bytes});
  }

  static void count_receive(const Call &call, Request &request, StatusView auto status,
                            uint64_t ticks) {
    if (status.is_cancelled()) [[unlikely]]
      return;
    const Operation &operation = request.operation;
    count_arrival(call, request, operation.bytes, get_envelope(*operation.comm, status), ticks);
  }

  static void count_arrival(const Call &call, Request &request, uint64_t buffer_bytes,
                            const Envelope &message, uint64_t ticks) {
    Communicator &comm = *request.operation.comm;
    count_time(call, Wait::receive, ticks, comm, message);
    on_receive_complete(call, &request, comm, *request.operation.datatype, buffer_bytes, message);
  }

  [[gnu::noinline, gnu::cold]] static void count_rare(Call call, Request &request,
                                                      StatusView auto status,
                                                      uint64_t ticks) noexcept {
    const Operation &operation = request.operation;
    switch (operation.kind) {
      case Operation::send:
        count_send(call, request, ticks);
        if (!status || !status.is_cancelled()) return;
        if (totals.cancelled_sends.value == 0) {
          add_note(
              "The totals include sends that were cancelled: see mpit.p2p.cancelled_sends and "
              "mpit.p2p.cancelled_bytes.");
        }
        totals.cancelled_sends.add();
        totals.cancelled_bytes.add(operation.bytes);
        return;
      case Operation::collective:
        count_time(call, Wait::collective, ticks, *operation.comm, {no_peer, 0, operation.bytes});
        on_collective_timed(*operation.comm, ticks);
        return on_collective_end(call, *operation.comm,
                                 {request.function, operation.peer, request.details->sequence},
                                 operation.bytes);
      case Operation::receive_without_status:
        if (!status) return;
        if (totals.assumed_receives.value == 0) {
          add_note(
              "The MPI library gives no status for MPI_Isendrecv, so its received bytes are "
              "missing from the totals.");
        }
        totals.assumed_receives.add();
        return count_arrival(call, request, 0,
                             {operation.comm->peers[operation.peer], operation.tag, 0}, ticks);
      case Operation::comm_duplicate:
        return complete_duplicate(static_cast<Communicator &>(*request.details->object), !status);
      default:
        auto &file = static_cast<File &>(*request.details->object);
        file.ticks.add(ticks);
        if (!status || operation.kind != Operation::file_read) return;
        on_file_read(request.get_origin(), file, *operation.datatype, operation.bytes,
                     status.get_bytes());
    }
  }

  /// Tools hear of the communicator only now, since they may not use it before.
  static void complete_duplicate(Communicator &comm, bool has_failed) {
    comm.is_pending = false;
    if (comm.is_freed) return;
    has_failed ? table<Communicator>.release_handle(comm) : report_creation(comm);
  }

  [[gnu::noinline, gnu::cold]] static void emit_completion_event(Request &request,
                                                                 bool has_failed) noexcept {
    const RequestEventData data{get_id(request), static_cast<int>(request.function), has_failed};
    events.request_completed.emit(&data);
  }

  static bool end(Request &request, bool has_failed, bool has_handle) {
    request.clear_pending();
    if (events.request_completed.listeners) emit_completion_event(request, has_failed);
    if (request.operation.is_persistent && has_handle) return false;
    requests.remove(request);
    return true;
  }

  [[gnu::noinline, gnu::cold]] static void end_watched(Request &request) noexcept {
    end(request, false, false);
  }

  static void end_fast(Request &request) {
    if (is_watched(request)) [[unlikely]]
      return end_watched(request);
    totals.pending_requests.decrement();
    requests.remove_fast(request);
  }
};

}  // namespace mpit::measurement
