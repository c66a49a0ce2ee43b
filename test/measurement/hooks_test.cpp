// What each hook adds to the profile.
#include <set>

#include "measurement/fixture.hpp"

namespace {

using WaitHandler = CompletionHandler<Completion::wait>;

constexpr uint64_t request_handle = 77;

struct WithRequest : MeasurementFixture {
  Request &post(Operation::Kind kind, uint64_t bytes) {
    const Function function = kind == Operation::send ? Function::Isend : Function::Irecv;
    requests.add({function}, request_handle,
                 {.kind = kind, .peer = 2, .bytes = bytes, .datatype = datatype, .comm = comm});
    return *requests.claim(request_handle);
  }

  const Call wait{{Function::Wait}};
};

}  // namespace

TEST_CASE_METHOD(MeasurementFixture, "a send counts for its peer, communicator, type and site") {
  CallSite site;
  const Call call{{Function::Send, &site}};
  const uint64_t peer_bytes = peers[4].sent_bytes.value, class_count = totals.sent_sizes[4].value;
  on_call_enter(call);
  on_send(call, call, *comm, *datatype, {comm->peers[2], 0, 12}, add_no_request);
  CHECK(peers[4].sent_bytes.value == peer_bytes + 12);
  CHECK(totals.sent_sizes[4].value == class_count + 1);
  CHECK(Counts{comm->sent_messages.value, datatype->bytes.value, site.calls.value,
               site.bytes.value} == Counts{1, 12, 1, 12});
}

TEST_CASE_METHOD(WithRequest, "a receive counts its real size, unless it was cancelled or failed") {
  const auto [status, expected] = GENERATE(Catch::Generators::table<FakeStatus, uint64_t>({
      {{.source = 1, .bytes = 8}, 8},
      {{.source = 1, .bytes = 8, .was_cancelled = true}, 0},
      {{.source = 1, .bytes = 8, .has_succeeded = false}, 0},
      {{.source = 1, .bytes = 101}, 0},
  }));
  const uint64_t posted_bytes = totals[Function::Irecv].bytes.value;
  CHECK(WaitHandler::complete(wait, post(Operation::receive, 100), status, 0, false));
  CHECK(comm->received_bytes.value == expected);
  CHECK(totals[Function::Irecv].bytes.value == posted_bytes + expected);
  CHECK(Counts{totals.pending_requests.value, comm->ref_count} == Counts{0, 2});
}

TEST_CASE_METHOD(WithRequest, "an inspected receive counts once, and its wait goes to the source") {
  const uint64_t wait_ticks = peers[6].receive_wait_ticks.value;
  Request &request = post(Operation::receive, 8);
  const FakeStatus status{.source = 3, .bytes = 8};
  CHECK(!CompletionHandler<Completion::inspect>::complete(wait, request, status, 5, true));
  CHECK(WaitHandler::complete(wait, request, status, 7, false));
  CHECK(comm->received_messages.value == 1);

  WaitHandler::complete_receive_fast(wait, post(Operation::receive, 8), status, 11);
  CHECK(peers[6].receive_wait_ticks.value == wait_ticks + 11);
}

TEST_CASE_METHOD(WithRequest, "only a send whose cancellation succeeds counts as cancelled") {
  const uint64_t cancelled_bytes = totals.cancelled_bytes.value;
  for (const bool was_cancelled : {false, true}) {
    Request &request = post(Operation::send, 40);
    on_request_cancel(request);
    WaitHandler::complete(wait, request, FakeStatus{.was_cancelled = was_cancelled}, 0, false);
    CHECK(totals.cancelled_bytes.value == cancelled_bytes + (was_cancelled ? 40 : 0));
  }
}

TEST_CASE_METHOD(MeasurementFixture,
                 "call sites share a row for each function once the table is full") {
  const auto get_site = [](uintptr_t address) {
    return call_sites.find_or_add({reinterpret_cast<void *>(address), nullptr}, Function::Barrier);
  };
  std::set<CallSite *> rows;
  for (uintptr_t address = 1; address <= CallSites::capacity; ++address)
    rows.insert(get_site(address));
  CHECK(rows.size() == CallSites::capacity - function_count + 1);
  CHECK(get_site(5)->address.value == 5);
  CHECK(get_site(CallSites::capacity)->address.value == 0);
}

TEST_CASE("the mode leaves the fast paths while the general one has a user") {
  Mode tested;
  CHECK(tested.is_counting_only());
  tested.clock.set(1);
  CHECK((!tested.is_counting_only() && tested.allows_timed_fast_path()));
  for (const int change : {1, 1, -1}) {
    tested.add_general_path_user(change);
    CHECK(
        (tested.needs_general_path() && tested.needs_clock() && !tested.allows_timed_fast_path()));
  }
  tested.add_general_path_user(-1);
  CHECK(tested.clock.get() == 1);
}
