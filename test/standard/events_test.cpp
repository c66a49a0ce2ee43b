// The standard's rules for events (MPI 5.0, 16.3.8), and the provider's side of them.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <map>
#include <mpit/events.hpp>
#include <thread>

#include "tool.hpp"

namespace {

constexpr MPI_T_cb_safety levels[] = {MPI_T_CB_REQUIRE_NONE, MPI_T_CB_REQUIRE_MPI_RESTRICTED,
                                      MPI_T_CB_REQUIRE_THREAD_SAFE,
                                      MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE};

using Hints = std::map<std::string, std::string>;

// Frees the info object, as the standard asks of the user.
Hints read_and_free_info(MPI_Info info) {
  Hints hints;
  int keys = -1, found = 0;
  OK(MPI_Info_get_nkeys(info, &keys));
  for (int i = 0; i < keys; i++) {
    char key[MPI_MAX_INFO_KEY + 1], value[MPI_MAX_INFO_VAL + 1];
    OK(MPI_Info_get_nthkey(info, i, key));
    OK(MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found));
    hints[key] = value;
  }
  OK(MPI_Info_free(&info));
  return hints;
}

struct Info {
  explicit Info(const Hints &hints) {
    OK(MPI_Info_create(&handle));
    for (const auto &[key, value] : hints) OK(MPI_Info_set(handle, key.c_str(), value.c_str()));
  }
  ~Info() { MPI_Info_free(&handle); }
  MPI_Info handle = MPI_INFO_NULL;
};

void count_event(MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety, void *count) {
  ++*static_cast<std::atomic<int> *>(count);
}

void count_free(MPI_T_event_registration, MPI_T_cb_safety, void *count) {
  ++*static_cast<std::atomic<int> *>(count);
}

MPI_T_event_registration create_counting_registration(std::atomic<int> &count,
                                                      MPI_T_cb_safety safety) {
  MPI_T_event_registration registration{};
  OK(MPI_T_event_handle_alloc(subject.tick.index, nullptr, MPI_INFO_NULL, &registration));
  OK(MPI_T_event_register_callback(registration, safety, MPI_INFO_NULL, &count, count_event));
  return registration;
}

MPI_T_source_order get_ordering(int source) {
  MPI_T_source_order order{};
  OK(MPI_T_source_get_info(source, nullptr, nullptr, nullptr, nullptr, &order, nullptr, nullptr,
                           nullptr));
  return order;
}

}  // namespace

TEST_CASE_METHOD(Tool, "an event type returns its elements, up to the array's capacity") {
  MPI_Datatype types[4] = {MPI_CHAR, MPI_CHAR, MPI_CHAR, MPI_CHAR};
  std::vector<MPI_Aint> offsets(4, -1);
  MPI_T_enum names = MPI_T_ENUM_NULL;
  MPI_Info info = MPI_INFO_NULL;
  int capacity = 2, bind = -1;
  OK(MPI_T_event_get_info(subject.tick.index, nullptr, nullptr, nullptr, types, offsets.data(),
                          &capacity, &names, &info, nullptr, nullptr, &bind));
  CHECK(capacity == 3);
  CHECK(offsets == std::vector<MPI_Aint>{0, offsetof(tick, weight), -1, -1});
  CHECK((types[0] == MPI_INT && types[1] == MPI_DOUBLE && types[2] == MPI_CHAR));
  CHECK(items(names) == Names{"number", "weight", "tail"});
  CHECK(read_and_free_info(info).empty());
  CHECK(bind == MPI_T_BIND_NO_OBJECT);

  offsets.assign(4, -1);
  OK(MPI_T_event_get_info(subject.tick.index, nullptr, nullptr, nullptr, types, offsets.data(),
                          nullptr, nullptr, nullptr, nullptr, nullptr, nullptr));
  CHECK(offsets[0] == -1);
  OK(MPI_T_event_get_info(subject.bare.index, nullptr, nullptr, nullptr, nullptr, nullptr,
                          &capacity, &names, nullptr, nullptr, nullptr, nullptr));
  CHECK(capacity == 0);
  CHECK(names == MPI_T_ENUM_NULL);
}

