// Sends, receives and probes.
#include "adapter/handlers/common.hpp"
#include "measurement/hooks/completion.hpp"

namespace mpit::adapter {
namespace {

/// One side of a message, as a call's arguments give it.
struct MessageArguments {
  MPI_Count count;
  const TypeArgument &type;
  int rank;
  int tag;

  bool is_message() const { return __builtin_expect(rank != MPI_PROC_NULL, 1); }
  uint64_t get_bytes() const { return adapter::get_bytes(count, type); }
  Datatype &get_datatype() const { return type.get_unless_ignored(count == 0); }
  Envelope get_envelope(const CommArgument &comm) const {
    return {comm->peers[rank], tag, get_bytes()};
  }
};

/// The wildcards of a receive or probe, as the assertions that they violate.
uint16_t get_wildcards(int source, int tag) {
  return (source == MPI_ANY_SOURCE ? no_any_source : 0) | (tag == MPI_ANY_TAG ? no_any_tag : 0);
}

void count_posted_receive(Communicator &comm, int source, int tag) {
  static_assert(MPI_ANY_SOURCE < 0 && MPI_ANY_TAG < 0);
  if ((source | tag) < 0) [[unlikely]]
    on_wildcard_receive(comm, get_wildcards(source, tag));
}

/// Adds a request for MPI_PROC_NULL.
[[gnu::noinline, gnu::cold]] void add_null_request(CallOrigin origin, MPI_Request handle,
                                                   Communicator &comm,
                                                   bool is_persistent = false) noexcept {
  add_request(origin, handle, {.is_persistent = is_persistent, .comm = &comm});
}

// These two take the call's references over, and so come last.

Operation make_send(const Envelope &message, const TypeArgument &type, const CommArgument &comm,
                    bool is_persistent = false) {
  return {.kind = Operation::send,
          .is_persistent = is_persistent,
          .peer = static_cast<int>(message.peer),
          .tag = message.tag,
          .bytes = message.bytes,
          .datatype = type.release_reference(),
          .comm = comm.release_reference()};
}

Operation make_receive(const MessageArguments &in, IntrusivePtr<Communicator> comm,
                       bool is_persistent = false) {
  return {.kind = Operation::receive,
          .is_persistent = is_persistent,
          .wildcards = is_persistent ? get_wildcards(in.rank, in.tag) : uint16_t{0},
          .peer = in.rank,
          .tag = in.tag,
          .bytes = in.get_bytes(),
          .datatype = in.type.release_reference(),
          .comm = std::move(comm)};
}

void count_blocking_receive(auto &context, Communicator &comm, const MessageArguments &in,
                            Status status) {
  Envelope message = get_envelope(comm, status);
  if (context.is_timed())
    on_blocked(context.call, Wait::receive, context.get_ticks(), comm, message);
  on_receive_complete(context.call, nullptr, comm, in.get_datatype(), in.get_bytes(), message);
}

// Sends

/// Counts a send that has started, and adds its request if it has one.
void count_send(auto &context, const CommArgument &comm, const MessageArguments &out,
                auto... request) {
  if (!out.is_message()) return (add_null_request(context.call, *request, *comm), ...);
  Envelope message = out.get_envelope(comm);
  if (!sizeof...(request) && context.is_timed()) {
    on_blocked(context.call, Wait::send, context.get_ticks(), *comm, message);
  }
  on_send(context.call, context.call, *comm, out.get_datatype(), message, [&] {
    return (add_no_request(), ...,
            add_request(context.call, *request, make_send(message, out.type, comm)));
  });
}

constexpr auto send = [](auto &context, Unused, MPI_Count count, TypeArgument type, int destination,
                         int tag, CommArgument comm, auto... request) {
  if (invoke_on(context, comm))
    count_send(context, comm, {count, type, destination, tag}, request...);
};

constexpr auto send_init = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                              int destination, int tag, CommArgument comm, MPI_Request *request) {
  if (!invoke_on(context, comm)) return;
  const MessageArguments out{count, type, destination, tag};
  if (!out.is_message()) return add_null_request(context.call, *request, *comm, true);
  add_request(context.call, *request, make_send(out.get_envelope(comm), type, comm, true));
};

constexpr auto partitioned_send_init = [](auto &context, auto buffer, int partitions,
                                          MPI_Count count, MPI_Datatype type, int destination,
                                          int tag, MPI_Comm comm, Unused, MPI_Request *request) {
  send_init(context, buffer, partitions * count, type, destination, tag, comm, request);
};

// Receives

constexpr auto receive = [](auto &context, Unused, MPI_Count count, TypeArgument type, int source,
                            int tag, CommArgument comm, Unused) {
  const MessageArguments in{count, type, source, tag};
  const StatusArgument status{context};
  if (!invoke_on(context, comm) || !in.is_message()) return;
  count_posted_receive(*comm, source, tag);
  if (context.is_timed()) waits.note_receive_time((*status).get_bytes(), context.get_ticks());
  count_blocking_receive(context, *comm, in, *status);
};

constexpr auto post_receive = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                                 int source, int tag, CommArgument comm, MPI_Request *request) {
  const MessageArguments in{count, type, source, tag};
  if (!invoke_on(context, comm)) return;
  if (!in.is_message()) return add_null_request(context.call, *request, *comm);
  count_posted_receive(*comm, source, tag);
  on_receive_start(context.call,
                   add_request(context.call, *request, make_receive(in, comm.release_reference())));
};

