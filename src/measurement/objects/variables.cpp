#include "measurement/objects/variables.hpp"

#include <algorithm>

#include "measurement/base/publisher.hpp"
#include "measurement/objects/request.hpp"

namespace mpit::measurement {
namespace {

int get_members(void * /*context*/, void *object, void *value) noexcept try {
  const LockGuard locked;
  const Members &members = static_cast<Communicator *>(object)->members;
  for (int rank = 0; rank < totals.size.value; ++rank)
    static_cast<int *>(value)[rank] = static_cast<int>(members[rank]);
  return MPIT_SUCCESS;
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

void publish_levels() {
  const Publisher basic{};
  const auto add_level = [&](const char *name, int type, const char *description) {
    basic.add_level(name, live_objects[type], description, MPIT_NO_LOW_WATERMARK);
  };
  Publisher::add_category("live", "Objects that the application has made and not freed");
  add_level("live.communicators", Communicator::type, "Number of communicators not yet freed");
  add_level("live.datatypes", Datatype::type, "Number of datatypes not yet freed");
  add_level("live.errorhandlers", ErrorHandler::type, "Number of error handlers not yet freed");
  add_level("live.files", File::type, "Number of files not yet closed");
  add_level("live.groups", Group::type, "Number of groups not yet freed");
  add_level("live.operators", Operator::type, "Number of operators not yet freed");
  add_level("live.requests", Request::type, "Number of requests not yet completed or freed");
  add_level("live.windows", Window::type, "Number of windows not yet freed");
  add_level("live.messages", Message::type, "Number of matched messages not yet received");
  add_level("live.infos", Info::type, "Number of info objects not yet freed");
  add_level("live.sessions", Session::type, "Number of sessions not yet finalized");
}

struct CommunicatorCounter {
  const char *name;
  Counter Communicator::*member;
  int varclass;
  int verbosity;
  const char *description;
};

using C = Communicator;
constexpr int count = MPIT_PERFVAR_CLASS_EVENT_COUNTER;
constexpr int aggregate = MPIT_PERFVAR_CLASS_EVENT_AGGREGATE;
constexpr int timer = MPIT_PERFVAR_CLASS_EVENT_TIMER;
constexpr int for_users = MPIT_VERBOSITY_USER_BASIC;
constexpr int for_tuners = MPIT_VERBOSITY_TUNER_BASIC;

constexpr CommunicatorCounter communicator_counters[] = {
    {"comm.sent_messages", &C::sent_messages, count, for_users, "Number of sends started"},
    {"comm.sent_bytes", &C::sent_bytes, aggregate, for_users, "Bytes in the sends started"},
    {"comm.received_messages", &C::received_messages, count, for_users,
     "Number of receives completed"},
    {"comm.received_bytes", &C::received_bytes, aggregate, for_users,
     "Bytes in the receives completed"},
    {"comm.collective_calls", &C::collective_calls, count, for_users,
     "Number of collectives started"},
    {"comm.collective_bytes", &C::collective_bytes, aggregate, for_users,
     "Bytes in those collectives"},
    {"comm.seconds", &C::ticks, timer, for_users,
     "Seconds in point-to-point and collective calls, and in completing their requests"},
    {"comm.collective_seconds", &C::collective_ticks, timer, for_tuners,
     "Seconds in collectives, and waiting for nonblocking ones"},
    {"comm.imbalance_seconds", &C::imbalance_ticks, timer, for_tuners,
     "Seconds waiting for the last rank; 0 while mpit.sync_collectives is off"},
    {"comm.any_source_receives", &C::any_source_receives, count, for_tuners,
     "Number of receives posted, and messages matched, with MPI_ANY_SOURCE"},
    {"comm.any_tag_receives", &C::any_tag_receives, count, for_tuners,
     "Number of receives posted, and messages matched, with MPI_ANY_TAG"},
    {"comm.any_source_probes", &C::any_source_probes, count, for_tuners,
     "Number of probes with MPI_ANY_SOURCE"},
    {"comm.any_tag_probes", &C::any_tag_probes, count, for_tuners,
     "Number of probes with MPI_ANY_TAG"},
    {"comm.inexact_receives", &C::inexact_receives, count, for_tuners,
     "Number of receives whose message was shorter than their buffer"},
    {"comm.hint_violations", &C::hint_violations, count, for_tuners,
     "Number of receives and probes with a wildcard that the communicator asserted "
     "there would not be"},
};

constexpr int property_count = 6;
constexpr int metric_count = property_count + std::size(communicator_counters);

int get_metrics(void * /*context*/, void *object, void *value) {
  const C &comm = *static_cast<C *>(object);
  const int64_t properties[property_count] = {static_cast<int64_t>(comm.identity.get()),
                                              comm.assertions.get(),
                                              comm.rank.get(),
                                              comm.size.get(),
                                              comm.remote_size.get(),
                                              comm.creation_site_index.get()};
  auto *next = std::ranges::copy(properties, static_cast<uint64_t *>(value)).out;
  for (const CommunicatorCounter &counter : communicator_counters)
    *next++ = (comm.*counter.member).get();
  return MPIT_SUCCESS;
}

void publish_communicators() {
  const Publisher detailed{MPIT_VERBOSITY_TUNER_DETAILED};
  Publisher::add_category("comm", "Bound to a communicator");
  for (const auto &[name, member, varclass, verbosity, description] : communicator_counters) {
    const Publisher publisher{verbosity};
    if (varclass == timer)
      publisher.add_timer(name, member, description);
    else
      Publisher::add_perfvar(varclass, publisher.declare(name, member, description));
  }
  detailed.add_generic("comm.assertions", &C::assertions,
                       "What the application asserted, as bits: 1 no_any_tag, 2 no_any_source, "
                       "4 exact_length, 8 allow_overtaking");
  detailed.add_generic("comm.identity", &C::identity,
                       "A number that is the same on all of its members in one MPI_COMM_WORLD");
  detailed.add_generic("comm.rank", &C::rank, "This process's rank in it");
  detailed.add_generic("comm.size", &C::size, "Number of ranks in its local group");
  detailed.add_generic("comm.remote_size", &C::remote_size,
                       "Number of ranks in its remote group; 0 for an intracommunicator");
  detailed.add_generic("comm.creation_site", &C::creation_site_index,
                       "Row of mpit.site that made it, or -1");
}

}  // namespace

void publish_object_variables() {
  publish_levels();
  publish_communicators();

  const Publisher detailed{MPIT_VERBOSITY_USER_DETAILED};
  Publisher::add_category("type", "Bound to a datatype");
  detailed.add_counter("type.uses", &Datatype::uses,
                       "Number of operations that moved data with it");
  detailed.add_bytes("type.bytes", &Datatype::bytes, "Bytes moved with it");
  Publisher::add_category("op", "Bound to an operator");
  detailed.add_counter("op.uses", &Operator::uses,
                       "Number of reductions and accumulations with it");
  Publisher::add_category("group", "Bound to a group");
  detailed.add_counter("group.uses", &Group::uses,
                       "Number of groups, communicators and access epochs made from it");
  Publisher::add_category("errhandler", "Bound to an error handler");
  detailed.add_counter("errhandler.invocations", &ErrorHandler::invocations,
                       "Number of times that its function was called; 0 for a predefined handler, "
                       "which has none");
  Publisher::add_category("request", "Bound to a request");
  detailed.add_counter("request.starts", &Request::starts,
                       "Number of starts of a persistent request");
  detailed.add_counter("request.polls", &Request::polls,
                       "Number of tests of it while it was pending");
  Publisher::add_category("win", "Bound to a window");
  detailed.add_bytes("win.written_bytes", &Window::written_bytes, "Bytes put or accumulated");
  detailed.add_bytes("win.read_bytes", &Window::read_bytes, "Bytes got or fetched");
  detailed.add_timer("win.sync_seconds", &Window::ticks, "Seconds in synchronisation calls");
  Publisher::add_category("file", "Bound to a file");
  detailed.add_bytes("file.written_bytes", &File::written_bytes, "Bytes written");
  detailed.add_bytes("file.read_bytes", &File::read_bytes, "Bytes read");
  detailed.add_timer("file.seconds", &File::ticks, "Seconds in calls that access it");
}

void publish_communicator_names() {
  Publisher{}.add_generic("comm.name", &Communicator::name, "Its name, a string");
}

void publish_communicator_metrics() {
  Publisher{MPIT_VERBOSITY_TUNER_DETAILED}.add_generic(
      "comm.figures", {MPIT_LONG_LONG, get_metrics, metric_count, Communicator::type},
      "Its identity, assertions, rank, size, remote_size and creation_site, then the totals of "
      "its sums in the order of their indices, from sent_messages on. Times are in ticks of "
      "mpit_seconds_per_tick");
}

void publish_communicator_members(int world_size) {
  Publisher{MPIT_VERBOSITY_TUNER_DETAILED}.add_generic(
      "comm.members", {MPIT_INT, get_members, world_size, Communicator::type},
      "World rank of each rank of its local group; -1 for a process of another world, and past "
      "the end");
}

}  // namespace mpit::measurement
