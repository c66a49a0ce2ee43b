// Object lifetimes, request lists and communicator identities.
#include <deque>
#include <map>
#include <random>

#include "measurement/fixture.hpp"

TEST_CASE_METHOD(MeasurementFixture, "a freed object that is in use can be revived") {
  const uint64_t live_count = live_objects[Datatype::type].value;
  const IntrusivePtr<Datatype> user = create<Datatype>(5);
  {
    const IntrusivePtr<Datatype> freeing_call = user.get();
    table<Datatype>.release_handle(*user);
  }
  CHECK(table<Datatype>.find(5) == nullptr);
  CHECK(live_objects[Datatype::type].value == live_count);

  table<Datatype>.add_or_share(5, nullptr);
  CHECK(table<Datatype>.find(5) == user.get());
  table<Datatype>.release_handle(*user);
  CHECK(live_objects[Datatype::type].value == live_count);
}

TEST_CASE_METHOD(MeasurementFixture, "requests that share a handle are claimed oldest first") {
  std::mt19937 random{1};
  std::map<uint64_t, std::deque<Request *>> expected;
  const auto remove_oldest = [&](uint64_t handle, Request &request) {
    request.clear_pending();
    requests.remove(request);
    expected[handle].pop_front();
  };
  for (int step = 0; step < 20000; ++step) {
    const uint64_t handle = 100 + random() % 5;
    if (random() % 5 < 2) {
      expected[handle].push_back(requests.add({Function::Isend}, handle, {}));
      continue;
    }
    Request *request = requests.claim(handle);
    REQUIRE(request == (expected[handle].empty() ? nullptr : expected[handle].front()));
    if (request) random() % 4 ? remove_oldest(handle, *request) : RequestTable::unclaim(*request);
  }
  for (const auto &[handle, list] : expected) {
    while (Request *request = requests.claim(handle)) remove_oldest(handle, *request);
  }
  CHECK(Counts{totals.pending_requests.value, live_objects[Request::type].value} == Counts{0, 0});
}

TEST_CASE_METHOD(MeasurementFixture, "identities agree among members, and differ while they live") {
  const Members left{std::vector{0, 1}}, right{std::vector{2, 3}};
  Communicator one_side, other_side;
  one_side.describe(0, left, right);
  other_side.describe(1, right, left);
  one_side.set_identity(9);
  other_side.set_identity(9);
  CHECK(one_side.identity.value == other_side.identity.value);
  CHECK(comm->count_constructor_call() != comm->count_constructor_call());

  one_side.reserve_identity(9);
  other_side.reserve_identity(9);
  const uint64_t first_identity = one_side.identity.value;
  CHECK(other_side.identity.value != first_identity);
  one_side.release_identity();
  other_side.release_identity();
  other_side.reserve_identity(9);
  CHECK(other_side.identity.value == first_identity);
  other_side.release_identity();
}