constexpr auto receive_init = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                                 int source, int tag, CommArgument comm, MPI_Request *request) {
  if (!invoke_on(context, comm)) return;
  const MessageArguments in{count, type, source, tag};
  if (!in.is_message()) return add_null_request(context.call, *request, *comm, true);
  add_request(context.call, *request, make_receive(in, comm.release_reference(), true));
};

constexpr auto partitioned_receive_init = [](auto &context, auto buffer, int partitions,
                                             MPI_Count count, MPI_Datatype type, int source,
                                             int tag, MPI_Comm comm, Unused, MPI_Request *request) {
  receive_init(context, buffer, partitions * count, type, source, tag, comm, request);
};

// Both at once

void exchange(auto &context, const CommArgument &comm, const MessageArguments &out,
              const MessageArguments &in, MPI_Status * /*status*/) {
  const StatusArgument status{context};
  if (!invoke_on(context, comm)) return;
  if (!in.is_message()) return count_send(context, comm, out);
  if (out.is_message()) {
    on_send(context.call, context.call, *comm, out.get_datatype(), out.get_envelope(comm),
            add_no_request);
  }
  count_posted_receive(*comm, in.rank, in.tag);
  count_blocking_receive(context, *comm, in, *status);
}

void exchange(auto &context, const CommArgument &comm, const MessageArguments &out,
              const MessageArguments &in, MPI_Request *handle) {
  if (!invoke_on(context, comm)) return;
  if (!in.is_message()) return count_send(context, comm, out, handle);
  count_posted_receive(*comm, in.rank, in.tag);
  auto details = out.is_message() ? make_details(out.get_datatype()) : nullptr;
  Operation operation = make_receive(in, comm);
  if (out.is_message() && !library.quirks.has_isendrecv_status) {
    operation.kind = Operation::receive_without_status;
  }
  Request *request = add_request(context.call, *handle, std::move(operation), std::move(details));
  on_receive_start(context.call, request);
  if (!out.is_message()) return;
  on_send(context.call, context.call, *comm, out.get_datatype(), out.get_envelope(comm),
          [&] { return request; });
}

constexpr auto send_receive = [](auto &context, Unused, MPI_Count send_count,
                                 TypeArgument send_type, int destination, int send_tag, Unused,
                                 MPI_Count receive_count, TypeArgument receive_type, int source,
                                 int receive_tag, CommArgument comm, auto status_or_request) {
  exchange(context, comm, {send_count, send_type, destination, send_tag},
           {receive_count, receive_type, source, receive_tag}, status_or_request);
};

constexpr auto send_receive_replace = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                                         int destination, int send_tag, int source, int receive_tag,
                                         CommArgument comm, auto status_or_request) {
  exchange(context, comm, {count, type, destination, send_tag}, {count, type, source, receive_tag},
           status_or_request);
};