TEST_CASE_METHOD(Tool, "read and copy return the data, and write nothing beyond it") {
  Listener listener("subject.tick");
  listener.action = [](MPI_T_event_instance instance) {
    double weight = 0;
    unsigned tail[2] = {0, 99};
    OK(MPI_T_event_read(instance, 1, &weight));
    OK(MPI_T_event_read(instance, 2, tail));
    CHECK((weight == 0.5 && tail[0] == 7 && tail[1] == 99));

    std::string bytes(sizeof(tick), '#');
    OK(MPI_T_event_copy(instance, bytes.data()));
    tick copy{};
    std::memcpy(&copy, bytes.data(), sizeof copy);
    CHECK((copy.number == 12 && copy.weight == 0.5 && copy.tail == 7));
    CHECK(bytes.substr(offsetof(tick, tail) + sizeof copy.tail) == "####");
  };
  raise_tick(12, MPIT_REQUIRE_NONE);
  CHECK(listener.received == Ints{12});
}

TEST_CASE_METHOD(Tool, "timestamps are on their source's clock, which runs at its stated rate") {
  Listener listener("subject.tick");
  raise_tick(0, MPIT_REQUIRE_NONE);
  MPI_Count rate = 0, max_ticks = 0, before = 0, after = 0;
  MPI_Info info = MPI_INFO_NULL;
  OK(MPI_T_source_get_info(listener.source, nullptr, nullptr, nullptr, nullptr, nullptr, &rate,
                           &max_ticks, &info));
  CHECK(read_and_free_info(info).empty());

  const auto begin = std::chrono::steady_clock::now();
  OK(MPI_T_source_get_timestamp(listener.source, &before));
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  raise_tick(1, MPIT_REQUIRE_NONE);
  OK(MPI_T_source_get_timestamp(listener.source, &after));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - begin;
  CHECK((before < listener.timestamps[1] && listener.timestamps[1] <= after && after < max_ticks));
  const double measured = static_cast<double>(after - before) / static_cast<double>(rate);
  CHECK((measured > 0.0025 && measured < 2 * elapsed.count()));
}

TEST_CASE_METHOD(Tool, "an ordered source stays ordered when a callback raises an event") {
  Listener first("subject.tick"), second("subject.tick");
  first.action = second.action = [&](MPI_T_event_instance) {
    if (first.received.size() + second.received.size() == 1) raise_tick(2, MPIT_REQUIRE_NONE);
  };
  raise_tick(1, MPIT_REQUIRE_NONE);
  CHECK(get_ordering(first.source) == MPI_T_SOURCE_ORDERED);
  for (const Listener *listener : {&first, &second}) {
    CHECK(listener->received.size() == 2);
    CHECK(std::is_sorted(listener->timestamps.begin(), listener->timestamps.end()));
  }
  raise_tick(3, MPIT_REQUIRE_THREAD_SAFE);
  CHECK(get_ordering(first.source) == MPI_T_SOURCE_UNORDERED);
}

TEST_CASE_METHOD(Tool, "the least restricted callback that is safe enough is the one called") {
  for (unsigned registered = 0; registered < 16; registered++) {
    std::atomic<int> calls[4] = {};
    MPI_T_event_registration registration = create_counting_registration(calls[0], levels[0]);
    for (int level = 0; level < 4; level++)
      OK(MPI_T_event_register_callback(registration, levels[level], MPI_INFO_NULL, &calls[level],
                                       registered >> level & 1 ? count_event : nullptr));
    for (int required = 0; required < 4; required++) {
      raise_tick(0, required);
      for (int level = 0; level < 4; level++) {
        const unsigned up_to_here = (registered & ((2U << level) - 1)) >> required << required;
        CHECK(calls[level].exchange(0) == (up_to_here == 1U << level));
      }
    }
    OK(MPI_T_event_handle_free(registration, nullptr, nullptr));
  }
}

TEST_CASE_METHOD(Tool, "a callback receives the event's safety requirement, not its own level") {
  Listener listener("subject.tick");
  for (int required = 0; required < 4; required++) {
    raise_tick(0, required);
    CHECK(listener.safety == levels[required]);
  }
}

TEST_CASE_METHOD(Tool,
                 "an event that is raised inside a callback inherits its safety requirement") {
  Listener outer("subject.bare"), inner("subject.tick");
  outer.action = [](MPI_T_event_instance) { raise_tick(0, MPIT_REQUIRE_NONE); };
  for (int required = 0; required < 4; required++) {
    mpit_raise(subject.bare.index, 0, required, nullptr);
    CHECK(inner.safety == levels[required]);
  }
}

