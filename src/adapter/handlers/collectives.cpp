// Collectives. A handler says what is in the send and receive buffers on this rank, and serves the
// blocking, nonblocking, persistent and large-count forms alike.
#include "measurement/hooks/collectives.hpp"

#include <ranges>
#include <unordered_map>

#include "adapter/handlers/common.hpp"
#include "adapter/world/synchronization.hpp"

namespace mpit::adapter {
namespace {

/// A buffer of one datatype; empty if it is not significant on this rank.
struct Buffer {
  Datatype *datatype = nullptr;
  uint64_t bytes = 0;

  Buffer() = default;
  Buffer(MPI_Count count, const TypeArgument &type)
      : datatype(count > 0 ? &*type : nullptr), bytes(count > 0 ? get_bytes(count, type) : 0) {}
};

/// What a collective moves on this rank.
struct Buffers {
  Buffer send, receive;

  uint64_t get_bytes() const { return std::max(send.bytes, receive.bytes); }

  void for_each_datatype(auto visit) const {
    if (send.datatype == receive.datatype) {
      if (send.datatype) visit(*send.datatype, get_bytes());
      return;
    }
    if (send.datatype) visit(*send.datatype, send.bytes);
    if (receive.datatype) visit(*receive.datatype, receive.bytes);
  }
};

/// The same, where each block has its own datatype.
class MixedBuffers {
 public:
  void add(bool is_sent, const auto &block_indices, const auto *counts, const MPI_Datatype *types) {
    for (const int index : block_indices) {
      if (counts[index] <= 0) continue;
      const TypeArgument type{types[index]};
      const uint64_t bytes = adapter::get_bytes(counts[index], type);
      Share &share = shares_[type->key];
      share.datatype = type;
      share.bytes[is_sent] += bytes;
      bytes_[is_sent] += bytes;
    }
  }

  uint64_t get_bytes() const { return std::max(bytes_[0], bytes_[1]); }

  void for_each_datatype(auto visit) const {
    for (const auto &[key, share] : shares_) {
      visit(*share.datatype, std::max(share.bytes[0], share.bytes[1]));
    }
  }

 private:
  struct Share {
    IntrusivePtr<Datatype> datatype;
    uint64_t bytes[2]{};
  };
  std::unordered_map<uint64_t, Share> shares_;
  uint64_t bytes_[2]{};
};

/// What all collectives have. Each run() invokes the library, and calls `get_buffers` only once
/// that has accepted the arguments.
struct Collective {
  const CommArgument &comm;
  int root = no_root;
  const HandleArgument<Operator> *op = nullptr;

  void run(auto &context, auto get_buffers) const {
    const Call &call = context.call;
    Communicator *known = get_known_comm();
    const bool has_barrier = call.has_subscribers() && known && needs_barrier(*known);
    const CollectiveId id = on_collective_begin(call, call.function, known, root);
    if (has_barrier) run_barrier(call.site, *known);
    if (!invoke(context)) {
      if (known) on_collective_end(call, *known, id, 0);
      return;
    }
    auto buffers = get_buffers();  // gcc would keep a constant in memory
    on_collective(call, *comm, buffers.get_bytes());
    buffers.for_each_datatype(
        [](Datatype &datatype, uint64_t bytes) { datatype.count_use(bytes); });
    if (op) (*op)->uses.add();
    if (context.is_timed()) {
      waits.count(call.site, {Wait::collective, context.get_ticks(), comm->identity.value, no_peer,
                              buffers.get_bytes()});
    }
    if (known) on_collective_end(call, *known, id, buffers.get_bytes());
  }

  void run(auto &context, auto get_buffers, MPI_Request *handle) const {
    Communicator *known = get_known_comm();
    const CollectiveId id = on_collective_begin(context.call, context.call.function, known, root);
    if (invoke(context)) {
      add_collective_request(context.call, *handle, false, id.sequence, get_buffers());
    } else if (known) {
      on_collective_end(context.call, *known, id, 0);
    }
  }

  void run(auto &context, auto get_buffers, MPI_Info /*info*/, MPI_Request *handle) const {
    if (invoke(context)) add_collective_request(context.call, *handle, true, 0, get_buffers());
  }

 private:
  Communicator *get_known_comm() const {
    Communicator *known = comm.get_if_known();
    return known && known->ownership != Ownership::null ? known : nullptr;
  }

