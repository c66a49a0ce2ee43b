// The contract of MPIT_Event_* and MPIT_Source_*. test/standard covers the delivery rules that they
// share with MPI_T_*.
#include <mpit/backend.h>

#include "support.hpp"

namespace {

struct Match {
  int tag;
  double seconds;
};

struct EventFixture {
  EventFixture() {
    REQUIRE(mpit_event_create(library, &event, "matched", comm_type, "int tag, double seconds",
                              "A match") >= 0);
  }
  ~EventFixture() { destroy_object(comm); }

  void raise(int tag, MPIT_MPI_Resource resource, int safety = MPIT_REQUIRE_NONE) const {
    const Match match{tag, 0.5};
    mpit_raise(event.index, resource, safety, &match);
  }

  MPIT_Event_listener listen() {
    const auto on_event = [](MPIT_Event_instance instance, void *self) {
      auto &fixture = *static_cast<EventFixture *>(self);
      OK(MPIT_Event_read(instance, 0, &fixture.tags.emplace_back()));
      if (fixture.action) fixture.action(instance);
    };
    MPIT_Event_listener listener = MPIT_EVENT_LISTENER_NULL;
    OK(MPIT_Event_listen(event.index, comm, MPIT_REQUIRE_MPI_RESTRICTED, on_event, this,
                         &listener));
    return listener;
  }

  mpit_event event{};
  const Library library;
  const MPIT_MPI_Resource comm = create_object(this);
  std::vector<int> tags;
  int64_t dropped_count = 0;
  std::function<void(MPIT_Event_instance)> action;
  const Tool tool;
};

}  // namespace

TEST_CASE_METHOD(EventFixture,
                 "an event type is found by name and by category, with its elements") {
  int index = -1, category = -1, count = 0, size = 0, bind = -1, element = -1, offset = -1;
  OK(MPIT_Event_get_index(library.full("matched").c_str(), &index));
  CHECK(index == event.index);
  OK(MPIT_Category_get_index(library.name.c_str(), &category));
  OK(MPIT_Category_get_num_events(category, &count));
  std::array members{-1, -1};
  OK(MPIT_Category_get_events(category, 2, members.data()));
  CHECK((count == 1 && members == std::array{index, -1}));

  std::array<char, 16> text{};
  int length = text.size();
  OK(MPIT_Event_get_info(index, nullptr, nullptr, nullptr, &count, &size, text.data(), &length,
                         &bind));
  CHECK((count == 2 && size == sizeof(Match) && bind == comm_type));
  CHECK(std::string(text.data()) == "A match");

  MPIT_Datatype datatype = MPIT_DATATYPE_NULL;
  OK(MPIT_Event_element_get_index(index, "seconds", &element));
  OK(MPIT_Event_element_get_info(index, element, text.data(), &length, &datatype, &offset));
  CHECK((element == 1 && datatype == MPIT_DOUBLE && offset == offsetof(Match, seconds)));
  CHECK(std::string(text.data()) == "seconds");
}

TEST_CASE_METHOD(EventFixture, "a listener receives its own resource's events, with their time") {
  Match copy{};
  int source = -1;
  int64_t before = 0, timestamp = 0, after = 0, ticks_per_second = 0;
  action = [&](MPIT_Event_instance instance) {
    OK(MPIT_Event_copy(instance, &copy));
    OK(MPIT_Event_get_source(instance, &source));
    OK(MPIT_Event_get_timestamp(instance, &timestamp));
  };
  listen();
  const MPIT_MPI_Resource other = create_object(&copy);
  raise(1, other);
  OK(MPIT_Source_get_timestamp(0, &before));
  raise(2, comm);
  OK(MPIT_Source_get_timestamp(source, &after));
  CHECK(tags == std::vector{2});
  CHECK((copy.tag == 2 && copy.seconds == 0.5 && before <= timestamp && timestamp <= after));

  int ordered = 0;
  OK(MPIT_Source_get_info(source, nullptr, nullptr, nullptr, nullptr, &ordered, &ticks_per_second,
                          nullptr));
  CHECK(ordered);
  CHECK(std::abs(static_cast<double>(ticks_per_second) * mpit_seconds_per_tick() - 1) < 1e-6);
  OK(destroy_object(other));
}

TEST_CASE_METHOD(EventFixture, "an event that requires more safety is reported as dropped") {
  OK(MPIT_Event_listener_set_dropped_callback(listen(), [](int64_t count, int, void *self) {
    static_cast<EventFixture *>(self)->dropped_count += count;
  }));
  raise(1, comm, MPIT_REQUIRE_THREAD_SAFE);
  raise(2, comm, MPIT_REQUIRE_THREAD_SAFE);
  raise(3, comm, MPIT_REQUIRE_MPI_RESTRICTED);
  CHECK((tags == std::vector{3} && dropped_count == 2));
}

TEST_CASE_METHOD(EventFixture, "a listener may free itself; the free callback runs afterwards") {
  MPIT_Event_listener listener = listen();
  bool is_freed = false;
  action = [&](MPIT_Event_instance) {
    OK(MPIT_Event_listener_free(
        &listener, [](void *flag) { *static_cast<bool *>(flag) = true; }, &is_freed));
    CHECK_FALSE(is_freed);
  };
  raise(1, comm);
  raise(2, comm);
  CHECK((is_freed && listener == MPIT_EVENT_LISTENER_NULL && event.listeners == 0));
  CHECK(tags == std::vector{1});
}

TEST_CASE_METHOD(EventFixture, "a listener lasts until MPIT's own last reference is released") {
  MPIT_Tool attached = MPIT_TOOL_NULL;
  OK(MPIT_Tool_attach(&attached));
  listen();
  OK(mpit_backend_init());
  OK(mpit_backend_finalize());
  CHECK(mpit_backend_finalize() == MPIT_ERR_NOTINITIALIZED);
  OK(MPIT_Finalize());
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
  raise(1, comm);
  OK(MPIT_Tool_detach(&attached));
  raise(2, comm);
  CHECK((tags == std::vector{1} && event.listeners == 0));
}