TEST_CASE_METHOD(Tool, "a callback may use performance variables and clocks at every level") {
  MPI_T_pvar_handle calls = pvar("subject.calls", MPI_T_PVAR_CLASS_COUNTER);
  Listener listener("subject.tick");
  listener.action = [&](MPI_T_event_instance) {
    Count value = 5;
    MPI_Count now = 0;
    OK(MPI_T_pvar_reset(session, calls));
    OK(MPI_T_pvar_write(session, calls, &value));
    OK(MPI_T_pvar_start(session, calls));
    subject.calls++;
    OK(MPI_T_pvar_stop(session, calls));
    OK(MPI_T_pvar_readreset(session, calls, &value));
    CHECK((value == 6 && read(calls) == 0));
    OK(MPI_T_source_get_timestamp(listener.source, &now));
    CHECK(now >= listener.timestamps.back());
  };
  for (int required = 0; required < 4; required++) raise_tick(required, required);
  CHECK(listener.received == Ints{0, 1, 2, 3});
}

TEST_CASE_METHOD(Tool, "the count of dropped events saturates") {
  Listener listener("subject.tick", MPI_T_CB_REQUIRE_NONE);
  for (int i = 0; i < 3; i++)
    mpit_report_dropped(0, INT64_MAX - 1, subject.tick.index, 0, MPIT_REQUIRE_MPI_RESTRICTED);
  raise_tick(0, MPIT_REQUIRE_NONE);
  CHECK(listener.dropped == INT64_MAX);
}

TEST_CASE_METHOD(Tool, "what is delivered and what is dropped add up to what was raised") {
  Listener listener("subject.tick", MPI_T_CB_REQUIRE_NONE);
  raise_tick(1, MPIT_REQUIRE_NONE);
  raise_tick(2, MPIT_REQUIRE_MPI_RESTRICTED);
  raise_tick(3, MPIT_REQUIRE_MPI_RESTRICTED);
  CHECK(listener.dropped == 0);  // The handler could not have run there either.

  SECTION("before the next event of that source, whichever registration receives it") {
    Listener other("subject.bare");
    other.action = [&](MPI_T_event_instance) { CHECK(listener.dropped == 2); };
    mpit_raise(subject.bare.index, 0, MPIT_REQUIRE_NONE, nullptr);
    CHECK(other.received.size() == 1);
    CHECK(listener.dropped_source == other.source);
  }
  SECTION("at the latest when the registration is freed") {
    raise_tick(4, MPIT_REQUIRE_THREAD_SAFE);
    OK(MPI_T_event_handle_free(listener.registration, nullptr, nullptr));
    CHECK(listener.dropped == 3);
  }
  SECTION("but nothing is recorded without a handler") {
    OK(MPI_T_event_set_dropped_handler(listener.registration, nullptr));
    raise_tick(4, MPIT_REQUIRE_MPI_RESTRICTED);
    OK(MPI_T_event_set_dropped_handler(listener.registration, Listener::on_dropped));
    OK(MPI_T_event_handle_free(listener.registration, nullptr, nullptr));
    CHECK(listener.dropped == 0);
  }
  SECTION("and a handler without any callback is not called") {
    OK(MPI_T_event_register_callback(listener.registration, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL,
                                     nullptr, nullptr));
    raise_tick(4, MPIT_REQUIRE_NONE);
    OK(MPI_T_event_handle_free(listener.registration, nullptr, nullptr));
    CHECK(listener.dropped == 0);
  }
  CHECK(listener.received == Ints{1});
}

TEST_CASE_METHOD(Tool, "a callback may free its registration, and the free callback comes after") {
  std::atomic<int> freed = 0;
  Listener listener("subject.tick");
  listener.action = [&](MPI_T_event_instance instance) {
    OK(MPI_T_event_handle_free(listener.registration, &freed, count_free));
    int number = 0;
    OK(MPI_T_event_read(instance, 0, &number));
    CHECK(freed == 0);
  };
  raise_tick(1, MPIT_REQUIRE_NONE);
  CHECK(freed == 1);
  raise_tick(2, MPIT_REQUIRE_MPI_RESTRICTED);
  CHECK(listener.received == Ints{1});
  CHECK(!mpit_event_wanted(&subject.tick));
}