// Probes

/// Invokes a probe, and returns whether it found a message. That is in `*flag` afterwards.
bool invoke_probe(auto &context, const CommArgument &comm, int source, int tag, const int *flag) {
  if (!invoke_on(context, comm) || source == MPI_PROC_NULL) return false;
  if (const int wildcards = get_wildcards(source, tag)) [[likely]]
    on_wildcard_probe(*comm, wildcards);
  if (*flag) return true;
  on_empty_poll(context.call);
  return false;
}

bool invoke_blocking_probe(auto &context, const CommArgument &comm, int source, int tag) {
  const StatusArgument status{context};
  constexpr int always_found = 1;
  if (!invoke_probe(context, comm, source, tag, &always_found)) return false;
  if (context.is_timed()) {
    on_blocked(context.call, Wait::receive, context.get_ticks(), *comm,
               get_envelope(*comm, *status));
  }
  return true;
}

[[gnu::noinline]] void add_message(CallSite *site, Communicator &comm, int source, int tag,
                                   MPI_Message handle) {
  count_wildcards(get_wildcards(source, tag), comm.any_source_receives, comm.any_tag_receives);
  Message &message = table<Message>.add(handle);
  message.comm = &comm;
  on_object_create(message, site);
}

constexpr auto probe = [](auto &context, int source, int tag, CommArgument comm, Unused) {
  invoke_blocking_probe(context, comm, source, tag);
};

constexpr auto poll_probe = [](auto &context, int source, int tag, CommArgument comm, int *flag,
                               Unused) { invoke_probe(context, comm, source, tag, flag); };

constexpr auto matched_probe = [](auto &context, int source, int tag, CommArgument comm,
                                  MPI_Message *message, Unused) {
  if (!invoke_blocking_probe(context, comm, source, tag)) return;
  add_message(context.call.site, *comm, source, tag, *message);
};

constexpr auto poll_matched_probe = [](auto &context, int source, int tag, CommArgument comm,
                                       int *flag, MPI_Message *message, Unused) {
  if (!invoke_probe(context, comm, source, tag, flag)) return;
  add_message(context.call.site, *comm, source, tag, *message);
};

// Matched receives

/// Invokes a matched receive, and returns the message's communicator if there is a message to
/// count. A receive that fails may consume the message all the same.
Communicator *invoke_matched_receive(auto &context, const IntrusivePtr<Message> &message,
                                     const MPI_Message *handle) {
  const bool has_succeeded = context.invoke();
  if (!message) return nullptr;
  const auto is_truncated = [&] {
    return get_error_class(context.get_result()) == MPI_ERR_TRUNCATE;
  };
  if (has_succeeded || *handle == MPI_MESSAGE_NULL || run_unlocked(is_truncated)) {
    table<Message>.release_handle(*message);
  }
  if (!has_succeeded || !message->comm) return nullptr;
  message->comm->ticks.add(context.get_ticks());
  return message->comm.get();
}

constexpr auto matched_receive = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                                    MPI_Message *handle, Unused) {
  const IntrusivePtr<Message> message = find_at<Message>(handle);
  const StatusArgument status{context};
  if (Communicator *comm = invoke_matched_receive(context, message, handle)) {
    count_blocking_receive(context, *comm, {count, type, MPI_ANY_SOURCE, MPI_ANY_TAG}, *status);
  }
};

constexpr auto post_matched_receive = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                                         MPI_Message *handle, MPI_Request *request) {
  const IntrusivePtr<Message> message = find_at<Message>(handle);
  Communicator *comm = invoke_matched_receive(context, message, handle);
  if (!context.has_succeeded()) return;
  if (!comm) return static_cast<void>(add_request(context.call, *request, {}));
  auto details = make_details(*message);
  Operation operation = make_receive({count, type, MPI_ANY_SOURCE, MPI_ANY_TAG}, comm);
  on_receive_start(context.call,
                   add_request(context.call, *request, std::move(operation), std::move(details)));
};

}  // namespace

void add_point_to_point_wrappers(WrapperTable &wrappers) {
#include "functions/point_to_point.inc"
}

}  // namespace mpit::adapter