  bool invoke(auto &context) const {
    if (!invoke_on(context, comm)) return false;
    if (context.is_timed()) on_collective_timed(*comm, context.get_ticks());
    return true;
  }

  [[gnu::noinline]] void add_collective_request(CallOrigin origin, MPI_Request handle,
                                                bool is_persistent, uint64_t sequence,
                                                const auto &buffers) const {
    Operation operation{.kind = Operation::collective,
                        .is_persistent = is_persistent,
                        .peer = root,
                        .bytes = buffers.get_bytes(),
                        .comm = comm};
    auto details = std::make_unique<RequestDetails>();
    details->sequence = sequence;
    if (op) details->op = *op;
    buffers.for_each_datatype([&](Datatype &datatype, uint64_t bytes) {
      details->datatypes.emplace_back(&datatype, bytes);
    });
    if (!is_persistent) on_collective(origin, operation, *details);
    add_request(origin, handle, std::move(operation), std::move(details));
  }
};

// The indices of the blocks that a rank receives and sends

struct AllBlocks {
  std::ranges::iota_view<int, int> received, sent;
};

AllBlocks get_all_blocks(Communicator &comm) {
  const auto indices =
      std::views::iota(0, comm.is_inter() ? comm.remote_size.value : comm.size.value);
  return {indices, indices};
}

const NeighborBlocks &get_neighbor_blocks(Communicator &comm) {
  if (!comm.neighbor_blocks) query_neighbor_blocks(comm);
  return *comm.neighbor_blocks;  // NOLINT(bugprone-unchecked-optional-access)
}

/// The elements in some blocks, given their one length or an array of lengths.
MPI_Count count_elements(MPI_Count length, const auto &block_indices) {
  return length * std::ssize(block_indices);
}
template <class Count>
MPI_Count count_elements(const Count *lengths, const auto &block_indices) {
  MPI_Count element_count = 0;
  for (const int index : block_indices) element_count += lengths[index];
  return element_count;
}

/// On an intercommunicator, the root passes MPI_ROOT and the rest of its group MPI_PROC_NULL.
bool is_root(const CommArgument &comm, int root) {
  return root == (comm->is_inter() ? MPI_ROOT : comm->rank.value);
}

/// A gather's or scatter's buffers: a block on each rank, and all of them at the root.
Buffers get_rooted_buffers(const CommArgument &comm, int root, const void *block, MPI_Count count,
                           const TypeArgument &type, auto root_counts,
                           const TypeArgument &root_type) {
  if (!is_root(comm, root)) return {root == MPI_PROC_NULL ? Buffer{} : Buffer{count, type}, {}};
  const bool has_block = !comm->is_inter() && block != MPI_IN_PLACE;
  return {has_block ? Buffer{count, type} : Buffer{},
          {count_elements(root_counts, get_all_blocks(*comm).received), root_type}};
}

// The handlers

constexpr auto barrier = [](auto &context, CommArgument comm, auto... tail) {
  Collective{comm}.run(context, [] { return Buffers{}; }, tail...);
};

constexpr auto bcast = [](auto &context, Unused, MPI_Count count, TypeArgument type, int root,
                          CommArgument comm, auto... tail) {
  const auto get_buffers = [&] { return Buffers{{root == MPI_PROC_NULL ? 0 : count, type}, {}}; };
  Collective{comm, root}.run(context, get_buffers, tail...);
};

constexpr auto gather = [](auto &context, const void *block, MPI_Count count, TypeArgument type,
                           Unused, auto root_counts, TypeArgument root_type, int root,
                           CommArgument comm, auto... tail) {
  const auto get_buffers = [&] {
    return get_rooted_buffers(comm, root, block, count, type, root_counts, root_type);
  };
  Collective{comm, root}.run(context, get_buffers, tail...);
};

constexpr auto gatherv = [](auto &context, auto block, auto count, auto type, auto root_buffer,
                            auto root_counts, Unused, auto... rest) {
  gather(context, block, count, type, root_buffer, root_counts, rest...);
};

constexpr auto scatter = [](auto &context, auto root_buffer, auto root_counts, auto root_type,
                            auto block, auto count, auto type, auto... rest) {
  gather(context, block, count, type, root_buffer, root_counts, root_type, rest...);
};

constexpr auto scatterv = [](auto &context, auto root_buffer, auto root_counts, Unused,
                             auto... rest) { scatter(context, root_buffer, root_counts, rest...); };

// With MPI_IN_PLACE, the send arguments of the following are not significant.

template <auto get_blocks>
constexpr auto allgather = [](auto &context, const void *send, MPI_Count count, TypeArgument type,
                              Unused, auto receive_counts, TypeArgument receive_type,
                              CommArgument comm, auto... tail) {
  const auto get_buffers = [&] {
    const auto &blocks = get_blocks(*comm);
    return Buffers{{send == MPI_IN_PLACE || blocks.sent.empty() ? 0 : count, type},
                   {count_elements(receive_counts, blocks.received), receive_type}};
  };
  Collective{comm}.run(context, get_buffers, tail...);
};

template <auto get_blocks>
constexpr auto allgatherv = [](auto &context, auto send, auto count, auto type, auto receive,
                               auto receive_counts, Unused, auto... rest) {
  allgather<get_blocks>(context, send, count, type, receive, receive_counts, rest...);
};

template <auto get_blocks>
constexpr auto alltoall = [](auto &context, const void *send, auto send_counts,
                             TypeArgument send_type, Unused, auto receive_counts,
                             TypeArgument receive_type, CommArgument comm, auto... tail) {
  const auto get_buffers = [&] {
    const auto &blocks = get_blocks(*comm);
    return Buffers{{send == MPI_IN_PLACE ? 0 : count_elements(send_counts, blocks.sent), send_type},
                   {count_elements(receive_counts, blocks.received), receive_type}};
  };
  Collective{comm}.run(context, get_buffers, tail...);
};

template <auto get_blocks>
constexpr auto alltoallv = [](auto &context, auto send, auto send_counts, Unused, auto send_type,
                              auto receive, auto receive_counts, Unused, auto... rest) {
  alltoall<get_blocks>(context, send, send_counts, send_type, receive, receive_counts, rest...);
};

template <class Count>
[[gnu::noinline]] MixedBuffers get_mixed_buffers(const auto &blocks, const void *send,
                                                 const Count *send_counts,
                                                 const MPI_Datatype *send_types,
                                                 const Count *receive_counts,
                                                 const MPI_Datatype *receive_types) {
  MixedBuffers buffers;
  if (send != MPI_IN_PLACE) buffers.add(true, blocks.sent, send_counts, send_types);
  buffers.add(false, blocks.received, receive_counts, receive_types);
  return buffers;
}

template <auto get_blocks>
constexpr auto alltoallw = [](auto &context, const void *send, auto send_counts, Unused,
                              const MPI_Datatype *send_types, Unused, auto receive_counts, Unused,
                              const MPI_Datatype *receive_types, CommArgument comm, auto... tail) {
  const auto get_buffers = [&] {
    return get_mixed_buffers(get_blocks(*comm), send, send_counts, send_types, receive_counts,
                             receive_types);
  };
  Collective{comm}.run(context, get_buffers, tail...);
};

constexpr auto reduce = [](auto &context, Unused, Unused, MPI_Count count, TypeArgument type,
                           HandleArgument<Operator> op, int root, CommArgument comm, auto... tail) {
  const auto get_buffers = [&] { return Buffers{{root == MPI_PROC_NULL ? 0 : count, type}, {}}; };
  Collective{comm, root, &op}.run(context, get_buffers, tail...);
};

constexpr auto allreduce = [](auto &context, Unused, Unused, MPI_Count count, TypeArgument type,
                              HandleArgument<Operator> op, CommArgument comm, auto... tail) {
  const auto get_buffers = [&] { return Buffers{{count, type}, {}}; };
  Collective{comm, no_root, &op}.run(context, get_buffers, tail...);
};

constexpr auto reduce_scatter = [](auto &context, Unused, Unused, auto counts, TypeArgument type,
                                   HandleArgument<Operator> op, CommArgument comm, auto... tail) {
  const auto get_buffers = [&] {
    return Buffers{{count_elements(counts, std::views::iota(0, comm->size.value)), type}, {}};
  };
  Collective{comm, no_root, &op}.run(context, get_buffers, tail...);
};

}  // namespace

void add_collective_wrappers(WrapperTable &wrappers) {
#include "functions/collectives.inc"
}

}  // namespace mpit::adapter