TEST_CASE("the last finalization frees every registration") {
  std::atomic<int> calls = 0;
  {
    const Tool outer;
    {
      const Tool inner;
      create_counting_registration(calls, MPI_T_CB_REQUIRE_THREAD_SAFE);
    }
    raise_tick(0, MPIT_REQUIRE_THREAD_SAFE);
  }
  raise_tick(0, MPIT_REQUIRE_THREAD_SAFE);
  CHECK(calls == 1);
  CHECK(!mpit_event_wanted(&subject.tick));
}

TEST_CASE("a registration that races with the last finalization is rejected") {
  static int listeners = 0;
  mpit_event_type type{};
  type.struct_size = sizeof type;
  type.name = "event";
  type.demand = &listeners;
  type.listen = [](void *, MPIT_MPI_Resource, const void *, int change) -> int {
    if (change > 0) MPI_T_finalize();
    return MPIT_SUCCESS;
  };
  const int index = mpit_publish_event(mpit_provider_create("overtaken"), &type);
  int provided = 0;
  MPI_T_event_registration registration{};
  OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
  CHECK(MPI_T_event_handle_alloc(index, nullptr, MPI_INFO_NULL, &registration) ==
        MPI_T_ERR_NOT_INITIALIZED);
  CHECK(listeners == 0);
}

TEST_CASE_METHOD(Tool, "a bound registration receives only its own object's events") {
  MPI_Comm comms[2] = {MPI_COMM_WORLD, MPI_COMM_NULL};
  OK(MPI_Comm_dup(comms[0], &comms[1]));
  const Listener world("subject.bound", MPI_T_CB_REQUIRE_NONE, &comms[0]);
  const Listener copy("subject.bound", MPI_T_CB_REQUIRE_NONE, &comms[1]);
  OK(MPIT_Init());
  for (int i = 0; i < 2; i++) {
    MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
    OK(MPIT_MPI_Resource_communicator(&comms[i], &resource));
    mpit_raise(subject.bound.index, resource, MPIT_REQUIRE_NONE, &i);
  }
  OK(MPIT_Finalize());
  OK(MPI_Comm_free(&comms[1]));
  CHECK(world.received == Ints{0});
  CHECK(copy.received == Ints{1});
}

TEST_CASE_METHOD(Tool, "ignored hints are accepted and not returned") {
  const Info hints({{"a", "1"}, {"b", "2"}});
  MPI_T_event_registration registration{};
  MPI_Info used = MPI_INFO_NULL;
  OK(MPI_T_event_handle_alloc(subject.tick.index, nullptr, hints.handle, &registration));
  OK(MPI_T_event_handle_set_info(registration, hints.handle));
  OK(MPI_T_event_handle_get_info(registration, &used));
  CHECK(read_and_free_info(used).empty());

  OK(MPI_T_event_register_callback(registration, levels[1], hints.handle, nullptr, count_event));
  OK(MPI_T_event_callback_set_info(registration, levels[1], hints.handle));
  OK(MPI_T_event_callback_get_info(registration, levels[1], &used));
  CHECK(read_and_free_info(used).empty());
}

TEST_CASE_METHOD(Tool, "no callback runs after the free callback, whatever other threads raise") {
  struct State {
    std::atomic<int> freed = 0, late = 0;
  };
  std::atomic<int> delivered = 0, raised = 0;
  std::atomic<bool> stop = false;
  MPI_T_event_registration steady =
      create_counting_registration(delivered, MPI_T_CB_REQUIRE_THREAD_SAFE);
  std::vector<State> states(3000);
  const auto raise_on = [&] {
    for (; !stop; raised++) raise_tick(0, MPIT_REQUIRE_THREAD_SAFE);
  };
  std::thread one(raise_on), two(raise_on);
  int failures = 0;
  for (State &state : states) {
    MPI_T_event_registration registration{};
    failures += MPI_T_event_handle_alloc(subject.tick.index, nullptr, MPI_INFO_NULL, &registration);
    failures += MPI_T_event_register_callback(
        registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &state,
        [](MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety, void *data) {
          std::this_thread::yield();
          static_cast<State *>(data)->late += static_cast<State *>(data)->freed;
        });
    if (&state - states.data() < 50) std::this_thread::sleep_for(std::chrono::microseconds(50));
    failures += MPI_T_event_handle_free(registration, &state.freed, count_free);
  }
  stop = true;
  one.join();
  two.join();
  OK(MPI_T_event_handle_free(steady, nullptr, nullptr));
  CHECK(failures == 0);
  CHECK(delivered == raised);
  CHECK(std::all_of(states.begin(), states.end(),
                    [](const State &state) { return state.freed == 1 && state.late == 0; }));
}

TEST_CASE_METHOD(Tool, "a signal handler may raise while its thread is in a callback") {
  const auto old = std::signal(SIGUSR1, [](int) { raise_tick(2, MPIT_REQUIRE_ASYNC_SIGNAL_SAFE); });
  std::atomic<int> safe_calls = 0;
  create_counting_registration(safe_calls, MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE);
  Listener unsafe("subject.tick", MPI_T_CB_REQUIRE_THREAD_SAFE);
  unsafe.action = [](MPI_T_event_instance instance) {
    std::raise(SIGUSR1);
    int number = 0;
    OK(MPI_T_event_read(instance, 0, &number));
    CHECK(number == 1);
  };
  raise_tick(1, MPIT_REQUIRE_NONE);
  std::signal(SIGUSR1, old);
  OK(MPI_T_event_handle_free(unsafe.registration, nullptr, nullptr));
  CHECK(safe_calls == 2);
  CHECK(unsafe.received == Ints{1});
  CHECK(unsafe.dropped == 1);
}

TEST_CASE_METHOD(Tool, "a C++ provider declares an event in one line") {
  mpit_provider provider = mpit_provider_create("cpp");
  const mpit::Event<int, double, uint64_t> event{provider, "event", "tag, time, bytes", "Of C++"};
  const mpit::Event<> bare{provider, "bare", "", "Without data"};
  CHECK(mpit_provider_error(provider, nullptr) == MPIT_SUCCESS);
  CHECK(!event.wanted());
  Listener listener("cpp.event"), of_bare("cpp.bare");
  listener.action = [](MPI_T_event_instance instance) {
    double time = 0;
    uint64_t bytes = 0;
    OK(MPI_T_event_read(instance, 1, &time));
    OK(MPI_T_event_read(instance, 2, &bytes));
    CHECK((time == 2.5 && bytes == uint64_t{1} << 40));
  };
  event.raise(MPIT_REQUIRE_NONE, 5, 2.5, uint64_t{1} << 40);
  bare.raise(MPIT_REQUIRE_NONE);
  CHECK(listener.received == Ints{5});
  CHECK(of_bare.received.size() == 1);

  const mpit::Event<int, int> too_few{provider, "too_few", "a", ""};
  const mpit::Event<int> too_many{provider, "too_many", "a, b", ""};
  CHECK(members(MPI_T_category_get_events, "cpp").size() == 2);
  mpit_provider_retire(provider);
}

TEST_CASE_METHOD(Tool, "a retired provider's memory is not accessed") {
  mpit_provider provider = mpit_provider_create("retiring");
  mpit_event event{};
  mpit_event_create(provider, &event, "event", MPIT_BIND_GLOBAL, "int n", "");
  const Listener listener("retiring.event");
  mpit_provider_retire(provider);
  MPI_T_event_registration late{};
  CHECK(MPI_T_event_handle_alloc(event.index, nullptr, MPI_INFO_NULL, &late) ==
        MPI_T_ERR_INVALID_INDEX);
  OK(MPI_T_event_handle_free(listener.registration, nullptr, nullptr));
  CHECK(event.listeners == 1);
}

TEST_CASE_METHOD(Tool, "a reloaded provider's identical event reuses its index") {
  mpit_event first{}, changed{}, again{};
  const auto load = [](mpit_event &event, const char *fields) {
    mpit_provider provider = mpit_provider_create("reloaded");
    mpit_event_create(provider, &event, "event", MPIT_BIND_GLOBAL, fields, "");
    return provider;
  };
  mpit_provider_retire(load(first, "int n"));
  CHECK(mpit_provider_error(load(changed, "int other"), nullptr) == MPIT_ERR_INVALIDNAME);
  mpit_provider provider = load(again, "int n");
  CHECK(again.index == first.index);
  const Listener listener("reloaded.event");
  const int n = 4;
  mpit_raise(again.index, 0, MPIT_REQUIRE_NONE, &n);
  CHECK(again.listeners == 1);
  CHECK(listener.received == Ints{4});
  mpit_provider_retire(provider);
}

TEST_CASE_METHOD(Tool, "a reloaded provider's identical source reuses its index") {
  mpit_event_source source{};
  source.struct_size = sizeof source;
  source.name = "clock";
  source.now = [](void *, int64_t *timestamp) -> int {
    *timestamp = 77;
    return MPIT_SUCCESS;
  };
  const auto publish = [&](mpit_provider provider, int64_t rate) {
    source.ticks_per_second = rate;
    return mpit_publish_event_source(provider, &source);
  };
  mpit_provider first = mpit_provider_create("reloaded"), again = mpit_provider_create("reloaded");
  const int index = publish(first, 1000);
  CHECK(publish(again, 1000) == -1);
  mpit_provider_retire(first);
  MPI_Count now = 0;
  CHECK(MPI_T_source_get_timestamp(index, &now) == MPI_T_ERR_NOT_SUPPORTED);
  CHECK(publish(again, 999) == -1);
  CHECK(publish(again, 1000) == index);
  OK(MPI_T_source_get_timestamp(index, &now));
  CHECK(now == 77);
}

TEST_CASE_METHOD(Tool, "an invalid event declaration is rejected with a message") {
  std::string many = "int f";
  for (int i = 0; i < 64; i++) many += ", int f" + std::to_string(i);
  struct Row {
    const char *name, *fields;
    int bind;
  };
  int before = 0, after = 0;
  OK(MPI_T_event_get_num(&before));
  for (const Row row :
       {Row{nullptr, "", 0}, Row{"", "", 0}, Row{"tick", "", 0}, Row{"e", "", -1}, Row{"e", "", 99},
        Row{"e", "int", 0}, Row{"e", "unsigned int", 0}, Row{"e", "char c", 0},
        Row{"e", "int *p", 0}, Row{"e", "int a[2]", 0}, Row{"e", "int a,", 0},
        Row{"e", "int a, int a", 0}, Row{"e", "int a; int b", 0}, Row{"e", many.c_str(), 0}}) {
    INFO((row.name ? row.name : "null") << ": " << row.fields);
    mpit_provider provider = mpit_provider_create("subject");
    mpit_event event{};
    const char *reason = "";
    CHECK(mpit_event_create(provider, &event, row.name, row.bind, row.fields, "") == -1);
    CHECK(mpit_provider_error(provider, &reason) != MPIT_SUCCESS);
    CHECK(*reason != '\0');
  }
  mpit_event event{};
  mpit_event_source source{};
  CHECK(mpit_event_create(nullptr, &event, "e", 0, "", "") == -1);
  CHECK(mpit_event_create(mpit_provider_create("subject"), nullptr, "e", 0, "", "") == -1);
  CHECK(mpit_publish_event_source(mpit_provider_create("subject"), nullptr) == -1);
  source.struct_size = sizeof source;
  source.name = "without_a_rate";
  CHECK(mpit_publish_event_source(mpit_provider_create("subject"), &source) == -1);
  OK(MPI_T_event_get_num(&after));
  CHECK(after == before);
}

TEST_CASE_METHOD(Tool, "an event with an invalid argument is not raised") {
  const Listener listener("subject.tick");
  const tick data{};
  const int index = subject.tick.index;
  for (const int invalid_values : {-1, 1 << 30}) {
    mpit_raise(invalid_values, 0, MPIT_REQUIRE_NONE, &data);
    mpit_raise(index, 0, invalid_values, &data);
    mpit_raise_from(invalid_values, 0, index, 0, MPIT_REQUIRE_NONE, &data);
    mpit_report_dropped(invalid_values, 1, index, 0, MPIT_REQUIRE_NONE);
    mpit_report_dropped(0, 1, invalid_values, 0, MPIT_REQUIRE_NONE);
    mpit_report_dropped(0, 1, index, 0, invalid_values);
  }
  mpit_raise(index, 0, MPIT_REQUIRE_NONE, nullptr);
  mpit_report_dropped(0, -1, index, 0, MPIT_REQUIRE_NONE);
  CHECK(listener.received.empty());
  CHECK(listener.dropped == 0);
}
